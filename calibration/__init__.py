"""What a table is measured to be: zones and pad thresholds. Opens no device."""
