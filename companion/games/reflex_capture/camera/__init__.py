"""What the camera should see in the capture game, and which actions explain a change. Pure."""
