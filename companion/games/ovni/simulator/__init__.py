"""Simulated players of Ovni, for the demo and the tests."""
