"""A turn of the action phase. Its deeds are recorded when it ends, so that none is taken back."""

from collections import Counter
from functools import cached_property
from itertools import combinations

from msgspec.structs import replace

from basics.typed import fold
from companion.engine.actions import Action, Overrule
from companion.games.ovni.camera import areas, names, nets, odds
from companion.games.ovni.camera.look import Look, Memory, Step
from companion.games.ovni.camera.names import CITY_ZONES
from companion.games.ovni.camera.odds import Account, Link
from companion.games.ovni.camera.plans import Plan, may_begin, plan
from companion.games.ovni.camera.stock import zone_of
from companion.games.ovni.rules import acting
from companion.games.ovni.rules.actions import Abduct, Capture, Destroy, EndTurn, Fly, Launch


class Turn:
    def __init__(self, look: Look) -> None:
        self.look, self._position = look, look.position
        self.accounts = nets.accounts(look)
        self.likeliest = self.accounts[0]
        self._plans: dict[nets.Net, Plan] = {}

    def plan(self, account: Account) -> Plan:
        """The mover's part of it, less any shots that only make sense as a later player's."""
        net = nets.net_of(self.look, account)
        if net not in self._plans:
            open_ = [deed for deed in net.deeds if self._anybodys(deed)]
            parts = (part for n in range(len(open_) + 1) for part in combinations(open_, n))
            rests = (tuple((Counter(net.deeds) - Counter(part)).elements()) for part in parts)
            plans = [plan(self._position, replace(net, deeds=rest)) for rest in rests]
            self._plans[net] = min(plans, key=lambda each: len(each.fouls))
        return self._plans[net]

    def moves_by(self, player: str | None, account: Account | None = None) -> list[Link]:
        links = (account or self.likeliest).moves
        return [link for link in links if nets.author(self.look, link) == player]

    def surely_moved(self, player: str) -> bool:
        """Whether every account has that player move a piece from where it was seen."""
        gone = self.look.stock.gone
        return all(any(gone[k.source] for k in self.moves_by(player, a)) for a in self.accounts)

    @cached_property
    def next_round(self) -> bool:
        return areas.dealt(self.look)

    @cached_property
    def overtaken(self) -> bool:
        return self.next_round or any(map(self.surely_moved, self._position.queue[1:]))

    @property
    def early(self) -> str | None:
        """A later player who has moved, though the mover has not and says that they still will."""
        position, look = self._position, self.look
        if look.memory.unfinished != look.turn or self.moves_by(position.mover):
            return None
        return next(filter(self.surely_moved, position.queue[1:]), None)

    @cached_property
    def steps(self) -> list[Step]:
        """The next deed or the turn's end, or else the answers to a question about it."""
        look = self.look
        going_on = self.overtaken and look.memory.unfinished != look.turn
        if look.seen.hidden or not (look.told or going_on):
            return []
        if not self._rivals:
            return [self._as_seen()] if going_on else []
        plans = [each for _, each in self._rivals]
        firsts: dict[Action, Account] = {}
        for account, each in self._rivals:
            firsts.setdefault(self._first(each), account)
        for action, account in firsts.items():
            if isinstance(action, EndTurn) and len(plans) == 1:
                end = self._step(account, action, look.told is not False)
                return [] if self._amiss(account) and not self.overtaken else [end]
            if all(may_begin(self._position, each, action) for each in plans):
                return [self._step(account, action, True)]
        asked = [action for action in firsts if any(action not in each.deeds for each in plans)]
        return [self._step(firsts[action], action, False) for action in asked or firsts]

    @cached_property
    def kept(self) -> Memory:
        """While nothing has moved, a doubtful piece that stands in for none cannot be a deed's."""
        look, stock, near = self.look, self.look.stock, self.likeliest.cost + odds.BEYOND_DOUBT
        if any(account.moves for account in self.accounts if account.cost < near):
            return look.kept
        used = {link.token for link in self.likeliest.links}
        awaited = {names.MARKER, *(kind for _, kind in stock.owed)}
        loose = (token for token in stock.come if not token.sure and token not in used)
        strays = [t for t in loose if t.kind not in awaited and zone_of(t) not in names.AREA_ZONES]
        readings = *look.evident(), *((token, None) for token in strays)
        return replace(look.kept, ledger=look.kept.ledger.pinned(readings))

    def declined(self) -> Memory:
        """What was asked about is no deed; or if it was the turn's end, the turn goes on."""
        look, ledger = self.look, self.look.kept.ledger
        asked = [step.action for step in self.steps if not step.sure]
        if asked == [EndTurn(self._position.mover)]:
            return replace(look.kept, unfinished=look.turn)
        links = {k for a, _ in self._rivals for deed in asked for k in self.traces(a, deed)}
        stayed = {link.token: link.slot for link in look.at_rest.links}
        ledger = ledger.pinned((link.token, stayed.get(link.token)) for link in links if link.token)
        sources = Counter({k.source for k in links if stayed.get(k.token) != k.source})
        return replace(look.kept, ledger=ledger.written_off(sources))

    def traces(self, account: Account, deed: Action) -> list[Link]:
        """The moves that show a deed."""
        look, who = self.look, self._position.mover
        match deed:
            case Fly(path=(*_, city)) | Launch(city=city):
                return [k for k in account.moves if k.slot == (f"city {city}", look.ufo(who))][:1]
            case Capture(target=target, kind=kind):
                sources = [(fold(target), f"alien {kind}")]
            case Destroy(target=target, city=city):
                sources = [(f"city {city}", look.ufo(target))]
            case Abduct(city=city, swap=swap):
                zones = f"city {city}", f"city {swap}"
                sources = [s for s in look.missing if s[0] in zones and s[1].startswith("human")]
            case _:
                return []
        own = self.moves_by(who, account)
        return [link for s in sources for link in [k for k in own if k.source == s][:1]]

    def settled(self, account: Account | None = None) -> Memory:
        """The memory once the turn is over. What later players have done remains news."""
        account, look = account or self.likeliest, self.look
        later = [link for link in account.moves if nets.author(look, link) in look.position.queue]
        spared = [*later, *self.moves_by(None, account)]
        early = look.kept.early.union(link.token for link in spared if link.token)
        return replace(look.kept, ledger=look.settled(account, spared), turn=None, early=early)

    @cached_property
    def _rivals(self) -> list[tuple[Account, Plan]]:
        """The legal accounts that are about as likely as any, one for each outcome."""
        found: list[tuple[Account, Plan]] = []
        plain = next((a for a in self.accounts if all(k.token for k in a.links)), self.likeliest)
        if self.plan(plain).fouls and self.plan(self.likeliest).fouls:
            return found  # too doubtful to call, perhaps, but no turn to let pass
        for account in self.accounts:
            lead = found[0][0] if found else self.likeliest
            if account.cost < lead.cost + odds.BEYOND_DOUBT:
                each = self.plan(account)
                if not each.fouls and all(each.after.held != o.after.held for _, o in found):
                    found.append((account, each))
        return found

    def _as_seen(self) -> Step:
        """Play has gone on from a turn too doubtful to call. It stands on people's word."""
        account = self.likeliest
        for deed, foul in self.plan(account).standing:
            step = self._step(account, deed, foul is None)
            return replace(step, action=Overrule(deed)) if foul else step
        return self._step(account, EndTurn(self._position.mover), True)

    def _first(self, chosen: Plan) -> Action:
        return chosen.deeds[0] if chosen.deeds else EndTurn(self._position.mover)

    def _step(self, account: Account, action: Action, sure: bool) -> Step:
        look = self.look
        if not isinstance(action, EndTurn):
            links = [k for k in self.traces(account, action) if not look.disputes(k)]
            return look.step(action, [(k.token, k.slot) for k in links if k.token], sure)
        memory = self.settled(account)
        lost = Counter({slot: n for slot, n in look.stock.owed.items() if "ufo " in slot[1]})
        accounted = look.stock.gone + lost <= Counter(link.source for link in account.links)
        clean = accounted and not any(self.plan(other).fouls for other in self.accounts)
        if look.told and look.turn and clean and not self.overtaken:
            memory = replace(memory, checked=memory.checked | {look.turn})
        return Step(action, memory, sure)

    def _amiss(self, account: Account) -> bool:
        """Whether a piece has gone against the rules, or the mover's UFOs do not add up."""
        look, found = self.look, Counter(link.source for link in account.links)
        kind = look.ufo(self._position.mover)
        lost = any(z in CITY_ZONES and k == kind for z, k in look.stock.gone - found)
        used = {link.token for link in account.links}
        new = (token for token in look.stock.come if token.sure and token not in used)
        lost = lost or any(token.kind == kind and token.zone in CITY_ZONES for token in new)
        return (lost or bool(self.plan(self.likeliest).fouls)) and look.told is not None

    def _anybodys(self, deed: Action) -> bool:
        """Whether it is a shot that a later player, who did not wait for the tap, could fire."""
        if not isinstance(deed, Destroy):
            return False
        position = self._position
        return any(
            acting.check(acting.end_turn(position), replace(deed, player=player)) is None
            or self.surely_moved(player)
            for player in position.queue[1:2]
        )
