"""UFO Farmer's print kit, and how its pieces are laid out for teaching."""

from basics.text import t
from companion.engine import art
from companion.engine.kit import Kit, Lot, Spread
from companion.engine.shapes import WHITE, Drawing, Shape, oval, placed
from companion.games.ufo_farmer.rules.pieces import IN_PLAY, SHIPS, starting_animals


def contents() -> Kit:
    """Ships get no stickers, since even equal ones would tell them apart by how they lie."""
    animals = starting_animals(max(IN_PLAY))
    tokens = [(str(kind), art.token(kind, 30)) for kind in animals.elements()]
    return Kit(
        stickers=tuple(animals.items()),
        stand_ins=(*tokens, *[("ship", ship(42))] * SHIPS),
        assembly=t(
            "Glue the sheet to card and cut out the discs. Glue each ship to a jar lid or a deep "
            "bottle cap that hides an animal. Keep the ships alike."
        ),
    )


def teaching_plan() -> tuple[Spread, ...]:
    horse, sheep, rabbit, cow = (Lot(kind, 3) for kind in ("horse", "sheep", "rabbit", "cow"))
    return (Spread(((horse, sheep), (rabbit, cow), (Lot("wolf", 2), Lot("ship", 3, 1.4)))),)


def ship(width: float) -> Drawing:
    """Rings alone: not even the way that it is turned tells one ship from another."""
    rings = ((100, "#aeb6cc"), (84, "#3b3470"), (68, "#dfe4f2"), (44, "#5fe6d0"), (16, WHITE))
    return placed((Shape(oval(0, 0, size), fill, 1.5) for size, fill in rings), (0, 0), width / 100)
