"""The spies. Each card says when it can be played, what it needs, and what it does."""

from collections import Counter

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.fouls import Foul
from companion.games.farms_race.rules import calls, nukes
from companion.games.farms_race.rules.actions import HandOver, Play, Redraw, Seize
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import (
    RESOURCES,
    SPY_CARDS,
    VP_SPIES,
    Resource,
    SpyName,
)
from companion.games.farms_race.rules.position import Position, Task, healed


class Spy:
    title: Text
    text: Text
    needs: str | None = None
    """The key that its action must give."""
    at_once = False
    """It may be played on the turn it was bought."""

    def timely(self, position: Position, player: str) -> bool:
        return position.on_turn(player)

    def check(self, position: Position, move: Play) -> Foul | None:
        return None

    def robs(self, position: Position, player: str) -> dict[str, int]:
        """How many cards it takes at random, and from whom."""
        return {}

    def play(self, position: Position, move: Play) -> Position:
        for victim, n in self.robs(position, move.player).items():
            position = position.stolen(move.player, victim, n, (move.taken or {}).get(victim))
        return position


class Blackmail(Spy):
    title = t("Blackmail")
    text = t(
        "Look at the hand of a player with more VP in sight than you, and take up to three cards."
    )
    needs = "target"

    def check(self, position: Position, move: Play) -> Foul | None:
        if move.target in _richer(position, move.player):
            return None
        what = t("Blackmail needs a player with more VP in sight.")
        return calls.foul(
            "not-richer", calls.SPIES, move.player, what, may_stand=move.target != move.player
        )

    def play(self, position: Position, move: Play) -> Position:
        return position.push(Task("seize", move.player, other=move.target or ""))


class DoubleAgent(Spy):
    title = t("Double Agent")
    text = t("Take two random cards from each player with more VP in sight than you.")

    def robs(self, position: Position, player: str) -> dict[str, int]:
        return {
            other: min(2, position.seats[other].hand.size) for other in _richer(position, player)
        }


class FieldHospital(Spy):
    title = t("Field Hospital")
    text = t(
        "Heal all your herds, except in a region that was nuked this turn. It brings none back to "
        "life."
    )

    def timely(self, position: Position, player: str) -> bool:
        task = position.task
        own_turn = task.who == player and task.kind in ("turn", "declare", "fight")
        defending = task.kind == "fight" and player == position.fight.defender
        unshared = any((due.kind, due.who) == ("damage", player) for due in position.tasks)
        return own_turn or defending or (player in position.just_hurt and not unshared)

    def play(self, position: Position, move: Play) -> Position:
        for place in set(position.controlled(move.player)) - position.turn.nuked:
            position = position.with_region(place, herds=healed(position.regions[place].herds))
        attacking = position.combat and move.player == position.turn.player
        if attacking and position.fight.region not in position.turn.nuked:
            return position.with_combat(herds=healed(position.fight.herds))
        return position


class Hacking(Spy):
    title = t("Hacking")
    text = t(
        "Play it when you are nuked, by any kind of nuke, to take no damage. The nuke is still "
        "spent."
    )

    def timely(self, position: Position, player: str) -> bool:
        return (position.task.kind, position.task.who) == ("hack", player)

    def play(self, position: Position, move: Play) -> Position:
        return position.pop().pop()  # this chance, and the blast


class PocketNuke(Spy):
    title = t("Pocket Nuke")
    text = t("A nuke that deals two damage in all, shared out by its victim. It earns no token.")
    needs = "region"

    def timely(self, position: Position, player: str) -> bool:
        return position.task.who == player and position.task.kind in ("turn", "retaliate")

    def check(self, position: Position, move: Play) -> Foul | None:
        return nukes.check_target(position, move.player, move.region or "")

    def play(self, position: Position, move: Play) -> Position:
        return nukes.launch(position, move.player, move.region or "", damage=2)


class Propaganda(Spy):
    title = t("Propaganda")
    text = t("Name a resource. Everyone who has it gives you one.")
    needs = "resource"

    def check(self, position: Position, move: Play) -> Foul | None:
        for giver, cards in self._answers(position, move).items():
            if cards not in ((), (move.resource,)) or not position.seats[giver].hand.may_hold(
                cards
            ):
                return calls.cannot_pay(giver, calls.SPIES)
        return None

    def play(self, position: Position, move: Play) -> Position:
        if answers := self._answers(position, move):
            for giver, cards in answers.items():
                position = position.paid(giver, cards).gained(move.player, cards)
            return position
        others = (player for player in position.players if player != move.player)
        return position.push(
            *(Task("hand-over", player, other=move.resource or "") for player in others)
        )

    def _answers(self, position: Position, move: Play) -> dict[str, tuple[Resource, ...]]:
        """The app answers at once for the hands that it holds, so nobody is asked about theirs."""
        return (move.taken or {}) if position.options.hands == "app" else {}


class Thievery(Spy):
    title = t("Thievery")
    text = t("Take three of one resource from the supply.")
    needs = "resource"

    def play(self, position: Position, move: Play) -> Position:
        return position.gained(move.player, (move.resource,) * 3 if move.resource else ())


class VictoryPoint(Spy):
    text = t("Worth one VP once you show it, which you may do at any time. It does nothing else.")
    at_once = True

    def __init__(self, title: Text) -> None:
        self.title = title

    def timely(self, position: Position, player: str) -> bool:
        return True

    def check(self, position: Position, move: Play) -> Foul | None:
        if sum(position.count(player, "vp_spies") for player in position.players) < len(VP_SPIES):
            return None
        what = t("All four VP spies have been counted already.")
        return calls.correct_first(move.player, what, t("Have the host correct the VP first."))

    def play(self, position: Position, move: Play) -> Position:
        return position.counted(move.player, "vp_spies")


