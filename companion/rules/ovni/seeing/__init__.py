"""Ovni under the camera."""
