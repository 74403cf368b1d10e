"""Farms Race under the camera."""
