"""What every other package needs: translatable text, the bad-input error, reading files."""