SPIES: dict[SpyName, Spy] = {
    "blackmail": Blackmail(),
    "double-agent": DoubleAgent(),
    "field-hospital": FieldHospital(),
    "hacking": Hacking(),
    "pocket-nuke": PocketNuke(),
    "propaganda": Propaganda(),
    "thievery": Thievery(),
    "capitalism": VictoryPoint(t("Capitalism")),
    "carnivorous": VictoryPoint(t("Carnivorous")),
    "domestication": VictoryPoint(t("Domestication")),
    "plumbing": VictoryPoint(t("Plumbing")),
}


def check_play(position: Position, move: Play) -> Foul | None:
    who, spy, own = move.player, SPIES[move.card], position.seats[move.player]
    if not spy.timely(position, who) or (spy.needs and getattr(move, spy.needs) is None):
        return calls.not_now(who, calls.SPIES)
    if foul := _check_held(position, who, move.card):
        return foul
    for victim, n in spy.robs(position, who).items():
        taken = (move.taken or {}).get(victim)
        if taken and not (len(taken) == n and position.seats[victim].hand.may_hold(taken)):
            return calls.cannot_pay(victim, calls.SPIES)
    if foul := spy.check(position, move):
        return foul
    if not spy.at_once and not {move.card, None} & {*own.spies}:
        what = t("A spy cannot be played on the turn it was bought.")
        return calls.foul("new-spy", calls.SPIES, who, what, may_stand=True)
    return None


def play(position: Position, move: Play) -> Position:
    return SPIES[move.card].play(_discarded(position, move.player, move.card), move)


def check_deck(position: Position, who: str) -> Foul | None:
    if len(position.drawn) < SPY_CARDS:
        return None
    return calls.foul("no-spies", calls.SPIES, who, t("The spy deck has run out."))


def draw(position: Position, player: str, card: SpyName | None) -> Position:
    position = replace(position, drawn=(*position.drawn, card))
    return position.with_player(player, new_spies=(*position.seats[player].new_spies, card))


def deck_left(position: Position) -> list[SpyName]:
    """For a table whose spies the app deals."""
    return sorted((position.options.box.deck - Counter(filter(None, position.drawn))).elements())


def check_redraw(position: Position, move: Redraw) -> Foul | None:
    card = mutation_of(position, move.player).redraws
    if card is None:
        return calls.not_now(move.player, calls.MUTATIONS)
    return _check_held(position, move.player, card) or check_deck(position, move.player)


def redraw(position: Position, move: Redraw) -> Position:
    card = mutation_of(position, move.player).redraws
    return draw(
        _discarded(position, move.player, card) if card else position, move.player, move.drawn
    )


def hand_shown(position: Position, seat: str | None) -> tuple[Resource, ...]:
    """The cards that Blackmail lays open on this seat's phone, if the app holds them all."""
    task = position.task
    if (task.kind, task.who, position.options.hands) != ("seize", seat, "app"):
        return ()
    hand = position.seats[task.other].hand
    return () if hand.unknown else hand.known


def check_seize(position: Position, move: Seize) -> Foul | None:
    hand, taken = position.seats[position.task.other].hand, move.taken
    if move.cards <= hand.size and (
        taken is None or (len(taken) == move.cards and hand.may_hold(taken))
    ):
        return None
    return calls.cannot_pay(position.task.other, calls.SPIES)


def seize(position: Position, move: Seize) -> Position:
    return position.stolen(move.player, position.task.other, move.cards, move.taken).pop()


def demanded(position: Position) -> Resource:
    return next(kind for kind in RESOURCES if kind == position.task.other)


def obvious_hand_over(position: Position) -> Position | None:
    who, card = position.task.who, demanded(position)
    seen = position.seats[who].seen
    unsure = card not in seen.known and seen.unknown
    return None if unsure else hand_over(position, HandOver(who, card in seen.known))


def check_hand_over(position: Position, move: HandOver) -> Foul | None:
    hand, card = position.seats[move.player].hand, demanded(position)
    if move.gives:
        return None if hand.may_hold((card,)) else calls.cannot_pay(move.player, calls.SPIES)
    what = t("{name} has that resource, and must give one.", name=move.player)
    return (
        calls.foul("propaganda", calls.SPIES, move.player, what, may_stand=True)
        if card in hand.known
        else None
    )


def hand_over(position: Position, move: HandOver) -> Position:
    cards = (demanded(position),) if move.gives else ()
    return position.paid(move.player, cards).gained(position.turn.player, cards).pop()


def _richer(position: Position, player: str) -> list[str]:
    return [other for other in position.players if position.points(other) > position.points(player)]


def _check_held(position: Position, who: str, card: SpyName) -> Foul | None:
    own, box = position.seats[who], position.options.box
    all_played = (card in VP_SPIES or box.spies_known) and position.played.count(card) >= box.deck[
        card
    ]
    if card in (*own.spies, *own.new_spies) or (
        None in (*own.spies, *own.new_spies) and not all_played
    ):
        return None
    return calls.foul("no-such-spy", calls.SPIES, who, t("{name} cannot have that spy.", name=who))


def _discarded(position: Position, player: str, card: SpyName) -> Position:
    """An unknown card that may be played at once is taken to be a new one: that accuses nobody."""
    own = position.seats[player]
    piles = {"spies": list(own.spies), "new_spies": list(own.new_spies)}
    order = [*piles.values()][:: -1 if SPIES[card].at_once else 1]
    pile, held = next((pile, c) for c in (card, None) for pile in order if c in pile)
    pile.remove(held)
    position = position.with_player(player, **{key: tuple(cards) for key, cards in piles.items()})
    return replace(position, played=(*position.played, card))
