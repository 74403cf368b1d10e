"""The people who play here: their names, their pictures, and which names are one person's.

Games keep the names that they were played under. The roster only says whom each name counts for,
so renaming and merging rewrite no record.
"""

import threading
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import fold, tidy
from companion.engine.players import distinct
from companion.storage.journal import Journal
from companion.storage.standings import Standing

FORMAT = 1
SETTING = "roster"
MAX_PLAYERS = 1000
MAX_EARLIER_NAMES = 50
RECENT = 24  # games, and leaders of the standings, whose names are listed without being added

NO_PICTURE = "alien"
PICTURES: dict[str, Text] = {
    "fox": t("fox"),
    "owl": t("owl"),
    "frog": t("frog"),
    "panda": t("panda"),
    "robot": t("robot"),
    "lion": t("lion"),
    "penguin": t("penguin"),
    "octopus": t("octopus"),
    "monkey": t("monkey"),
    "unicorn": t("unicorn"),
    "bee": t("bee"),
    NO_PICTURE: t("alien"),
}


class Player(Struct, frozen=True, omit_defaults=True):
    name: Annotated[str, Meta(min_length=1)]
    picture: str = NO_PICTURE
    earlier_names: tuple[str, ...] = ()
    merged_into: str | None = None
    """A name of the player whom this one's games count for."""
    hidden: bool = False
    """Not offered for a new game. Their games still count."""

    @property
    def folded_names(self) -> set[str]:
        return {fold(name) for name in (self.name, *self.earlier_names)}


class _Stored(Struct, frozen=True):
    format: int
    players: Annotated[tuple[Player, ...], Meta(max_length=MAX_PLAYERS)]


class _Index:
    """One state of the roster. It is replaced whole, so reading it needs no lock."""

    def __init__(self, players: Iterable[Player]) -> None:
        self.players = tuple(players)
        self.by_name = {name: player for player in self.players for name in player.folded_names}
        if len(self.by_name) != sum(len(player.folded_names) for player in self.players):
            raise ValueError("two players share a name")
        self.owners = {name: self._owner(player) for name, player in self.by_name.items()}

    def _owner(self, player: Player) -> Player:
        for _ in self.players:
            if player.merged_into is None:
                return player
            player = self.by_name[fold(player.merged_into)]
        raise ValueError("the merges go round in a circle")


