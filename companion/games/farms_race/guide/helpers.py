"""The guide's helpers: the referee's own sums, for a table that types in what they need."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert
from companion.engine.forms import Choice, Field, Form, numbers, seats
from companion.engine.players import named
from companion.games.farms_race.guide import prompts
from companion.games.farms_race.rules import combat, fields
from companion.games.farms_race.rules.actions import Count
from companion.games.farms_race.rules.box import STAND_IN_DIE
from companion.games.farms_race.rules.economy import produced
from companion.games.farms_race.rules.hands import Hand
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.odds import odds
from companion.games.farms_race.rules.pieces import (
    BUILDINGS,
    HERDS,
    REGIONS_OF_A_TYPE,
    RESOURCES,
    THINGS,
    Face,
    Resource,
    in_words,
)
from companion.games.farms_race.rules.position import FACE_DOWN, Position
from companion.games.farms_race.rules.sums import Side, easy_limit, hits, survivors

CONQUEST = t(
    "On conquering a player’s region: take a VP token unless it was in turmoil, and put turmoil "
    "there."
)
SCENARIO_CONQUEST = t("Only the neutral species’ regions are worth VP tokens.")

_COMBAT_DICE = 8  # in the box, so that more are thrown in two handfuls
_TOO_MANY = t("The box has too few pieces for that.")

_Handfuls = Annotated[tuple[Count, ...], Meta(max_length=2)]


class _Asked(Struct, forbid_unknown_fields=True):
    ask: Literal["roll", "buy", "odds", "combat"]
    player: str = ""
    dice: tuple[Face, Face] = ("?", "?")
    chosen: Resource = "wheat"
    cards: dict[Resource, Count] = {}
    attackers: tuple[Count, Count] = (0, 0)
    defenders: tuple[Count, Count] = (0, 0)
    humans: Annotated[int, Meta(ge=-1, le=3)] = 0
    armories: tuple[Count, Count] = (0, 0)
    guns: _Handfuls = ()
    farmers: _Handfuls = ()
    against: _Handfuls = ()
    limit_reached: bool = False
    """Easy Mode's one damage was taken in an earlier roll of this combat."""


def forms(position: Position) -> tuple[Form, ...]:
    def per_resource(most: int) -> tuple[Field, ...]:
        some = numbers(range(most + 1))
        return tuple(Field(f"cards.{kind}", name, some) for kind, name in RESOURCES.items())

    who = Field("player", t("Player"), seats(position.players))
    dice = Field("dice", t("Both dice"), fields.FACE_CHOICES, 2)
    chosen = Field("chosen", t("Chosen for any ?"), fields.RESOURCE_CHOICES)
    herds, humans = numbers(range(HERDS + 1)), numbers(range(4))
    sides = (
        Field("attackers", t("Attackers: healthy, then injured"), herds, 2),
        Field("defenders", t("Defenders: healthy, then injured"), herds, 2),
        Field("armories", t("Armories: the attacker’s, then the defender’s"), numbers(range(3)), 2),
    )

    def rolled(label: Text, handfuls: int) -> Form:
        names = {
            "guns": t("The attacker’s guns"),
            "farmers": t("The attacker’s farmers"),
            "against": t("The defender’s guns"),
        }
        shown = numbers(range(_COMBAT_DICE + 1))
        rows = [Field(key, name, shown, handfuls) for key, name in names.items()]
        if position.options.easy == "on":
            asked = t("Easy Mode: have the attackers already taken their one damage?")
            rows.insert(0, fields.yes_or_no("limit_reached", asked))
        return Form(label, {"ask": "combat"}, (*sides, Field("humans", t("Humans"), humans), *rows))

    return (
        Form(
            t("What do I collect? Count your regions."),
            {"ask": "roll"},
            (dice, chosen, *per_resource(REGIONS_OF_A_TYPE)),
        ),
        Form(t("What can my hand buy?"), {"ask": "buy"}, (who, *per_resource(7))),
        Form(
            t("What are the odds?"),
            {"ask": "odds"},
            (*sides, Field("humans", t("Humans"), (Choice(FACE_DOWN, "?"), *humans))),
        ),
        rolled(t("What does this combat roll do?"), 1),
        rolled(t("The same, in two handfuls of dice"), 2),
    )


def work_out(position: Position, asked: dict[str, object]) -> Text:
    given = convert(asked, _Asked)
    cards = tuple(kind for kind, n in given.cards.items() for _ in range(n))
    if given.ask == "roll":
        yields = produced(given.dice, given.chosen)
        gain = tuple(kind for kind in yields for _ in range(cards.count(kind)))
        return t("You collect {cards}.", cards=in_words(gain) or t("nothing"))
    if given.ask == "buy":
        own = mutation_of(position, named(given.player, position.players))
        things = tuple(name for thing, name in THINGS.items() if own.affords(Hand(cards), thing))
        return t("Each of these is within reach: {things}.", things=things or t("nothing"))
    attackers, defenders = _sides(given)
    if given.ask == "odds":
        box, easy = position.options.box, position.options.easy == "on"
        chance = odds(attackers, defenders, given.armories, box.die or STAND_IN_DIE, easy)
        return prompts.odds_in_words(chance, box)
    return _combat(given, attackers, defenders, position)


def _sides(given: _Asked) -> tuple[Side, Side]:
    herds = sum(given.attackers), sum(given.defenders)
    if max(herds) > HERDS or max(given.armories) > BUILDINGS["armory"]:
        raise BadInput(_TOO_MANY)
    if not herds[0] or not (herds[1] or given.humans):
        raise BadInput(t("A combat needs attackers, and herds or humans against them."))
    return Side(*given.attackers), Side(*given.defenders, given.humans)


def _combat(given: _Asked, attackers: Side, defenders: Side, position: Position) -> Text:
    guns, farmers, against = sum(given.guns), sum(given.farmers), sum(given.against)
    if defenders.humans == FACE_DOWN:
        raise BadInput(t("Flip the humans first."))
    if guns + farmers > attackers.dice or against > defenders.dice:
        raise BadInput(combat.dice_due(attackers, defenders))
    taken, hit, dealt = hits(defenders, given.armories, guns, farmers, against)
    limit = 0 if given.limit_reached else easy_limit(attackers, defenders)
    eased = position.options.easy == "on" and limit is not None and taken > limit
    taken = (limit or 0) if eased else taken
    ours, theirs = survivors(attackers, taken)[0], survivors(hit, dealt)[0]
    damage = t(
        "The attacker takes {a} damage, and can keep: {ours}. The defender takes {b}, and can "
        "keep: {theirs}.",
        a=taken,
        b=dealt + defenders.humans - hit.humans,
        ours=prompts.side_in_words(ours),
        theirs=prompts.side_in_words(theirs),
    )
    if eased:
        damage = t("{what} {fix}", what=damage, fix=combat.EASY_MODE)
    return t("{what} {fix}", what=damage, fix=_next(position, defenders, ours, theirs))


def _next(position: Position, defenders: Side, ours: Side, theirs: Side) -> Text:
    if not ours.dice:
        return t("The attack has failed, and this region cannot be attacked again this turn.")
    if theirs.dice:
        return t(
            "Attackers may retreat to where they came from. Then defending herds may retreat to "
            "one neighbouring region of their own, or else to an empty one."
        )
    moved_in = t("The attackers move in.")
    if len(position.players) == 2:
        return t("{what} {fix}", what=moved_in, fix=SCENARIO_CONQUEST)
    return CONQUEST if defenders.healthy or defenders.injured else moved_in
