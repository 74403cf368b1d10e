"""A game of Ovni, set up for the tests of its pages."""

from tests.web.clients import new_game

PAIRS = {"a": ["pilot", "military"], "b": ["pilot", "builder"], "c": ["pilot", "abductor"]}
OPENING = [
    {"do": "lay-out"},
    *({"do": "abilities", "player": p, "cards": ["other", "other"]} for p in PAIRS),
    *({"do": "aliens", "player": p, "kinds": kinds} for p, kinds in PAIRS.items()),
    *[{"do": "deal", "card": ["pilot", "builder", "abductor"]}] * 3,
]


def opened(host):
    game = new_game(host, "ovni", [*PAIRS])
    for line in OPENING:
        assert host.post(f"{game}/actions", json=line).status_code == 200
    return game
