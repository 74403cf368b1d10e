"""Simulated players of UFO Farmer, for the demo and the tests."""
