"""What the referee says and teaches in Ovni."""
