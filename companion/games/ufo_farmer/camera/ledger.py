"""Adds up a round of UFO Farmer: the animals that were laid out, against those that came back.

A pile hides most of a base, so a prize is worked out from what did not come back to the field.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations, product

from companion.engine.places import changes, near
from companion.games.ufo_farmer.camera.look import Look, base_zone, herd, listed
from companion.games.ufo_farmer.rules.pieces import REVEALED, Animal, Animals, prizes

PUT_DOWN = 2.0  # seconds of stillness, after which nothing is taken to be in a hand


def could_hold(look: Look, player: str, prize: Animals) -> bool:
    """Whether the base shows as much of the prize as a pile would: the last one is on top."""
    base = look.bases[player]
    on_top = not prize or any(token.kind == prize[0] or not token.sure for token in base)
    return (on_top or not look.clear(base_zone(player))) and look.excess(player) <= Counter(prize)


def choosing(look: Look) -> list[str]:
    """The players whose prizes are still to come, after the awaited one's."""
    return [p for p, turn in look.position.turns.items() if p != look.who and turn.kept is None]


class Ledger:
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
        others = sum(look.gain(p).total() for p in choosing(look) if self.shown[p])
        least = self.pool.total() + self.fourths - self.doubtful - others
        if not look.touched(look.who):
            return least <= len(prize)
        return least == len(prize) and not self.doubtful and not self._unread

    @cached_property
    def _unshown(self) -> Counter[Animal]:
        """What the fourth ships of a game for two may hold."""
        position = self._look.position
        if all(position.known_under(p).total() > REVEALED for p in self.shown if self.shown[p]):
            return sum((position.known_under(p) - s for p, s in self.shown.items() if s), Counter())
        return covered_herd(self._look) - sum(self.shown.values(), Counter())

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


def covered_herd(look: Look) -> Counter[Animal]:
    """All that this round's ships may have covered."""
    return look.position.table_at_start - herd(look.round.uncovered or ())
