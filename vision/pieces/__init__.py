"""The box's own pieces: taught from a few labelled photos, then found in any picture."""
