"""Everything about a film that is drawn by lot. Lengths are in millimetres."""

import random
from types import SimpleNamespace

LOTS = {
    # The table and the pieces
    "table": ("wood", "felt", "plain", "checked"),
    "art": ("emoji", "emoji on white", "star", "letter"),
    "corners": (0, 0, 4, 6),
    "token": (26, 28, 30, 32),
    "ship": (1.15, 1.3, 1.45, 1.6),  # times a token
    "mats": (False, True),
    "shadow": (0, 0.15, 0.3, 0.4),
    "taught_elsewhere": (False, False, True),
    "lessons": (1, 2, 3, 4),
    # The players
    "arms": ("smooth", "smooth", "smooth", "jerky", "none", "none, and pieces jump"),
    "sleeves": (False, True),
    "gesture": (0.5, 0.8, 1.2),  # seconds
    "pause": (0.3, 0.5, 0.8, 1.2),
    "lingers": (0, 0, 0.3),  # the odds that a hand stops on its way
    "hovers": (0, 0, 0.1),  # and that one hangs over the table between moves
    # The camera
    "height": (450, 540, 720, 720, 720, 1080),  # pixels
    "fps": (5, 10, 10, 15, 15, 25),
    "slant": (0, 15, 40),
    "margin": (0, 0, 25),
    "noise": (0, 2, 4, 7),
    "blur": (0, 0.6, 1),
    "codec": ("mp4v", "mp4v", "MJPG"),
    "tremble": (0, 0, 0, 0.3, 0.8),  # pixels
    "refocuses": (False, False, False, True),
    "auto_exposure": (False, False, True),
    "bumped": (False, True),
    # The light
    "falloff": (0, 0.2, 0.35),
    "drift": (0, 0.05, 0.12),
    "bands": (0, 0, 0, 0.04),  # of a lamp's flicker, rolling down the picture
    "lamp": (False, True),
}


def drawn(seed, **more):
    """`more` is a game's own lots."""
    chance = random.Random(seed)
    return SimpleNamespace(**{name: chance.choice(lot) for name, lot in (LOTS | more).items()})
