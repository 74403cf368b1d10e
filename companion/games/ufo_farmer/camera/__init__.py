"""What the camera should see in UFO Farmer, and which actions explain a change. Pure."""
