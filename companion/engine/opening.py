"""Counts a table that is being set up against what should lie on it. Knows no game."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from basics.text import Text, t, tn
from companion.engine import matcher
from companion.engine.places import alike, near
from vision.sighting import Token

Stage: TypeAlias = Literal["choosing", "opening", "playing"]
"""Set-up choices are still to be made; or the first move is awaited; or it has been made."""
ZoneAndKind: TypeAlias = tuple[str, str]
"""A zone and a kind. The first word of a kind, such as `human`, stands for any that has it."""
Name: TypeAlias = Callable[[str], Text | str]

MISREAD = 2  # pieces that the camera may take for others, on a table that is right
DOUBTFUL = 0.25  # share of a table's pieces that may be counted without being made out
FEW_DOUBTFUL = 3  # pieces, which may be so on the smallest table too


class Lack(Struct, frozen=True):
    """One thing that is still to be done, in public facts."""

    what: Text
    slight: bool = False
    """True if the camera may be at fault: a legal first move then begins the game all the same."""


class Opening(Struct, frozen=True):
    """How far a table is from a position at the start of the game."""

    lacks: tuple[Lack, ...] = ()
    off: int = 0
    """By how many pieces the table differs."""
    spare: tuple[Token, ...] = ()
    """Pieces beside the zones that the game does not need."""
    tidy: bool = False
    """True if set-up choices may be read from it, since nothing lies about that could fake one."""
    counted: tuple[Token, ...] = ()
    """Pieces that the game wants to compare its next picture with."""
    left_over: tuple[Token, ...] = ()
    """Pieces of an earlier game or a heap that have not moved since. They are no set-up choice."""
    discreet: bool = False
    """True if the players may have hidden pieces already, so that missing ones go unnamed."""


class Inventory(Struct, frozen=True):
    missing: Counter[ZoneAndKind]
    surplus: list[Token]
    """Read for sure, and inside a zone that should not hold them."""
    spare: tuple[Token, ...] = ()
    unread: int = 0
    """How many doubtful things were counted as pieces, if that is too many to go by."""

    @property
    def off(self) -> int:
        return self.missing.total() + len(self.surplus)

    @property
    def misread(self) -> bool:
        """True if each zone has the right number of pieces, and few are of the wrong kind."""
        short = Counter(zone for zone, _ in self.missing.elements())
        over = Counter(token.zone for token in self.surplus)
        return short == over and len(self.surplus) <= MISREAD


def still_lying(tokens: Iterable[Token], earlier: Sequence[Token]) -> tuple[Token, ...]:
    """Those of `tokens` that lie where one like them lay in an earlier picture."""
    return tuple(tok for tok in tokens if any(alike(tok, was) for was in near(tok, earlier)))


def take_inventory(wanted: Counter[ZoneAndKind], tokens: Iterable[Token]) -> Inventory:
    """A piece on or beside a border, or a doubtful one, counts only where one is missing."""
    tokens = [*tokens]
    found = matcher.match((matcher.Slot(*slot) for slot in wanted.elements()), tokens)
    guessed = sum(not token.sure for _, token in found.pairs)
    outside = (t for t in tokens if t.zone is None and (t.beside is None or t in found.come))
    return Inventory(
        Counter((slot.zone, slot.kind) for slot in found.gone),
        [token for token in found.come if token.sure and token.zone],
        tuple(outside),
        guessed if guessed > max(FEW_DOUBTFUL, DOUBTFUL * wanted.total()) else 0,
    )


def lacks_of(inventory: Inventory, place: Name, piece: Name) -> Iterator[Lack]:
    """What is to go, and then what is to come, with one line for each kind of piece."""
    slight = inventory.misread
    over = Counter(sorted(((tok.zone or "", tok.kind) for tok in inventory.surplus), key=_order))
    kinds = dict.fromkeys(kind for _, kind in over)
    if len(kinds) > MISREAD + 1:
        places = tuple(map(place, dict.fromkeys(zone for zone, _ in over)))
        yield Lack(t("Clear away what is left over: {places}", places=places))
    else:
        for kind, n, places in _by_kind(over, place):
            what = t("Take away {n} × {piece}: {places}", n=n, piece=piece(kind), places=places)
            yield Lack(what, slight)
    for kind, n, places in _by_kind(inventory.missing, place):
        yield Lack(t("Add {n} × {piece}: {places}", n=n, piece=piece(kind), places=places), slight)
    yield from unread(inventory)


def unread(inventory: Inventory) -> Iterator[Lack]:
    if inventory.unread:
        what = tn(
            "I cannot make out {n} piece. Lay it apart, or teach it to me.",
            "I cannot make out {n} pieces. Lay them apart, or teach them to me.",
            inventory.unread,
        )
        yield Lack(what, slight=True)


def _order(slot: ZoneAndKind) -> tuple[int, str]:
    """Shorter names first, so that `city 9` comes before `city 10`."""
    return len(slot[0]), slot[0]


def _by_kind(
    slots: Counter[ZoneAndKind], place: Name
) -> Iterator[tuple[str, int, tuple[Text | str, ...]]]:
    for kind in dict.fromkeys(kind for _, kind in slots):
        own = sorted((slot for slot in slots if slot[1] == kind), key=_order)
        yield kind, sum(slots[slot] for slot in own), tuple(place(zone) for zone, _ in own)
