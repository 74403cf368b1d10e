"""Which reveals and prizes would explain where UFO Farmer's animals now are.

A pile hides most of a base, so a prize is worked out from what did not come back to the field.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product
from typing import TypeAlias

from msgspec.structs import replace

from companion.rules.actions import Action, Overrule
from companion.rules.places import changes, near
from companion.rules.senses import Candidate
from companion.rules.ufo_farmer.actions import Keep, Reveal
from companion.rules.ufo_farmer.checks import check
from companion.rules.ufo_farmer.look import SPECIES, Look, base_zone, herd, listed
from companion.rules.ufo_farmer.memory import Memory
from companion.rules.ufo_farmer.pieces import ANIMALS, REVEALED, Animal, prizes
from companion.rules.ufo_farmer.ships import Candidates
from vision.sighting import Token

Animals: TypeAlias = tuple[Animal, ...]

# Seconds of stillness.
PUT_DOWN = 2.0  # after which nothing is taken to be in a hand
GIVEN_UP = 10.0  # after which the game goes on without an animal that has not come back


def moves(look: Look) -> Candidates:
    if look.phase == "reveal":
        yield from _reveals(look)
    elif look.phase == "keep":
        yield from _keeps(look)
    yield from _late_prizes(look)


def could_hold(look: Look, player: str, prize: Animals) -> bool:
    """Whether the base shows as much of the prize as a pile would: the last one is on top."""
    base = look.bases[player]
    on_top = not prize or any(token.kind == prize[0] or not token.sure for token in base)
    return (on_top or not look.clear(base_zone(player))) and look.excess(player) <= Counter(prize)


class _Ledger:
    """The animals that have been laid out this round, against those that came back."""

    def __init__(self, look: Look, three: Animals) -> None:
        """`three` is taken to be what the awaited player revealed."""
        position, self._look = look.position, look
        self.known = look.all_clear and look.round.uncovered is not None
        self.shown = {
            p: Counter(t.revealed) or herd(look.shown(p)) for p, t in position.turns.items()
        }
        self.shown[look.who] = Counter(three)
        opened = [p for p in position.players if self.shown[p]]
        self._unread = sum(max(0, REVEALED - self.shown[p].total()) for p in opened)
        self.fourths = (position.ships_each - REVEALED) * len(opened)
        covered = [animal for ship in look.afloat for animal in look.under(ship)]
        now = [*look.field, *covered]
        left, back = changes(look.round.uncovered or (), now)
        left = [token for token in left if not near(token, back)]  # the rest are under a pile
        self.doubtful = sum(not token.sure for token in back) + len(look.afloat) - len(covered)
        self._unread += sum(not token.sure for token in left)
        self.pool: Counter[Animal] = herd(left)
        """What has neither come back nor been recorded as a prize. Negative: came from nowhere."""
        self.pool.subtract(herd(back))
        for player in opened:
            self.pool.update(self.shown[player])
            self.pool.subtract(herd(look.fronts[player]))
            self.pool.subtract(position.turns[player].kept or ())

    def fits(self, prize: Animals, fair: bool = False, exact: bool = True) -> bool:
        """Whether all adds up if the awaited player kept this.

        `fair`: and the others kept their due. `exact`: and every doubtful thing is an animal.
        """
        look = self._look
        others = [self._may_keep(p, fair) for p in look.position.players if p != look.who]
        for theirs in product(*others) if self.known else ():
            rest = self.pool.copy()
            rest.subtract([*prize, *(animal for kept in theirs for animal in kept)])
            strangers = (-rest).total() - min(self.fourths, (-rest & self._unshown).total())
            if (+rest).total() <= self.doubtful and strangers <= self._unread:
                spare = self.doubtful - rest.total() - self.fourths - self._unread
                if spare <= 0 or not exact:
                    return True
        return False

    def lacks(self, animals: Counter[Animal]) -> bool:
        """Whether these are missing from the table, whatever the doubtful readings really are."""
        surely_gone = self.pool.total() + self.fourths - self.doubtful >= animals.total()
        return self.known and surely_gone and (animals <= self.pool or self.fits(listed(animals)))

    def all_back(self, prize: Animals) -> bool:
        """Whether the count alone shows that no more than this was kept, even under a pile."""
        look = self._look
        others = sum(look.gain(p).total() for p in look.position.players if self._choosing(p))
        least = self.pool.total() + self.fourths - self.doubtful - others
        if not look.touched(look.who):
            return least <= len(prize)
        return least == len(prize) and not self.doubtful and not self._unread

    def _choosing(self, player: str) -> bool:
        turn = self._look.position.turns[player]
        return player != self._look.who and bool(self.shown[player]) and turn.kept is None

    @cached_property
    def _unshown(self) -> Counter[Animal]:
        """What the fourth ships of a game for two may hold."""
        position = self._look.position
        if all(position.known_under(p).total() > REVEALED for p in self.shown if self.shown[p]):
            return sum((position.known_under(p) - s for p, s in self.shown.items() if s), Counter())
        return _covered(self._look) - sum(self.shown.values(), Counter())

    def _may_keep(self, player: str, fair: bool) -> Iterable[Animals]:
        look, shown = self._look, self.shown[player]
        if not shown or look.position.turns[player].kept is not None:
            return {(), listed(look.excess(player)) if shown else ()}
        if fair and shown.total() == REVEALED and look.cleared(player):
            options: Iterable[Animals] = prizes(listed(shown))
        else:
            away = listed(shown - herd(look.fronts[player]))
            options = {kept for n in range(len(away) + 1) for kept in combinations(away, n)}
        return [kept for kept in options if could_hold(look, player, kept)] or options


def _covered(look: Look) -> Counter[Animal]:
    """All that this round's ships may have covered."""
    return look.position.table_at_start - herd(look.round.uncovered or ())


