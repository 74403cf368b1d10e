"""From what the camera saw to actions, questions and fouls."""
