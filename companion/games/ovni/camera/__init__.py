"""What the camera should see in Ovni, and which actions explain a change. Pure."""
