"""Ovni's cards and commands, read from sightings that are made by hand."""

from msgspec.structs import replace

from companion.engine.actions import Overrule
from companion.games.ovni.camera.comparison import Comparison, Memory
from companion.games.ovni.camera.model import OvniCameraModel
from companion.games.ovni.camera.names import KINDS
from companion.games.ovni.rules.actions import Command, Deal
from companion.games.ovni.rules.pieces import PLANETS
from companion.games.ovni.rules.position import Token as Laid
from tests.companion.games.ovni.tables import FOUR, dealt, table
from vision.sighting import Sighting, Token

MODEL = OvniCameraModel()
PLANET_OF = dict(zip(FOUR, PLANETS, strict=True))


def with_new(match, *pieces):
    """The table as the record has it, and then with these pieces too, each a zone and a kind."""
    position, memory = match.position, Memory(PLANET_OF)
    slots = Comparison(position, memory, Sighting(0, 0, ())).expected.elements()
    known = [(slot.zone, slot.kind.replace("human", "human artist")) for slot in slots]
    tokens = [
        Token(n, kind, zone, 100 * n, 0, 30, sure=bool(kind) and not kind.startswith("human"))
        for n, (zone, kind) in enumerate((*known, *pieces))
    ]
    memory = MODEL.remember(position, memory, Sighting(0, 0, (*tokens[: len(known)],)))
    return position, memory, Sighting(1, 1, (*tokens,))


def test_a_card_is_read_by_its_three_aliens():
    (step,) = MODEL.propose(*with_new(table(), *[("area a", "alien pilot")] * 3))
    assert step.action == Deal(("pilot",) * 3) and step.evident


def test_a_card_with_one_alien_unread_is_a_question_and_nothing_is_built_on_it():
    steps = MODEL.propose(*with_new(table(), *[("area a", "alien pilot")] * 2, ("area a", "")))
    assert len(steps) == 4 and not any(step.evident for step in steps)
    assert all(step.nats <= 0 for step in steps)


def test_more_commands_than_can_be_put_in_order_are_left_to_be_tapped_in():
    backs = [(f"area {a}", f"back {PLANET_OF[c]}") for a, c in zip("abcd", FOUR, strict=True)]
    faces = [(zone, kind.replace("back", "command") + " 3") for zone, kind in backs]
    assert MODEL.propose(*with_new(dealt(table()), *backs, *faces[:2]))
    assert not MODEL.propose(*with_new(dealt(table()), *backs, *faces[:3]))


def test_a_missing_human_of_unknown_colour_gives_a_revision_no_kind_to_try():
    position, memory, seen = with_new(table())
    tokens = tuple(token for token in seen.tokens if token.zone != "city 1")
    *_, difference = MODEL.differences(position, memory, replace(seen, tokens=tokens))
    assert "human" in str(difference.what) and set(difference.missing) <= KINDS.keys()


def test_a_number_that_shows_twice_is_asked_about_even_if_only_one_other_is_left():
    match, down = dealt(table()), Laid("blue", False, None)
    red = {n: Laid("red", True, n) for n in range(2, 6)}
    areas = (down, red[2], down, red[3]), (down, red[4], down, red[5]), (down,), ()
    position = replace(match.position.in_round(areas=areas), queue=FOUR)
    again = "area c", f"command {PLANET_OF['red']} 3"
    steps = MODEL.propose(*with_new(replace(match, position=position), again))
    assert [step.action for step in steps] == [
        Command("red", "c", 6),
        Overrule(Command("red", "c", 3)),
    ]
    assert not any(step.evident for step in steps)


def test_a_doubtful_command_is_still_asked_about_after_it_has_lain_for_a_while():
    match = dealt(table())
    back = f"back {PLANET_OF[match.position.queue[0]]}"
    position, memory, seen = with_new(match, ("area a", back))
    seen = replace(seen, tokens=(*seen.tokens[:-1], replace(seen.tokens[-1], sure=False)))
    at_first = [step.action for step in MODEL.propose(position, memory, seen)]
    memory = MODEL.remember(position, memory, seen)
    later = MODEL.propose(position, memory, replace(seen, seconds=5))
    assert at_first and [step.action for step in later] == at_first
    assert not Comparison(position, memory, seen).strays
