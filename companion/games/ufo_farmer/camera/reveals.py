"""Which reveal would explain the animals that a player of UFO Farmer has laid out."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, combinations_with_replacement, product

from msgspec.structs import replace

from companion.engine.actions import Action, Overrule
from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera.ledger import Ledger, could_hold, covered_herd
from companion.games.ufo_farmer.camera.look import SPECIES, Look, herd, listed
from companion.games.ufo_farmer.camera.ships import Candidates
from companion.games.ufo_farmer.rules.actions import Reveal
from companion.games.ufo_farmer.rules.checks import check
from companion.games.ufo_farmer.rules.pieces import ANIMALS, REVEALED, Animal, Animals, prizes
from vision.sighting import Token


def reveals(look: Look) -> Candidates:
    player, tokens = look.who, look.shown(look.who)
    gain = listed(look.gain(player))
    readings = _readings(look, tokens) if tokens else _unseen_hauls(look)
    if len(readings) > 1 or not tokens:
        outcomes = {three: won for three in readings if (won := _outcomes(look, three, tokens))}
        if outcomes and look.cleared(player):
            # Which reading is right changes nothing, where all lead to the same prize.
            if tokens and readings[0] not in outcomes and Ledger(look, readings[0]).fits(gain):
                outcomes = {readings[0]: [], **outcomes}  # with a foul, or with a fourth animal
            same = len({tuple(won) for won in outcomes.values()}) == 1
            same &= all(len(won) == 1 for won in outcomes.values())
            readings = [*outcomes][: 1 if same else None]
        elif not tokens:
            return
    for three in readings:
        reveal: Action = Reveal(player, three)
        if check(look.position, reveal):  # the camera's readings disagree: it accuses nobody
            reveal = Reveal(player, three, unwatched=True)
        if check(look.position, reveal):  # so the record is wrong about a base
            reveal = Overrule(reveal)
        memory = look.noted(shown=look.round.shown | {player: tokens}) if tokens else look.memory
        yield Candidate(reveal, memory, len(readings) == 1, _read_as(tokens, three))


def _readings(look: Look, tokens: tuple[Token, ...]) -> list[Animals]:
    """What the animals that were laid out may be, the likeliest first."""

    def possible(options: Iterable[Iterable[Animal]]) -> list[Animals]:
        guess: Counter[Animal] = Counter(
            SPECIES[token.kind] for token in tokens if token.kind in SPECIES
        )
        threes = {three for o in options for three in combinations(sorted(o), REVEALED)}
        ranked = sorted(threes, key=lambda three: (-(guess & Counter(three)).total(), three))
        return [three for three in ranked if not check(look.position, Reveal(look.who, three))]

    sure = listed(herd(tokens))
    as_read = [(*sure, *rest) for rest in product(ANIMALS, repeat=len(tokens) - len(sure))]
    if found := possible(as_read):
        others = (Counter(turn.revealed) for turn in look.position.turns.values())
        left = covered_herd(look) - sum(others, Counter())
        return [three for three in found if Counter(three) <= left] or found
    seen = sorted(
        {three for animals in as_read for three in combinations(sorted(animals), REVEALED)}
    )
    if look.round.muddled:
        return seen
    return [*seen, *possible(but_one(seen))]


def _unseen_hauls(look: Look) -> list[Animals]:
    """What the player may have revealed and put away between two pictures."""
    position, player = look.position, look.who
    known = position.known_under(player)
    if not look.cleared(player):
        return []
    if known.total() == position.ships_each and not look.round.muddled:
        return sorted(set(combinations(listed(known), REVEALED)))
    later = [p for p, turn in position.turns.items() if p != player and not turn.revealed]
    if later and not look.excess(player) and not any(map(look.shown, later)):
        return []  # what came back may be from a later player, who lifted early
    threes = combinations_with_replacement(sorted(ANIMALS), REVEALED)
    gain = listed(look.gain(player))
    return [t for t in threes if gain in prizes(t) and not check(position, Reveal(player, t))]


def _outcomes(look: Look, three: Animals, tokens: tuple[Token, ...]) -> list[Animals]:
    """The prizes with which this reading would add up: fair ones, if there are any."""
    if not look.cleared(look.who):
        return []
    ledger, gain = Ledger(look, three), listed(look.gain(look.who))
    vouched = tokens or look.position.known_under(look.who).total() == look.position.ships_each
    if not tokens and ledger.doubtful > 1:
        return []
    fair = [p for p in prizes(three) if p == gain or (vouched and could_hold(look, look.who, p))]
    if fair := [prize for prize in fair if ledger.fits(prize)]:
        return fair
    plain = vouched and look.position.ships_each == REVEALED and ledger.all_back(gain)
    return [gain] if plain and ledger.fits(gain) else []


def _read_as(tokens: tuple[Token, ...], three: Animals) -> tuple[Token, ...]:
    """The one doubtful token, as this reading has it."""
    doubtful, rest = [t for t in tokens if not t.sure], listed(Counter(three) - herd(tokens))
    return (replace(doubtful[0], kind=rest[0]),) if len(doubtful) == len(rest) == 1 else ()


def but_one(threes: Iterable[Animals]) -> list[Animals]:
    """Every three that differs from one of these by an animal at most."""
    pairs = {two for three in threes for two in combinations(three, 2)}
    return sorted({tuple(sorted((*two, other))) for two in pairs for other in ANIMALS})
