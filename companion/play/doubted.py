"""The counts that a photo left in doubt. The form marks each until someone changes it."""

from companion.storage.journal import Journal

FORMAT = 1
_NAME = "doubted"


def keep(journal: Journal, game: str, counts: dict[str, dict[str, int]]) -> None:
    """What the photo made each count, by player and key. Those of an earlier photo are dropped."""
    journal.set_pending(game, _NAME, {"format": FORMAT, "players": counts})


def kept(journal: Journal, game: str, player: str) -> dict[str, int]:
    return dict(journal.pending(game).get(_NAME, {}).get("players", {}).get(player, {}))
