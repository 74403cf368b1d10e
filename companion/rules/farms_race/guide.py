"""Farms Race from phase to phase, with each thing that people forget raised when it applies."""

from typing import Annotated

from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert
from companion.rules.farms_race import fields, prompts
from companion.rules.farms_race.actions import Count
from companion.rules.farms_race.box import STAND_IN_DIE
from companion.rules.farms_race.economy import produced
from companion.rules.farms_race.hands import Hand
from companion.rules.farms_race.mutations import mutation_of
from companion.rules.farms_race.pieces import (
    RESOURCES,
    ROUNDS,
    THINGS,
    TO_WIN,
    Face,
    Resource,
    in_words,
)
from companion.rules.farms_race.position import FACE_DOWN, Position
from companion.rules.farms_race.sums import Side, hits, odds, survivors
from companion.rules.forms import Choice, Field, Form, Prompt, numbers, seats
from companion.rules.game import Guide
from companion.rules.players import named

_PHASES = ("preparation", "actions", "resources", "discard")
_CONQUEST = t(
    "On conquering a player’s region: take a VP token unless it was in turmoil, and put turmoil "
    "there."
)


class _Asked(Struct, forbid_unknown_fields=True):
    ask: str
    player: str = ""
    dice: tuple[Face, Face] = ("?", "?")
    chosen: Resource = "wheat"
    cards: dict[Resource, Count] = {}
    attackers: tuple[Count, Count] = (0, 0)
    defenders: tuple[Count, Count] = (0, 0)
    humans: Annotated[int, Meta(ge=-1, le=3)] = 0
    armories: tuple[Count, Count] = (0, 0)
    guns: tuple[Count, ...] = ()
    farmers: tuple[Count, ...] = ()
    against: tuple[Count, ...] = ()


class FarmsGuide(Guide[Position]):
    """Step 0 is the set-up, and each turn has four."""

    def step_at(self, position: Position) -> int:
        turn, players = position.turn, position.players
        turns = (turn.round - 1) * len(players) + players.index(turn.player)
        return turn.round and 1 + turns * len(_PHASES) + (3 if turn.rolled else turn.begun)

    def prompt(self, position: Position, step: int) -> Prompt:
        players, two = position.players, len(position.players) == 2
        if step == 0:
            hint = t(
                "Each takes a mutation and a start, with a Barn and two herds. The third player "
                "takes one resource, the fourth two."
            )
            if two:
                hint = t(
                    "Each takes one of three mutations, and a start with a Barn and two herds. "
                    "The second player rolls two resources."
                )
            return Prompt(
                t("Set-up"), players, t("Everyone: lay out the map and its humans."), hint
            )
        turns, index = divmod(step - 1, len(_PHASES))
        number, who = turns // len(players) + 1, players[turns % len(players)]
        phase, text, hints = _phase(_PHASES[index], who, two)
        for player in players if _PHASES[index] == "resources" else (who,):
            if _PHASES[index] in (own := mutation_of(position, player)).phases:
                hints.append(
                    t(
                        "{name} is {mutation}: {text}",
                        name=player,
                        mutation=own.title,
                        text=own.text,
                    )
                )
        if (number, index) == (1, 1) and not mutation_of(position, who).risks_little:
            hints.append(prompts.FIRST_TURN_MISTAKE)
        if two and (who, index) == (players[-1], 3):
            hints.append(
                t(
                    "Take a token off the timer: {a} rounds in scenarios 1 and 2, {b} in scenario "
                    "3.",
                    a=ROUNDS[1],
                    b=ROUNDS[3],
                )
            )
        if reached := tuple(p for p in players if position.points(p) >= TO_WIN and not two):
            return Prompt(
                t("End of the game"), reached, t("{names}: that is 10 VP! Count up.", names=reached)
            )
        hint = hints[0]
        for more in hints[1:]:
            hint = t("{first}\n{second}", first=hint, second=more)
        return Prompt(t("Round {n}: {phase}", n=number, phase=phase), (who,), text, hint)

    def helpers(self, position: Position) -> tuple[Form, ...]:
        few, many = numbers(range(6)), numbers(range(13))
        who = Field("player", t("Player"), seats(position.players))
        each = tuple(Field(f"cards.{kind}", name, few) for kind, name in RESOURCES.items())
        dice = Field("dice", t("Both dice"), fields.FACE_CHOICES, 2)
        chosen = Field("chosen", t("Chosen for any ?"), fields.RESOURCE_CHOICES)
        hand = tuple(
            Field(f"cards.{kind}", name, numbers(range(8))) for kind, name in RESOURCES.items()
        )
        humans = Field("humans", t("Humans"), (Choice(FACE_DOWN, "?"), *numbers(range(4))))
        sides = (
            Field("attackers", t("Attackers: healthy, then injured"), many, 2),
            Field("defenders", t("Defenders: healthy, then injured"), many, 2),
            Field(
                "armories", t("Armories: the attacker’s, then the defender’s"), numbers(range(3)), 2
            ),
        )

        def rolled(label: Text, handfuls: int) -> Form:
            names = {
                "guns": t("The attacker’s guns"),
                "farmers": t("The attacker’s farmers"),
                "against": t("The defender’s guns"),
            }
            rows = (Field(key, name, numbers(range(9)), handfuls) for key, name in names.items())
            return Form(
                label,
                {"ask": "combat"},
                (*sides, Field("humans", t("Humans"), numbers(range(4))), *rows),
            )

        return (
            Form(
                t("What do I collect? Count your regions."), {"ask": "roll"}, (dice, chosen, *each)
            ),
            Form(t("What can my hand buy?"), {"ask": "buy"}, (who, *hand)),
            Form(t("What are the odds?"), {"ask": "odds"}, (*sides, humans)),
            rolled(t("What does this combat roll do?"), 1),
            rolled(t("The same, in two handfuls of dice"), 2),
        )

    def work_out(self, position: Position, asked: dict[str, object]) -> Text:
        given = convert(asked, _Asked)
        cards = tuple(kind for kind, n in given.cards.items() for _ in range(n))
        attackers, defenders = Side(*given.attackers), Side(*given.defenders, given.humans)
        if given.ask == "roll":
            gain = tuple(
                kind
                for kind in produced(given.dice, given.chosen)
                for _ in range(cards.count(kind))
            )
            return t("You collect {cards}.", cards=in_words(gain) or t("nothing"))
        if given.ask == "buy":
            own, hand = mutation_of(position, named(given.player, position.players)), Hand(cards)
            things = tuple(
                name
                for thing, name in THINGS.items()
                if any(map(hand.may_hold, own.prices(thing)))
                or hand.size >= (own.any_cards(thing) or 999)
            )
            return t("Each of these is within reach: {things}.", things=things or t("nothing"))
        if max(sum(given.attackers), sum(given.defenders)) > 12 or (
            given.ask != "odds" and given.humans < 0
        ):
            raise BadInput(t("The box has too few pieces for that."))
        if given.ask == "odds":
            box, easy = position.options.box, position.options.easy == "on"
            return prompts.odds_in_words(
                odds(attackers, defenders, given.armories, box.die or STAND_IN_DIE, easy), box
            )
        return _combat(given, attackers, defenders, position)


