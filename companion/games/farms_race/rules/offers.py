"""The moves that Farms Race offers now. They are worked out from what the seat may know."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import msgspec

from basics.text import Text, t
from companion.engine.actions import Action, as_json, tag
from companion.engine.forms import Choice, Field, Form, numbers, seats
from companion.games.farms_race.guide.prompts import side_in_words, tell
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat, dealing, fields
from companion.games.farms_race.rules.hands import in_order
from companion.games.farms_race.rules.moves import check_in_order
from companion.games.farms_race.rules.mutations import MUTATIONS, mutation_of
from companion.games.farms_race.rules.pieces import RESOURCES, SPECIES, THINGS, in_words
from companion.games.farms_race.rules.position import FACE_DOWN, Position, strength
from companion.games.farms_race.rules.spies import SPIES, hand_shown

_Taps = Iterator[tuple[Action, tuple[str, ...]]]


class Offers:
    def __init__(self, position: Position, seat: str | None) -> None:
        self.position, self.seat = position.as_seen_by(seat), seat
        self.task, self.who = position.task, position.task.who

    def forms(self) -> Iterator[Form]:
        for action, spots in self._taps():
            if self._legal(action):
                yield Form(tell(action), as_json(action), seats=(self.who,), spots=spots)
        yield from self._fight() if self.task.kind == "fight" else self._answers()
        if self.task.kind in ("turn", "retaliate"):
            yield from self._purchases()
        for player in self.position.players:
            if self.seat in (None, player):
                yield from self._spies(player)
        if self.position.turn.round and self.position.hands_followed:
            yield from self._dealings()

    def _legal(self, action: Action) -> bool:
        """Nothing is offered on a hand that is on another's phone."""
        own = all(name == self.seat for name in dealing.hands_used(self.position, action))
        return own and check_in_order(self.position, action) is None

    def _button(self, label: Text, action: Action, aside: bool = False) -> Iterator[Form]:
        if self._legal(action):
            yield Form(
                label, as_json(action), seats=(getattr(action, "player", self.who),), aside=aside
            )

    def _one_of(
        self, label: Text, key: str, ways: Iterable[tuple[Action, Choice]], aside: bool = False
    ) -> Iterator[Form]:
        """Actions that differ in one key, as a row of the legal ones."""
        legal = [(action, choice) for action, choice in ways if self._legal(action)]
        if legal:
            action = legal[0][0]
            fixed = {k: value for k, value in as_json(action).items() if k != key}
            row = Field(key, t("Which"), tuple(choice for _, choice in legal))
            yield Form(label, fixed, (row,), (getattr(action, "player", self.who),), aside)

    def _own(self, label: Text, kind: type[Action], *rows: Field, aside: bool = False) -> Form:
        return Form(label, {"do": tag(kind), "player": self.who}, rows, (self.who,), aside)

    def _taps(self) -> _Taps:
        position, who, kind = self.position, self.who, self.task.kind
        for place in position.regions:
            hexagon = f"hex-{place}"
            if kind in ("settle", "place"):
                yield do.Settle(who, place), (hexagon,)
            elif kind == "save":
                yield do.Save(who, place), (hexagon,)
            elif kind == "free-nuke":
                yield do.Nuke(who, place), (hexagon,)
            elif kind in ("turn", "retaliate"):
                yield do.Nuke(who, place), ("nuke", hexagon)
                yield do.Play(who, "pocket-nuke", region=place), ("pocket-nuke", hexagon)
        for place in position.controlled(who) if kind in ("turn", "declare") else ():
            yield from self._herds(place)

    def _herds(self, place: str) -> _Taps:
        position, who, here = self.position, self.who, f"hex-{place}"
        healthy, injured = strength(tuple(h for h in position.regions[place].herds if not h.acted))
        groups = {
            (healthy, injured): "all",
            (min(healthy, 1), 0): "one",
            (0, min(injured, 1)): "injured",
        }
        groups.pop((0, 0), None)
        own = [p for p, owner in position.turn.owners.items() if owner == who]
        flying = own if mutation_of(position, who).flies else []
        for (n, hurt), name in groups.items():
            size = (name,) if len(groups) > 1 else ()
            if position.combat:
                yield do.March(who, place, position.combat.region, n, hurt), (here, *size)
                continue
            for there in position.map.neighbours(place):
                yield do.March(who, place, there, n, hurt), (here, f"hex-{there}", *size)
            yield from (
                (do.Fly(who, place, p, n, hurt), ("fly", here, f"hex-{p}", *size)) for p in flying
            )
        yield do.Heal(who, place), ("heal", here)
        if len(mutation_of(position, who).prices("barn")) == 1:
            yield do.Build(who, "barn", place), ("barn", here)
            yield do.Build(who, "armory", place), ("armory", here)

    def _answers(self) -> Iterator[Form]:
        position, who = self.position, self.who
        match self.task.kind:
            case "map":
                for n, layout in enumerate(fields.maps_for(position)):
                    line = {"do": "map", "map": msgspec.to_builtins(layout)}
                    yield Form(t("The map"), line, seats=position.players, spots=(f"map-{n}",))
            case "terrain":
                row = Field("resource", t("Which"), fields.TERRAIN_CHOICES)
                yield Form(t("Terrain"), {"do": "terrain"}, (row,), position.players)
            case "choose":
                free = [
                    s for s in SPECIES if all(own.species != s for own in position.seats.values())
                ]
                rows = [
                    Field("species", t("Species"), tuple(Choice(s, SPECIES[s], s) for s in free))
                ]
                if left := [m for m in MUTATIONS if self._legal(do.Choose(who, free[0], m))]:
                    rows.append(Field("mutation", t("Mutation"), fields.mutations(left)))
                yield self._own(t("Who are you?"), do.Choose, *rows)
            case "take" | "luck" | "pick":
                kind = do.Pick if self.task.kind == "pick" else do.Take
                yield self._own(
                    t("Resource"), kind, Field("resource", t("Which"), fields.RESOURCE_CHOICES)
                )
            case "turn":
                yield from self._turn()
            case "declare":
                yield from self._button(t("Attack!"), do.Attack(who))
            case "flip":
                yield from self._one_of(
                    t("How many humans?"),
                    "humans",
                    ((do.Flip(c.value), c) for c in numbers((1, 2, 3))),
                )
            case "damage":
                for side in combat.ways_to_take(position):
                    yield from self._button(
                        t("Left: {side}", side=side_in_words(side)), do.Damage(who, *side)
                    )
            case "steal":
                victims = ((do.Steal(who, c.value), c) for c in seats(position.players))
                yield from self._one_of(t("Steal from"), "target", victims)
                yield from self._button(t("Insecure nukes first"), do.NukeFirst(who))
            case "seize":
                yield from self._seize()
            case "hand-over":
                yield from self._button(t("Yes"), do.HandOver(who, True))
                yield from self._button(t("No"), do.HandOver(who, False))
        yield from self._button(t("Pass"), do.Pass(who))

    def _turn(self) -> Iterator[Form]:
        position, who = self.position, self.who
        if not position.turn.rolled:
            lucky = mutation_of(position, who).sets_the_dice
            faces = fields.RESOURCE_CHOICES if lucky else fields.FACE_CHOICES
            yield self._own(
                t("The resource dice"), do.Roll, Field("dice", t("Both dice"), faces, 2)
            )
        yield from self._button(t("End the turn"), do.EndTurn(who))
        if position.hands_followed:
            yield from self._cards()
        if position.turn.attacked and self._legal(redo := do.RedoTurn(who)):
            sure = t(
                "Wipe out this turn of {name}? Its roll, and every trade, gift and corrected herd "
                "since it began, go too.",
                name=who,
            )
            yield Form(t("Play this first turn again"), as_json(redo), aside=True, confirm=sure)

    def _cards(self) -> Iterator[Form]:
        position, who = self.position, self.who
        yield from self._one_of(
            t("Discard"),
            "resource",
            ((do.Discard(who, c.value), c) for c in fields.RESOURCE_CHOICES),
        )
        rate = mutation_of(position, who).supply_rate
        for give, name in RESOURCES.items():
            label = t("Trade {n} {kind} with the supply", n=rate, kind=name)
            ways = ((do.Exchange(who, give, c.value), c) for c in fields.RESOURCE_CHOICES)
            yield from self._one_of(label, "get", ways, aside=True)
        yield from self._button(t("Trade a useless spy for another"), do.Redraw(who), aside=True)

    def _purchases(self) -> Iterator[Form]:
        position, who = self.position, self.who
        mutation, hand = mutation_of(position, who), position.seats[who].hand
        for thing, name in THINGS.items():
            label, wild = t("Build: {thing}", thing=name), mutation.any_cards(thing)
            on_map = thing in ("barn", "armory")
            if len(mutation.prices(thing)) == 1:
                yield from () if on_map else self._button(label, do.Build(who, thing), aside=True)
                continue
            some = (*hand.known, *[*RESOURCES][:1] * hand.unknown)[: wild or 0]
            prices = (
                [some]
                if wild
                else [price for price in mutation.prices(thing) if hand.may_hold(price)]
            )
            sites: list[str | None] = [*position.controlled(who)] if on_map else [None]
            sites = [p for p in sites if prices and self._legal(do.Build(who, thing, p, prices[0]))]
            if not sites:
                continue
            pay = Field(
                "pay",
                t("Pay with"),
                tuple(Choice(list(p), t("{parts}", parts=in_words(p))) for p in prices),
            )
            if wild:
                pay = Field(
                    "pay",
                    t("Pay with"),
                    tuple(c for c in fields.RESOURCE_CHOICES if hand.may_hold((c.value,))),
                    wild,
                )
            where = (
                (Field("region", t("Region"), fields.places(filter(None, sites))),)
                if on_map
                else ()
            )
            yield Form(
                label, {"do": "build", "player": who, "thing": thing}, (*where, pay), (who,), True
            )

    def _fight(self) -> Iterator[Form]:
        position, (attackers, defenders) = self.position, combat.sides(self.position)
        both = tuple(filter(None, (self.who, position.fight.defender)))
        own, theirs = numbers(range(attackers.dice + 1)), numbers(range(defenders.dice + 1))
        farmers = (Field("farmers", t("The attacker’s farmers"), own),) if defenders.humans else ()
        rows = (
            Field("guns", t("The attacker’s guns"), own),
            *farmers,
            Field("against", t("The defender’s guns"), theirs),
        )
        yield Form(t("The combat dice"), {"do": "combat-roll"}, rows, both)
        for player in both:
            places = combat.refuges(position, player)
            ways = sorted(set(combinations(places, attackers.dice if player == self.who else 1)))
            choices = ((do.Retreat(player, to), fields.retreat(to)) for to in ways[:24] if to)
            yield from self._one_of(t("{name} retreats to…", name=player), "to", choices)
            yield from self._button(
                t("{name} regenerates", name=player), do.Regenerate(player), aside=True
            )
        left = [Field("attackers", t("Attackers left: healthy, then injured"), own, 2)]
        if defenders.healthy or defenders.injured:
            left.append(Field("defenders", t("Defenders left: healthy, then injured"), theirs, 2))
        if defenders.humans:
            left.append(Field("humans", t("Humans left"), numbers(range(defenders.humans + 1))))
        yield Form(t("Or just say who is left"), {"do": "outcome"}, tuple(left), both, aside=True)

    def _seize(self) -> Iterator[Form]:
        """A hand that is shown is tapped card by card, each from the top of its resource's pile."""
        who, most = self.who, min(3, self.position.seats[self.task.other].hand.size)
        if not (shown := Counter(hand_shown(self.position, self.seat))):
            counts = ((do.Seize(who, c.value), c) for c in numbers(range(most + 1)))
            yield from self._one_of(t("How many"), "cards", counts)
            return
        for n in range(1, most + 1):
            for taken in product(shown, repeat=n):
                if self._legal(action := do.Seize(who, n, in_order(taken))):
                    cards = [f"card-{kind}-{taken[:i].count(kind)}" for i, kind in enumerate(taken)]
                    spots = (*cards, "enough") if n < most else (*cards,)
                    yield Form(tell(action), as_json(action), seats=(who,), spots=spots)
        yield from self._button(t("Take nothing"), do.Seize(who, 0), aside=True)

    def _spies(self, player: str) -> Iterator[Form]:
        position, own = self.position, self.position.seats[player]
        if not own.spies and not own.new_spies:
            return
        plain = [card for card, spy in SPIES.items() if not spy.needs]
        urgent = self.task.kind in ("hack", "last-spies") and player == self.who
        cards = ((do.Play(player, card), Choice(card, SPIES[card].title)) for card in plain)
        yield from self._one_of(
            t("{name} plays a spy", name=player), "card", cards, aside=not urgent
        )
        for card in (card for card, spy in SPIES.items() if spy.needs == "resource"):
            ways = ((do.Play(player, card, resource=c.value), c) for c in fields.RESOURCE_CHOICES)
            yield from self._one_of(SPIES[card].title, "resource", ways, aside=True)
        targets = ((do.Play(player, "blackmail", c.value), c) for c in seats(position.players))
        yield from self._one_of(SPIES["blackmail"].title, "target", targets, aside=True)

    def _dealings(self) -> Iterator[Form]:
        """Where the app holds the hands, each side of a trade gives from their own phone."""
        position, seat = self.position, self.seat
        everyone = seats(position.players)
        give = Field("give", t("Gives"), fields.bundles())
        get = Field("get", t("And gets"), (Choice([], t("nothing")), *fields.bundles()))
        to = Field("target", t("To"), tuple(choice for choice in everyone if choice.value != seat))
        on_phones = position.options.hands == "app"
        if seat is None:
            anyones = Field("player", t("From"), everyone), to, give, get
            if not on_phones:
                yield Form(t("Anyone’s trade, gift or bribe"), {"do": "trade"}, anyones, aside=True)
            return
        hand = position.seats[seat].hand
        if held := tuple(choice for choice in give.choices if hand.may_hold(choice.value)):
            give = Field("give", t("Gives"), held)
            rows = (to, give) if on_phones else (to, give, get)
            label = t("A trade, gift or bribe")
            yield Form(label, {"do": "trade", "player": seat}, rows, (seat,), aside=True)
        if on_phones and self.task.kind == "turn":
            spare = ((do.SetHand(seat, -1, c.value), c) for c in fields.RESOURCE_CHOICES)
            yield from self._one_of(t("Put back a card that is not mine"), "resource", spare, True)
        own = [p for p in position.controlled(seat) if position.regions[p].humans == FACE_DOWN]
        if own and mutation_of(position, seat).befriends_humans:
            rows = (
                Field("region", t("Region"), fields.places(own)),
                Field("humans", t("Humans"), numbers((1, 2, 3))),
            )
            yield Form(
                t("Note what you peeked at"), {"do": "peek", "player": seat}, rows, (seat,), True
            )
