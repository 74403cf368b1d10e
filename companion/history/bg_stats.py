"""Finished games as a play file of Board Game Stats."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID, uuid5

from basics.typed import fold
from companion.history.summary import Summary

_ABOUT = "This is a Play file that can be read by Board Game Stats."
_OURS = UUID("6f0d3c0e-52b1-4b7c-9a55-0c8f6f1f7e21")
"""Makes each id the same in every export, so that the app can tell what it has already."""


class _Listing:
    """The games or the players, which plays refer to by number."""

    def __init__(self, kind: str, common: dict[str, object]) -> None:
        self._kind, self._common = kind, common
        self.entries: dict[str, dict[str, Any]] = {}

    def number(self, key: str, name: str) -> int:
        entry = {"id": len(self.entries) + 1, "uuid": _uuid(self._kind, key), "name": name}
        return int(self.entries.setdefault(key, entry | self._common)["id"])


def play_file(plays: Iterable[Summary], now: datetime) -> bytes:
    changed: dict[str, object] = {"modificationDate": _time(now)}
    scoring = {"highestWins": True, "noPoints": False, "cooperative": False, "usesTeams": False}
    games = _Listing("game", changed | scoring | {"bggId": 0, "isBaseGame": 1, "isExpansion": 0})
    players = _Listing("player", changed | {"isAnonymous": False})
    listed = [_play(play, games, players) | changed for play in plays]
    file = {
        "about": _ABOUT,
        "players": [*players.entries.values()],
        "locations": [],
        "games": [*games.entries.values()],
        "plays": listed,
        "userInfo": {"meRefId": 1},
    }
    return json.dumps(file, ensure_ascii=False).encode()


def _play(play: Summary, games: _Listing, players: _Listing) -> dict[str, object]:
    scores = [
        {
            "playerRefId": players.number(fold(name), name),
            "score": str(play.scores[name]),
            "winner": name in play.winners,
            "rank": play.rank(name),
            "seatOrder": seat,
            "startPlayer": seat == 1,
            "newPlayer": False,
        }
        for seat, name in enumerate(play.players, 1)
    ]
    return {
        "uuid": _uuid("play", f"{play.id} {play.game.id} {play.players}"),
        "gameRefId": games.number(play.game.id, str(play.game.title)),
        "playDate": _time(play.started),
        "playDateYmd": int(f"{play.started:%Y%m%d}"),
        "entryDate": _time(play.started),
        "durationMin": play.minutes or 0,
        "board": "／".join(map(str, play.house_rules)),
        "playerScores": scores,
        "manualWinner": True,  # a tie-break is not in the points
        "usesTeams": False,
        "ignored": False,
        "rounds": 0,
        "scoringSetting": 0,
    }


def _uuid(kind: str, key: str) -> str:
    return str(uuid5(_OURS, f"{kind} {key}")).upper()


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}"
