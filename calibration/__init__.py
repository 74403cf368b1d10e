"""What a table is measured to be: lens, plane, zones and pad thresholds. Opens no device."""
