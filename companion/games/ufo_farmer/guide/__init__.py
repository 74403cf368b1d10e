"""What the referee says and teaches in UFO Farmer."""
