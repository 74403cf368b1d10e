"""Simulated players of Farms Race, for the demo and the tests."""
