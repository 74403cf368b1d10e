"""A simulated table, for the demo and the tests. It shares no code with the camera's side."""
