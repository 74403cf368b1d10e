"""Simulated players of the capture game, for the demo and the tests."""
