"""Saves what the camera saw of a game, and referees it again."""
