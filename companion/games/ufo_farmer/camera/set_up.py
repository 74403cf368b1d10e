"""What a table of UFO Farmer still lacks of its opening position."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from basics.text import Text, t, tn
from basics.typed import fold
from companion.engine.opening import Inventory, Lack, Opening, ZoneAndKind, take_inventory, unread
from companion.engine.places import near
from companion.games.ufo_farmer.camera.picture import FIELD, SHIP, SPECIES, base_zone
from companion.games.ufo_farmer.rules.pieces import ANIMALS, NAMES, Animal, starting_animals
from companion.games.ufo_farmer.rules.position import Position
from vision.sighting import Sighting, Token


def opening(position: Position, seen: Sighting, last: Opening) -> Opening:
    found = _inventory(position, seen)
    on_field = [token for token in seen.tokens if token.zone == FIELD]
    afloat = [token for token in on_field if token.kind == SHIP]
    short = sum(n for (_, kind), n in found.missing.items() if kind != SHIP)
    # If the players have begun without the referee, what is missing is what their ships cover.
    covering = any(near(ship, last.counted) for ship in afloat)
    discreet = covering or (last.discreet and (bool(afloat) or short >= position.ships_each))
    lacks = *_animals(position, found, discreet), *_ships(position, found), *unread(found)
    animals = tuple(token for token in on_field if token.kind in SPECIES)
    return Opening(lacks, found.off, found.spare, counted=animals, discreet=discreet)


def _inventory(position: Position, seen: Sighting) -> Inventory:
    animals = starting_animals(len(position.players))
    wanted = Counter[ZoneAndKind]({(FIELD, animal): n for animal, n in animals.items()})
    wanted[FIELD, SHIP] = len(position.ships_on_table)
    for player, turn in position.turns.items():
        wanted[fold(player), SHIP] = position.ships_each - turn.covered + turn.captured
    fronts = {base_zone(player): fold(player) for player in position.players}

    def berthed(token: Token) -> Token:
        """A ship may wait on its player's base."""
        front = fronts.get(token.zone or "") if token.kind == SHIP else None
        return replace(token, zone=front) if front else token

    found = take_inventory(wanted, map(berthed, seen.tokens))
    covered = [slot for slot in found.missing.elements() if slot[1] != SHIP][: len(position.ships)]
    return replace(found, missing=found.missing - Counter(covered))


def _animals(position: Position, found: Inventory, discreet: bool) -> Iterator[Lack]:
    slight, animals = found.misread, [token for token in found.surplus if token.kind != SHIP]
    zones = {token.zone for token in animals}
    if holders := tuple(p for p in position.players if zones & {fold(p), base_zone(p)}):
        yield Lack(t("Take the animals away from {names}: nobody has any yet", names=holders))
    short = {animal: n for animal in ANIMALS if (n := found.missing[FIELD, animal])}
    if short and discreet:
        n = sum(short.values())
        yield Lack(tn("{n} more animal on the field", "{n} more animals on the field", n), slight)
    elif short:
        more = tuple(_more(animal, n) for animal, n in short.items())
        yield Lack(t("{animals} on the field", animals=more), slight)
    for animal, n in Counter(SPECIES[a.kind] for a in animals if a.zone == FIELD).items():
        yield Lack(t("{n} × {animal} back in the box", n=n, animal=NAMES[animal]), slight)


def _ships(position: Position, found: Inventory) -> Iterator[Lack]:
    over = Counter(token.zone for token in found.surplus if token.kind == SHIP)
    if over[FIELD] or found.missing[FIELD, SHIP]:
        yield Lack(t("Ships in front of their players, and none on the field"))
    wrong = (p for p in position.players if over[fold(p)] or found.missing[fold(p), SHIP])
    if names := tuple(wrong):
        each = position.ships_each
        what = t("{n} ships side by side in front of {names}", n=each, names=names)
        yield Lack(what, found.misread)


def _more(animal: Animal, n: int) -> Text:
    return {
        "horse": tn("{n} more horse", "{n} more horses", n),
        "sheep": tn("{n} more sheep", "{n} more sheep", n),
        "rabbit": tn("{n} more rabbit", "{n} more rabbits", n),
        "cow": tn("{n} more cow", "{n} more cows", n),
        "wolf": tn("{n} more wolf", "{n} more wolves", n),
    }[animal]
