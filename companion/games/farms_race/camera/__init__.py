"""What the camera should see in Farms Race, and which actions explain a change. Pure."""
