"""What the referee says and teaches in the capture game."""
