"""The points that one photo of the final table shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from basics.text import t
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.photo_counts import ON_A_BORDER, UNSURE, Counted, Doubt, PhotoCount
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.farms_race.rules.position import Position
from vision.sighting import Sighting, Token

_BUILDINGS: dict[do.Counter, str] = {"barns": "barn", "armories": "armory"}
_TOKENS: dict[do.Counter, tuple[str, ...]] = {
    "conquests": (kinds.PRIZE,),
    "nukes": (kinds.NUKE, kinds.SPENT),
}


class FarmsPhoto(PhotoCount[Position]):
    advice = t("Put one of each player’s herds with their tokens, to show whose species it is.")

    def needs(self, zone: str) -> bool:
        return zone not in kinds.DICE_ZONES

    def reads(self, kind: str) -> bool:
        return kind in chain(*_TOKENS.values()) or kind.endswith((" herd", *_BUILDINGS.values()))

    def read(self, position: Position, seen: Sighting) -> Counted:
        tokens = seen.tokens
        actions: list[Action] = []
        doubts = [Doubt(t("A photo shows no VP spies: add them yourselves."))]
        credited: dict[Token, tuple[str, str]] = {}
        tallies: dict[str, dict[str, int]] = {player: {} for player in position.players}
        for player in position.players:
            if _species(position, player, tokens) is None:
                what = t(
                    "Which species is {name}? Put one of its herds with their tokens, or "
                    "count their buildings yourselves.",
                    name=player,
                )
                doubts.append(Doubt(what))
            for counter, pieces in _sources(position, player, tokens):
                tally = do.Tally(player, counter, len(pieces) - position.count(player, counter))
                if check(position, tally):
                    what = t("{name}: that is more than the box has.", name=player)
                    doubts.append(Doubt(what, (*pieces,), (player, counter)))
                else:
                    credited |= dict.fromkeys(pieces, (player, counter))
                    actions += [tally] if tally.by else []
                    position = apply(position, tally)
                tallies[player][counter] = position.count(player, counter)
        nukes = sorted(position.count(player, "nukes") for player in position.players)
        if nukes[-1] == nukes[-2] > 0:
            doubts.append(Doubt(t("The most nukes are tied: check who has the Nukiest Award.")))
        unclear = _unclear(position, tokens, [*credited])
        return Counted(tuple(actions), (*unclear, *doubts), tallies, credited)


def _species(position: Position, player: str, tokens: Sequence[Token]) -> str | None:
    own = Counter(token.kind.partition(" ")[0] for token in tokens if token.zone == fold(player))
    shown = [species for species, _ in own.most_common() if species in SPECIES]
    return position.seats[player].species or next(iter(shown), None)


def _sources(
    position: Position, player: str, tokens: Sequence[Token]
) -> Iterator[tuple[do.Counter, list[Token]]]:
    if species := _species(position, player, tokens):
        for counter, form in _BUILDINGS.items():
            built = kinds.TILE_ZONE, f"{species} {form}"
            yield counter, [token for token in tokens if (token.zone, token.kind) == built]
    own = [token for token in tokens if (token.zone or token.beside) == fold(player)]
    for counter, wanted in _TOKENS.items():
        yield counter, [token for token in own if token.kind in wanted]


def _unclear(position: Position, tokens: Sequence[Token], counted: list[Token]) -> Iterator[Doubt]:
    zones = {kinds.TILE_ZONE, *map(fold, position.players)}
    yield from (Doubt(UNSURE, (p,)) for p in tokens if p.zone in zones and not p.sure)
    yield from (Doubt(ON_A_BORDER, (token,)) for token in counted if token.beside)
    if prizes := tuple(token for token in counted if token.kind == kinds.PRIZE):
        yield Doubt(t("If any of these is a stack, it was counted as one."), prizes)
