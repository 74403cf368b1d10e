"""A turn of the action phase. Its deeds are recorded when it ends, so that none is taken back."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.engine import costs
from companion.engine.actions import Action, Overrule
from companion.engine.matcher import Pair, Slot
from companion.engine.senses import Lapse
from companion.engine.turns import turn_ended
from companion.games.ovni.camera import areas, reminders
from companion.games.ovni.camera.accounts import WITHIN, Account, Link, accounts
from companion.games.ovni.camera.comparison import Comparison, Memory, Step
from companion.games.ovni.camera.names import AREA_ZONES, CITY_ZONES, family, zone_of
from companion.games.ovni.camera.plans import Net, Plan, net_of, plan
from companion.games.ovni.rules import acting, moves
from companion.games.ovni.rules.actions import Destroy, EndTurn
from vision.sighting import Token

# Seconds for which a foul must have been seen.
MID_TURN = 1.5
AT_THE_END = 0.5


class Turn:
    """For a sighting with nothing hidden."""

    def __init__(self, table: Comparison) -> None:
        self.table, self.position, self.mover = table, table.position, table.position.mover
        self.ended = turn_ended(table.seen, self.mover)
        self.accounts = accounts(table, bool(self.ended))
        self.likeliest = self.accounts[0]
        self._plans: dict[Net, Plan] = {}

    def opened(self) -> Memory:
        """The memory with which the turn begins: only moves of players to come are still new."""
        table, links = self.table, self.likeliest.links
        ahead = [link for link in self.likeliest.moves if link.player in self.position.queue]
        used = {link.token for link in links if link in ahead or link.source == link.slot}
        strays = (t for t in table.matching.extra if t not in used and zone_of(t) not in AREA_ZONES)
        memory = table.settle(_pairs([k for k in links if k.source == k.slot]), strays)
        absent = Counter(table.matching.gone) - Counter(link.source for link in links)
        early = frozenset((link.token.x, link.token.y) for link in ahead if link.token)
        return replace(memory, shown=Counter(memory.shown) - absent, turn=table.turn, early=early)

    @cached_property
    def overtaken(self) -> bool:
        """True if a later player has surely moved, or the next round's first card is out."""
        return areas.dealt(self.table) or any(map(self._surely_moved, self.position.queue[1:]))

    @cached_property
    def ahead(self) -> Comparison:
        """The sighting against the record as it will be once the turn's deeds are in it."""
        own = self.likeliest.moves_by(self.mover)
        if not own:
            return self.table
        after = self._plan(self.likeliest).after
        return Comparison(after, self.table.settle(_pairs(own)), self.table.seen)

    def deeds(self) -> list[Action]:
        """Those of the likeliest account that are legal, or that the host may let stand."""
        best = self._plan(self.likeliest)
        judged = ((deed, best.fouls.get(n)) for n, deed in enumerate(best.deeds))
        return [Overrule(d) if foul else d for d, foul in judged if not foul or foul.may_stand]

    def steps(self) -> Iterator[Step]:
        """Once the turn is over, each legal way in which it may have gone, with its end."""
        going_on = self.overtaken and self.table.memory.unfinished != self.table.turn
        if not (self.ended or going_on) or self.lapse or (self.ended and self._ufos_amiss()):
            return
        legal = [account for account in self.accounts if not self._plan(account).fouls]
        if not legal and going_on:  # play has gone on from a turn that was too doubtful to call
            yield self._step(self.likeliest, self.deeds(), costs.DOUBTFUL)
        # Where an illegal account is the likeliest, a legal one has to be better than that foul.
        base = costs.EVIDENT if self.likeliest in legal else -costs.FOUL
        if self.ended is False:  # nobody has tapped, so the end is asked about
            base = max(base, -costs.MARGIN / 2)
        for account in legal:
            cost = base + account.cost - self.likeliest.cost
            yield self._step(account, [*self._plan(account).deeds], cost)

    @cached_property
    def lapse(self) -> Lapse | None:
        found = [*self._overstepped(), *self._out_of_turn()]
        if self.ended and not (self.overtaken or self._plan(self.likeliest).fouls):
            found += (Lapse(foul, AT_THE_END, at) for foul, at in reminders.due(self.ahead))
        excused = self.table.memory.excused
        dismissed = {what for when, what in excused if when in (None, self.table.turn)}
        return next((lapse for lapse in found if lapse.foul.what not in dismissed), None)

    def _step(self, account: Account, deeds: list[Action], cost: float) -> Step:
        first, *rest = *deeds, EndTurn(self.mover)
        step = self.table.step(first, cost, _pairs(account.moves_by(self.mover)))
        return replace(step, then=tuple(rest))

    def _plan(self, account: Account) -> Plan:
        """The mover's part of an account. Once play goes on, a shot may be the next player's."""
        net = net_of(self.position, account.moves_by(self.mover))
        if net not in self._plans:
            self._plans[net] = whole = plan(self.position, net)
            if whole.fouls and self.overtaken:
                own = tuple(deed for deed in net.deeds if not self._next_could_fire(deed))
                self._plans[net] = plan(self.position, replace(net, deeds=own))
        return self._plans[net]

    def _next_could_fire(self, deed: Action) -> bool:
        return isinstance(deed, Destroy) and any(
            self._surely_moved(player)
            or acting.check(acting.end_turn(self.position), replace(deed, player=player)) is None
            for player in self.position.queue[1:2]
        )

    def _surely_moved(self, player: str) -> bool:
        """True if every close account has the player move a piece from where it had been seen."""
        close = (a for a in self.accounts if a.cost < self.likeliest.cost + costs.MARGIN)
        return all(any(k.source.missed >= costs.MISSED for k in a.moves_by(player)) for a in close)

    def _overstepped(self) -> Iterator[Lapse]:
        """A turn that no order of deeds allows. The host can accept only the table as a whole."""
        best, own = self._plan(self.likeliest), self.likeliest.moves_by(self.mover)
        if not best.fouls or self.overtaken or self.likeliest.moves_by(None):
            return  # a later player may have undone what made the deeds legal
        if not self._proves(own) or self._record_in_doubt(own):
            return
        number, foul = min(best.fouls.items())
        foul = replace(foul, fix=t("Put the pieces back, and choose again."), may_stand=False)
        if self._next_could_fire(best.deeds[number]):
            if not self.ended:
                return
            what = t("A UFO was shot down that {name} could not attack.", name=self.mover)
            foul = replace(foul, players=(), what=what)  # the next player may have been too quick
        plans = ((account.cost, self._plan(account)) for account in self.accounts)
        legal = (cost for cost, other in plans if not (other.fouls and other.exhaustive))
        lead = next((cost - self.likeliest.cost for cost in legal), -costs.EVIDENT)
        if lead >= WITHIN:
            pieces = tuple(token for _, token in _pairs(own))
            yield Lapse(foul, AT_THE_END if self.ended else MID_TURN, pieces, -lead)

    def _out_of_turn(self) -> Iterator[Lapse]:
        """A player whose turn is over, or a later one while the mover says that theirs is not."""
        table, queue = self.table, self.position.queue
        order_stands = not any(family(slot) == "alien" for slot in table.owed)
        barred = [player for player in self.position.players if player not in queue]
        barred += queue[1:] if table.memory.unfinished == table.turn and order_stands else ()
        for player in barred if self.ended is False and not areas.dealt(table) else ():
            links = self.likeliest.moves_by(player)
            foul = moves.check(self.position, EndTurn(player))
            if foul and links and self._surely_moved(player) and self._proves(links):
                yield Lapse(foul, MID_TURN, tuple(token for _, token in _pairs(links)))

    def _proves(self, links: list[Link]) -> bool:
        """True if each piece was seen in its old place and, during this turn, in its new one."""
        return all(
            link.source.missed >= costs.MISSED
            and (token := link.token)
            and (token.x, token.y) not in self.table.memory.early
            and not link.disputed
            for link in links
        )

    def _unexplained(self, tokens: list[Token], links: list[Link]) -> tuple[list[Slot], list[Slot]]:
        """The pieces that these links leave missing, and those of the sure tokens that are over."""
        missing = Counter(self.table.matching.gone) - Counter(link.source for link in links)
        used = {link.token for link in links}
        return [*missing], [Slot(t.zone or "", t.kind) for t in tokens if t.sure and t not in used]

    def _record_in_doubt(self, own: list[Link]) -> bool:
        """True if the deeds might be legal, were the record or the camera wrong about a piece."""
        table, touched = self.table, {slot.zone for link in own for slot in link[:2]}
        links = [link for link in self.likeliest.links if not link.disputed]
        missing, extra = self._unexplained(table.surplus, links)
        ufos = (slot for slot in (*missing, *extra, *table.owed) if family(slot) == "ufo")
        return (
            any(family(s) == "alien" or s.kind == table.ufo(self.mover) for s in missing)
            or any(family(s) == "alien" and s.zone in (fold(self.mover), *touched) for s in extra)
            or any(slot.zone in touched and slot.zone in CITY_ZONES for slot in ufos)
        )

    def _ufos_amiss(self) -> bool:
        """True if one of the mover's UFOs has left a city, or come to one, by no move."""
        pieces = chain(*self._unexplained([*self.table.matching.extra], self.likeliest.links))
        ufo = self.table.ufo(self.mover)
        return any(s.kind == ufo and s.zone in CITY_ZONES for s in pieces) and not self.overtaken


def _pairs(links: list[Link]) -> list[Pair]:
    return [(link.slot, link.token) for link in links if link.token]
