"""The options and actions of Farms Race. `dealing.public` says which of their keys are secret."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from companion.engine.actions import Action, Move
from companion.games.farms_race.rules.box import Box
from companion.games.farms_race.rules.maps import Map
from companion.games.farms_race.rules.pieces import (
    Building,
    Face,
    MutationName,
    Place,
    Resource,
    Species,
    SpyName,
    Thing,
)

Count: TypeAlias = Annotated[int, Meta(ge=0, le=15)]
Tokens: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Cards: TypeAlias = Annotated[tuple[Resource, ...], Meta(max_length=30)]
Switch: TypeAlias = Literal["off", "on"]
Humans: TypeAlias = Annotated[int, Meta(ge=1, le=3)]
Counter: TypeAlias = Literal["barns", "armories", "conquests", "nukes", "vp_spies"]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    hands: Literal["cards", "app"] = "cards"
    mutations: Switch = "on"
    easy: Switch = "off"
    open_trading: Switch = "off"
    stealing: Switch = "off"
    random_map: Switch = "off"
    box: Box = Box()


# Set-up


class UseMap(Action, frozen=True, tag="map"):
    map: Map


class Survey(UseMap, frozen=True, tag="survey"):
    """A map as a camera read it. Its terrains say only which tiles look alike."""


class NameTerrain(Action, frozen=True, tag="terrain"):
    resource: Resource


class LeaveHands(Action, frozen=True, tag="leave-hands"):
    """Real cards are left to the players from now on, since a camera cannot see them."""


class Choose(Move, frozen=True, tag="choose"):
    species: Species
    mutation: MutationName | None = None


class Settle(Move, frozen=True, tag="settle"):
    """The starting region, or a building that gets one of the last herds."""

    region: Place


class Squat(Settle, frozen=True, tag="squat"):
    """A starting region that the camera did not take for one. A correction."""


class Take(Move, frozen=True, tag="take"):
    """A starting resource, or the one that Lucky rolled."""

    resource: Resource


# Herds and combat


class March(Move, frozen=True, tag="move"):
    source: Place
    region: Place
    healthy: Count = 0
    injured: Count = 0


class Fly(March, frozen=True, tag="fly"):
    pass


class Regroup(March, frozen=True, tag="regroup"):
    """Herds that the record had in the wrong region, as after a change of mind. A correction."""


class Heal(Move, frozen=True, tag="heal"):
    region: Place


class Attack(Move, frozen=True, tag="attack"):
    """No more herds join."""


class Flip(Action, frozen=True, tag="flip"):
    humans: Humans


class CombatRoll(Action, frozen=True, tag="combat-roll"):
    guns: Count
    against: Count
    """The defender's guns."""
    farmers: Count = 0


class Outcome(Action, frozen=True, tag="outcome"):
    """Who is left after rounds that were not reported: healthy and injured herds, and humans."""

    attackers: tuple[Count, Count]
    defenders: tuple[Count, Count] = (0, 0)
    humans: Annotated[int, Meta(ge=0, le=3)] = 0


class Damage(Move, frozen=True, tag="damage"):
    """What is left once the damage is shared out."""

    healthy: Count = 0
    injured: Count = 0
    humans: Count = 0


class Retreat(Move, frozen=True, tag="retreat"):
    to: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=12)]
    """One region, or one for each attacking herd, the healthy first."""


class Save(Move, frozen=True, tag="save"):
    region: Place


class Regenerate(Move, frozen=True, tag="regenerate"):
    pass


class Peek(Move, frozen=True, tag="peek"):
    region: Place
    humans: Humans | None = None


# Building, nukes and spies


class Build(Move, frozen=True, tag="build"):
    thing: Thing
    region: Place | None = None
    pay: Cards | None = None
    drawn: SpyName | None = None


class Nuke(Move, frozen=True, tag="nuke"):
    region: Place


class Play(Move, frozen=True, tag="play"):
    card: SpyName
    target: str | None = None
    resource: Resource | None = None
    region: Place | None = None
    taken: dict[str, Cards] | None = None