class Roster:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self.version = 0
        """Rises with each change, for screens that show the roster."""
        self.reload()

    def reload(self) -> None:
        with self._lock:
            self._index = _parse(self._journal.setting(SETTING, FORMAT))
            self.version += 1

    def player(self, name: str) -> Player:
        """Whom a game's name stands for. A name that the roster lacks stands for itself."""
        return self._index.owners.get(fold(name)) or Player(tidy(name))

    def present_name(self, name: str) -> str:
        """This name after any renaming. Unlike `player`, it follows no merge."""
        player = self._index.by_name.get(fold(name))
        return player.name if player else name

    def knows(self, name: str) -> bool:
        """Whether the roster or any game has this name."""
        return fold(name) in self._index.by_name or self._has_played({fold(name)})

    def listed(self) -> list[Player]:
        """Everyone who is not merged into another, with the latest to have played first."""
        stored = (player.name for player in self._index.players)
        players = map(self.player, (*self._names_in_games(), *stored))
        listed: dict[str, Player] = {}
        for player in players:
            listed.setdefault(fold(player.name), player)
        return [*listed.values()]

    def merged_into(self, name: str) -> list[Player]:
        index, owner = self._index, self.player(name)
        return [p for p in index.players if p.merged_into and index.owners[fold(p.name)] == owner]

    def standings(self, limit: int, skip: int = 0, kind: str = "") -> list[Standing]:
        """In one kind of game, or in all, under each player's present name."""
        owners = self._index.owners
        several = {owner.name for name, owner in owners.items() if name != fold(owner.name)}
        aliases = {name: owner.name for name, owner in owners.items() if owner.name in several}
        found = self._journal.players(limit, skip, kind, aliases)
        return [replace(standing, name=self.player(standing.name).name) for standing in found]

    def add(self, typed: str, picture: str | None = None) -> Player:
        """With no picture, a newcomer gets one that fewest have. A known name gives its player."""
        (name,) = distinct([typed])
        _require_picture(picture)
        with self._lock:
            if known := self._index.owners.get(fold(name)):
                return self._store(replace(known, hidden=False))
            used = [player.picture for player in self._index.players if not player.hidden]
            return self._store(Player(name, picture or min(PICTURES, key=used.count)))

    def change(self, name: str, new_name: str | None, picture: str | None) -> Player:
        _require_picture(picture)
        with self._lock:
            player = self.player(name)
            (new_name,) = distinct([player.name if new_name is None else new_name])
            if fold(new_name) not in player.folded_names and self.knows(new_name):
                raise BadInput(
                    t(
                        "“{name}” is another player’s name. If they are one person, merge them.",
                        name=new_name,
                    )
                )
            earlier = [n for n in (*player.earlier_names, player.name) if fold(n) != fold(new_name)]
            if len(earlier) > MAX_EARLIER_NAMES:
                raise BadInput(t("A player can be renamed at most {n} times.", n=MAX_EARLIER_NAMES))
            picture = picture or player.picture
            return self._store(Player(new_name, picture, tuple(earlier), hidden=player.hidden))

    def merge(self, name: str, into: str) -> Player:
        """Count the games of `name` for `into`, who is returned. Doing it twice changes nothing."""
        with self._lock:
            player, owner = self.player(name), self.player(into)
            if fold(player.name) == fold(owner.name):
                return owner
            return self._store(owner, replace(player, merged_into=owner.name))

    def separate(self, name: str) -> None:
        """Take back the merge of this name."""
        with self._lock:
            if player := self._index.by_name.get(fold(name)):
                self._store(replace(player, merged_into=None))

    def remove(self, name: str) -> None:
        """Someone whom no game names is forgotten. Anyone else is only hidden."""
        with self._lock:
            player = self.player(name)
            if self.merged_into(name) or self._has_played(player.folded_names):
                self._store(replace(player, hidden=True))
            else:
                self._write(other for other in self._index.players if other != player)

    def _names_in_games(self) -> list[str]:
        recent = (
            name for game in self._journal.games(limit=RECENT) for name in game.header["players"]
        )
        return [*recent, *(standing.name for standing in self._journal.players(RECENT))]

    def _has_played(self, folded_names: set[str]) -> bool:
        games = self._journal.each_game("kept")
        return any(fold(name) in folded_names for game in games for name in game.header["players"])

    def _store(self, *changed: Player) -> Player:
        """Put each in the place of the player who shares a name with it. Returns the first."""
        players = [*self._index.players]
        for player in changed:
            same = (n for n, old in enumerate(players) if old.folded_names & player.folded_names)
            place = next(same, len(players))
            players[place : place + 1] = [player]
        if len(players) > MAX_PLAYERS:
            raise BadInput(t("The list of players is full, at {n}.", n=MAX_PLAYERS))
        self._write(players)
        return changed[0]

    def _write(self, players: Iterable[Player]) -> None:
        index = _Index(players)
        self._journal.set_setting(SETTING, _as_stored(index.players))
        self._index = index
        self.version += 1


def combined(own: object, backed_up: object) -> Any:
    """This machine's stored roster, with the players that only a backup's has.

    Where both know a name, this machine's entry stays.
    """
    ours, theirs = _parse(own), _parse(backed_up)
    new = [player for player in theirs.players if not player.folded_names & ours.by_name.keys()]
    names = {*ours.by_name, *(name for player in new for name in player.folded_names)}
    new = [p if fold(p.merged_into or "") in names else replace(p, merged_into=None) for p in new]
    return _as_stored((*ours.players, *new))


def _require_picture(picture: str | None) -> None:
    if picture is not None and picture not in PICTURES:
        raise BadInput(t("There is no such picture: there are {known}.", known=tuple(PICTURES)))


def _parse(stored: object) -> _Index:
    return _Index(msgspec.convert(stored, _Stored).players if stored else ())


def _as_stored(players: tuple[Player, ...]) -> Any:
    return msgspec.json.decode(msgspec.json.encode(_Stored(FORMAT, players)))
