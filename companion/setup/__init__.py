"""Getting a table ready for the camera."""