class Redraw(Move, frozen=True, tag="redraw"):
    drawn: SpyName | None = None


class Seize(Move, frozen=True, tag="seize"):
    cards: Annotated[int, Meta(ge=0, le=3)]
    taken: Cards | None = None


class HandOver(Move, frozen=True, tag="hand-over"):
    gives: bool


class Pass(Move, frozen=True, tag="pass"):
    """Lets a chance go by."""


# Resources


class Roll(Move, frozen=True, tag="roll"):
    dice: tuple[Face, Face]


class Threw(Move, frozen=True, tag="threw"):
    """A roll that nobody read, where nothing that is followed depends on it."""


class Pick(Move, frozen=True, tag="pick"):
    resource: Resource


class NukeFirst(Move, frozen=True, tag="nuke-first"):
    pass


class Steal(Move, frozen=True, tag="steal"):
    target: str
    taken: Cards | None = None


class Exchange(Move, frozen=True, tag="exchange"):
    give: Resource
    get: Resource


class Trade(Move, frozen=True, tag="trade"):
    """With nothing to `get`, it is a gift or a bribe."""

    target: str
    give: Annotated[tuple[Resource, ...], Meta(min_length=1, max_length=30)]
    get: Cards = ()


class Discard(Move, frozen=True, tag="discard"):
    resource: Resource


class EndTurn(Move, frozen=True, tag="end-turn"):
    pass


class RedoTurn(Move, frozen=True, tag="redo-turn"):
    pass


# Counts and corrections


class Tally(Move, frozen=True, tag="count"):
    counter: Counter
    by: Annotated[int, Meta(ge=-10, le=10)]


class SetMutation(Move, frozen=True, tag="set-mutation"):
    mutation: MutationName | None = None


class SetNukiest(Action, frozen=True, tag="set-nukiest"):
    player: str | None = None


class SetScenario(Action, frozen=True, tag="set-scenario"):
    """For a guided table of two, which has no map to tell it."""

    scenario: Annotated[int, Meta(ge=1, le=3)]


class TimeUp(Action, frozen=True, tag="time-up"):
    pass


class SetHerds(Action, frozen=True, tag="set-herds"):
    region: Place
    player: str | None = None
    """None is the neutral species."""
    healthy: Count = 0
    injured: Count = 0


class SetRegion(Action, frozen=True, tag="set-region"):
    region: Place
    building: Literal["barn", "armory", "both", "none"] | None = None
    humans: Annotated[int, Meta(ge=-1, le=3)] | None = None
    turmoil: bool | None = None


class SeenRegion(Action, frozen=True, tag="seen-region"):
    """All that lies there, where the camera could not follow the moves."""

    region: Place
    player: str | None = None
    healthy: Count = 0
    injured: Count = 0
    building: Building | None = None
    humans: Annotated[int, Meta(ge=-1, le=3)] = 0
    turmoil: bool = False


class SeenTokens(Move, frozen=True, tag="seen-tokens"):
    conquests: Tokens = 0
    unspent: Tokens = 0
    spent: Tokens = 0


class SetNukes(Move, frozen=True, tag="set-nukes"):
    unspent: Tokens
    spent: Tokens


class SetTerrain(Action, frozen=True, tag="set-terrain"):
    region: Place
    terrain: Resource


class SetHand(Move, frozen=True, tag="set-hand"):
    by: Annotated[int, Meta(ge=-1, le=1)]
    resource: Resource | None = None


class SetSpies(Move, frozen=True, tag="set-spies"):
    """One more from the deck, or the newest goes back to it."""

    by: Annotated[int, Meta(ge=-1, le=1)]
    drawn: SpyName | None = None


class Unplay(Move, frozen=True, tag="unplay"):
    """A spy that was recorded as played is in this player's hand."""

    card: SpyName


class UseBox(Action, frozen=True, tag="box"):
    box: Box