def _reveals(look: Look) -> Candidates:
    player, tokens = look.who, look.shown(look.who)
    readings = _readings(look, tokens) if tokens else _unseen_hauls(look)
    if len(readings) > 1 or not tokens:
        outcomes = {three: won for three in readings if (won := _outcomes(look, three, tokens))}
        if outcomes and look.cleared(player):
            # Which reading is right changes nothing, where all lead to the same prize.
            same = len({prize for won in outcomes.values() for prize in won}) == 1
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
        left = _covered(look) - sum(others, Counter())
        return [three for three in found if Counter(three) <= left] or found
    seen = sorted(
        {three for animals in as_read for three in combinations(sorted(animals), REVEALED)}
    )
    if look.round.muddled:
        return seen
    return [*seen, *possible(_but_one(seen))]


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
    ledger, gain = _Ledger(look, three), listed(look.gain(look.who))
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


def unreturned(look: Look) -> bool:
    """Whether the awaited player has cleared away more than any fair prize accounts for."""
    if look.phase != "keep" or not look.cleared(look.who):
        return False
    revealed = look.position.turns[look.who].revealed
    ledger, due = _Ledger(look, revealed), prizes(revealed)
    more = (
        kept for n in range(len(due[0]) + 1, REVEALED + 1) for kept in combinations(revealed, n)
    )
    wolves: list[Animals] = [("wolf",)] if "wolf" in revealed and len(due[0]) == 1 else []
    return not any(ledger.fits(p, exact=False) for p in due) and any(
        map(ledger.fits, [*more, *wolves])
    )