def _combat(given: _Asked, attackers: Side, defenders: Side, position: Position) -> Text:
    taken, hit, dealt = hits(
        defenders, given.armories, sum(given.guns), sum(given.farmers), sum(given.against)
    )
    ours, theirs = survivors(attackers, taken)[0], survivors(hit, dealt)[0]
    damage = t(
        "The attacker takes {a} damage, and can keep: {ours}. The defender takes {b}, and can "
        "keep: {theirs}.",
        a=taken,
        b=dealt + defenders.humans - hit.humans,
        ours=prompts.side_in_words(ours),
        theirs=prompts.side_in_words(theirs),
    )
    after = t(
        "Attackers may retreat to where they came from. Then defending herds may retreat to one "
        "neighbouring region of their own, or else to an empty one."
    )
    if not ours.dice:
        after = t("The attack has failed, and this region cannot be attacked again this turn.")
    elif not theirs.dice:
        after = (
            _CONQUEST
            if len(position.players) > 2 and any(given.defenders)
            else t("The attackers move in.")
        )
    if position.options.easy == "on" and defenders.humans:
        after = t(
            "{what} {fix}",
            what=t(
                "In Easy Mode, three or more herds take one damage at most from a whole combat."
            ),
            fix=after,
        )
    return t("{what} {fix}", what=damage, fix=after)


def _phase(phase: str, name: str, two: bool) -> tuple[Text, Text, list[Text]]:
    conquest = t("Only the neutral species’ regions are worth VP tokens.") if two else _CONQUEST
    return {
        "preparation": (
            t("Preparation"),
            t("{name}: put a new herd at each of your buildings.", name=name),
            [t("Remove turmoil tokens from your regions, and from empty ones.")],
        ),
        "actions": (
            t("Actions"),
            t("{name}: each herd moves or heals. You may build.", name=name),
            [conquest],
        ),
        "resources": (
            t("Resources"),
            t("{name}: roll the resource dice.", name=name),
            [t("Everyone collects, for each die, a card from each matching region.")],
        ),
        "discard": (
            t("Discard"),
            t("{name}: build, trade or discard down to seven.", name=name),
            [t("The supply trades three of a kind for one.")],
        ),
    }[phase]
