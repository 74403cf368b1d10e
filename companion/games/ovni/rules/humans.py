"""Which colour a human may be, where nobody has said. The cities start with two of each."""

from companion.games.ovni.rules.pieces import HUMANS, HUMANS_IN_BOX, Human
from companion.games.ovni.rules.position import Citizen, Origin, Position

AT_THE_START: dict[Origin, int] = {"city": 2, "track": 1}  # of each colour


def abducted(position: Position, kind: Citizen) -> int:
    return sum(held.count(f"humans.{kind}") for held in position.held.values())


def human_in(position: Position, city: int) -> Citizen:
    """If corrections have handed out all three of its colour, it must be of another."""
    kind = position.humans[city]
    return kind if abducted(position, kind) < HUMANS_IN_BOX else "unknown"


def unaccounted(position: Position, kind: Human) -> int:
    """How many of this colour may be among the humans that nobody has named."""
    named = [*position.humans.values(), *position.track].count(kind)
    return HUMANS_IN_BOX - named - abducted(position, kind)


def fits_its_origin(position: Position, city: int, kind: Human) -> bool:
    """Whether the unnamed human in the city may be of that colour, given where it started."""
    origin = position.origins.get(city)
    if origin is None:
        return True
    named = [position.humans[other] for other, x in position.origins.items() if x == origin]
    named += position.track if origin == "track" else ()
    taken = [x for colour, x in position.taken if colour == kind]
    # A correction does not say where its human started, so only what is certain is counted.
    gone = min(taken.count(origin), abducted(position, kind) - len(taken) + taken.count(origin))
    if len(position.track) == len(HUMANS):  # no refill yet
        gone = abducted(position, kind)
    return named.count(kind) + max(0, gone) < AT_THE_START[origin]