def _keeps(look: Look) -> Candidates:
    player, revealed = look.who, look.position.turns[look.who].revealed
    ledger, due = _Ledger(look, revealed), prizes(revealed)
    gain, excess = listed(look.gain(player)), look.excess(player)
    if not look.clear(base_zone(player)):
        return
    unfair = not any(excess <= Counter(prize) for prize in due)
    if not any(map(ledger.fits, due)) and (misread := _misreadings(look)):
        yield from misread
        return
    if unfair and (
        ledger.lacks(excess)
        or (
            look.grown(player) >= excess.total() > len(due[0])
            and ledger.fits(listed(excess), exact=False)
        )
    ):
        yield _keep(look, listed(excess))
        return
    if not look.cleared(player):
        return
    held = [prize for prize in due if unfair or could_hold(look, player, prize)]
    fitting = [p for p in held if ledger.fits(p, fair=True)] or [p for p in held if ledger.fits(p)]
    # A fourth animal that is still under its ship looks just like a prize under a pile.
    unseen = not gain and not look.touched(player) and ledger.all_back(())
    fitting = [p for p in fitting if Counter(gain) <= Counter(p)] or fitting
    if fitting := [prize for prize in fitting if not (prize and unseen)]:
        yield from (_keep(look, prize, len(fitting) == 1) for prize in fitting)
        return
    adding_up = [prize for prize in due if ledger.fits(prize)]
    plain_to_see = ledger.all_back(gain) and not any(map(look.is_new, look.on_the_line(player)))
    if gain not in due and plain_to_see and ledger.fits(gain, exact=False):
        yield _keep(look, gain)
        return
    adding_up = adding_up or [prize for prize in held if ledger.fits(prize, exact=False)]
    later = (p for p, turn in look.position.turns.items() if p != player and not turn.revealed)
    waited = look.seen.lasted >= (GIVEN_UP if unreturned(look) else PUT_DOWN)
    if waited or look.afloat or any(map(look.shown, later)):
        plain = [prize for prize in held if set(prize) == set(gain)]
        likely = [*dict.fromkeys(plain + adding_up)]
        if not likely and ledger.known:
            likely = [prize for prize in held if Counter(prize) <= ledger.pool]
        yield from (_keep(look, prize, len(likely) == 1) for prize in likely)


def _misreadings(look: Look) -> list[Candidate[Memory]]:
    """The fair prizes that add up if one animal of the reveal was taken for another."""
    player, position = look.who, look.position
    revealed = position.turns[player].revealed
    confirmed = Counter(revealed) <= position.known_under(player)
    if not look.cleared(player) or not look.all_clear:
        return []
    keeps = {
        prize: Keep(player, prize, three)
        for three in _but_one([revealed])
        for prize in prizes(three)
        if could_hold(look, player, prize)
        and look.gain(player) <= Counter(prize)
        and _Ledger(look, three).fits(prize)
    }
    if confirmed:  # so it is one that came back that is misread
        keeps = {prize: Keep(player, prize) for prize in keeps if prize in prizes(revealed)}
    memory = look.with_bases(player)
    return [Candidate(keep, memory, len(keeps) == 1) for keep in keeps.values()]


def _but_one(threes: Iterable[Animals]) -> list[Animals]:
    pairs = {two for three in threes for two in combinations(three, 2)}
    return sorted({tuple(sorted((*two, other))) for two in pairs for other in ANIMALS})


def _keep(look: Look, prize: Animals, sure: bool = True) -> Candidate[Memory]:
    player = look.who
    memory = look.with_bases(player)
    lay = tuple(token for token in look.shown(player) if token.kind in SPECIES)
    return Candidate(Keep(player, prize), memory, sure, look.in_base(player, prize) or lay)


def _late_prizes(look: Look) -> Candidates:
    """An animal in a base out of season is a foul only if it is missing from the table too."""
    position = look.position
    for player, turn in position.turns.items():
        excess = look.excess(player)
        if not excess or look.blind or not look.all_clear or not look.clear(base_zone(player)):
            continue
        if turn.kept is not None:
            ledger = _Ledger(look, position.turns[look.who].revealed)
            missing = not look.afloat and ledger.lacks(excess)
        else:
            lost = look.out_of_sight - look.memory.excused - len(position.ships)
            in_step = look.phase in ("cover", "capture") and not (look.new or look.gone)
            missing = in_step and lost >= excess.total()
        if missing:
            keep = Keep(player, listed(excess))
            yield Candidate(keep, look.memory, pieces=look.in_base(player, excess))
