"""What the referee says and teaches in Farms Race."""
