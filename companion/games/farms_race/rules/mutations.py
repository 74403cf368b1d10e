"""The mutations. `Mutation` names the points at which one can differ; each overrides its own."""

from typing import Literal

from basics.text import t
from companion.games.farms_race.rules.hands import Hand
from companion.games.farms_race.rules.pieces import (
    COSTS,
    NEUTRAL,
    RESOURCES,
    Face,
    MutationName,
    Resource,
    SpyName,
    Thing,
)
from companion.games.farms_race.rules.position import FACE_DOWN, Herd, Position, Task

Price = tuple[Resource, ...]


class Mutation:
    title = t("Another mutation")
    text = t(
        "The referee does not know this card: the host lets its moves stand, or corrects the table."
    )
    phases: tuple[str, ...] = ()
    """Those of the guide's phases in which to remind its owner."""
    in_scenarios = True
    risks_little = False
    """Two herds are enough against humans on the first turn."""

    first_building: Literal["barn", "armory"] = "barn"
    supply_rate = 3
    befriends_humans = False
    flies = False
    sets_the_dice = False
    nuke_proof = False
    regenerates = False
    saves_the_fallen = False
    redraws: SpyName | None = None

    def start(self, position: Position, player: str, home: str) -> Position:
        return position

    def prices(self, thing: Thing) -> tuple[Price, ...]:
        return (COSTS[thing],)

    def any_cards(self, thing: Thing) -> int | None:
        """How many cards of any kind buy it, in place of its prices."""
        return None

    def affords(self, hand: Hand, thing: Thing) -> bool:
        wild = self.any_cards(thing)
        return hand.size >= wild if wild else any(map(hand.may_hold, self.prices(thing)))

    def harvests(self, position: Position, player: str) -> list[str]:
        return position.controlled(player)

    def after_roll(self, player: str, roller: str, dice: tuple[Face, Face]) -> tuple[Task, ...]:
        return ()


class Adorable(Mutation):
    title = t("Adorable")
    text = t(
        "Humans let you in without a fight, and defend with you: each rolls a die, and farmers hit "
        "them first. You may peek at yours, and retreat to humans."
    )
    phases = ("actions",)
    in_scenarios = False
    risks_little = befriends_humans = True

    def start(self, position: Position, player: str, home: str) -> Position:
        return position.with_region(home, humans=FACE_DOWN)


class BlueBlooded(Mutation):
    title = t("Blue-Blooded")
    text = t("You start with an Armory in place of the Barn, and with a third herd.")
    risks_little = True
    first_building = "armory"

    def start(self, position: Position, player: str, home: str) -> Position:
        return position.with_herds(home, player, (Herd(),))


class Deranged(Mutation):
    title = t("Deranged")
    text = t("Pay with any resources, but always with one card more than the usual cost.")
    phases = ("actions", "discard")

    def prices(self, thing: Thing) -> tuple[Price, ...]:
        return ()

    def any_cards(self, thing: Thing) -> int:
        return len(COSTS[thing]) + 1


class Flying(Mutation):
    title = t("Flying")
    text = t(
        "After your preparation, spread your herds over your regions as you like. They can still "
        "act."
    )
    phases = ("preparation",)
    in_scenarios = False
    flies = True


class HyperIntelligent(Mutation):
    title = t("Hyper-Intelligent")
    text = t("Four of one resource also buy anything, and the supply trades with you two for one.")
    phases = ("actions", "discard")
    supply_rate = 2

    def prices(self, thing: Thing) -> tuple[Price, ...]:
        return (COSTS[thing], *((kind,) * 4 for kind in RESOURCES))


class Insecure(Mutation):
    title = t("Insecure")
    text = t(
        "You start with a plutonium. On anyone’s doubles you must nuke a neighbouring region, for "
        "free."
    )
    phases = ("resources",)
    in_scenarios = False

    def start(self, position: Position, player: str, home: str) -> Position:
        return position.gained(player, ("plutonium",))

    def after_roll(self, player: str, roller: str, dice: tuple[Face, Face]) -> tuple[Task, ...]:
        return (Task("free-nuke", player),) if dice[0] == dice[1] else ()


class Lucky(Mutation):
    title = t("Lucky")
    text = t(
        "Choose your two resources instead of rolling. For each ? of others, you get a random "
        "resource."
    )
    phases = ("resources",)
    sets_the_dice = True

    def after_roll(self, player: str, roller: str, dice: tuple[Face, Face]) -> tuple[Task, ...]:
        return (Task("luck", player, n=dice.count("?")),) if "?" in dice else ()


class Radioactive(Mutation):
    title = t("Radioactive")
    text = t("No nuke harms you. You may trade Hacking for another spy.")
    in_scenarios = False
    nuke_proof = True
    redraws = "hacking"


class Regenerative(Mutation):
    title = t("Regenerative")
    text = t(
        "Once in each combat, at any moment, heal your herds. You may trade Field Hospital for "
        "another spy."
    )
    phases = ("actions",)
    regenerates = True
    redraws = "field-hospital"


class Parasitic(Mutation):
    title = t("Parasitic")
    text = t("Opponents’ regions next to yours produce for you too.")
    phases = ("resources",)
    in_scenarios = False

    def harvests(self, position: Position, player: str) -> list[str]:
        own = position.controlled(player)
        hosts = (
            p for p in position.bordering(own) if position.regions[p].owner not in (None, player)
        )
        return [*own, *hosts]


class Zombie(Mutation):
    title = t("Zombie")
    text = t(
        "A herd that would die in combat may retreat injured instead, while the others fight on."
    )
    phases = ("actions",)
    risks_little = saves_the_fallen = True


MUTATIONS: dict[MutationName, Mutation] = {
    "adorable": Adorable(),
    "blue-blooded": BlueBlooded(),
    "deranged": Deranged(),
    "flying": Flying(),
    "hyper-intelligent": HyperIntelligent(),
    "insecure": Insecure(),
    "lucky": Lucky(),
    "radioactive": Radioactive(),
    "regenerative": Regenerative(),
    "parasitic": Parasitic(),
    "zombie": Zombie(),
    "other": Mutation(),
}


def mutation_of(position: Position, owner: str | None) -> Mutation:
    if owner == NEUTRAL:
        return MUTATIONS["radioactive" if position.map.scenario == 3 else "adorable"]
    return MUTATIONS[(position.seats[owner].mutation if owner else None) or "other"]
