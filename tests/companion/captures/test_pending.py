"""Questions, claims, touches and swapped pads end only by being answered or made moot."""

import io
import random
from contextlib import closing, suppress
from functools import partial

import pytest

from basics.errors import BadInput
from basics.languages import translations
from companion.backups.backup import write_backup
from companion.play import pending
from companion.play.table import Fouled, Request
from companion.referee import Referee
from companion.storage import records
from tests.companion.captures.race import DOWNTIME, Race
from tests.companion.engine.forms import filled
from tests.support import END, capture, draw, roll

DEAD_HEAT = "PAD 1 UP 2000", "BUZZ 1 3000", "BUZZ 3 3000"
WHO_GETS_THE_PIG = "Dead heat! Who gets the pig?"
restarts = pytest.mark.parametrize("how", ["stop", "kill", "reboot"])


@pytest.fixture
def begun(tmp_path):
    races = []

    def begin(judge="grab-first"):
        races.append(Race(judge, folder=tmp_path / str(len(races))))
        return races[-1]

    yield begin
    for race in races:
        race.referee.close()


@pytest.fixture
def race(begun):
    race = begun()
    race.say("DICE 3 1 1000")
    return race


@restarts
def test_a_claim_outlasts_a_restart(begun, how):
    race = begun("buzz-first")
    race.say("DICE 3 1 9000000", "BUZZ 1 9500000")
    race.restart(how)
    race.say("BUZZ 2 10", "PAD 1 UP 20")
    assert race.held == {"pig": "red"}


@restarts
def test_a_touch_outlasts_a_restart_before_it_is_judged(race, how):
    race.touch("blue", "pig")
    race.restart(how)
    race.touch("red", "pig")
    race.wait(1)
    assert (race.held, race.question) == ({"pig": "blue"}, None)


def test_a_question_outlasts_a_restart_in_each_readers_language(race):
    race.say(*DEAD_HEAT)
    asked = race.table.questions
    race.restart("kill")
    assert race.table.questions == asked
    in_portuguese = race.table.questions[0].text.say(translations("pt_BR"))
    assert "porco" in in_portuguese and race.question == WHO_GETS_THE_PIG
    race.answer("green")
    assert race.held == {"pig": "green"}


def test_a_question_travels_in_a_backup(race):
    race.say(*DEAD_HEAT)
    write_backup(race.referee.journal, race.folder, backup := io.BytesIO())
    with closing(Referee(None)) as other:
        other.restore(backup)
        assert other.tables.get(race.table.id).questions == race.table.questions


@pytest.mark.parametrize("damage", [{"format": 2}, {"questions": [1]}, {"kept": {"judge": 3}}])
def test_a_pending_row_that_cannot_be_read_does_not_cost_the_game(race, damage):
    race.say(*DEAD_HEAT)
    row = race.referee.journal.pending(race.table.id)[pending.NAME]
    race.referee.journal.set_pending(race.table.id, pending.NAME, row | damage)
    race.restart("kill")
    race.say("PAD 2 UP 10", "BUZZ 2 20")
    assert race.held == {"cow": "blue"}


@pytest.mark.parametrize("ending", [END, draw("blue")])
def test_a_round_does_not_end_over_an_open_dead_heat(race, ending):
    race.say(*DEAD_HEAT, "HOLD 2 1600000")
    with pytest.raises(Fouled):
        race.tap(ending)
    assert (race.question, race.table.call) == (WHO_GETS_THE_PIG, None)
    race.answer("green")
    race.tap(ending)
    assert race.table.match.result.scores["green"] == 1


@pytest.mark.parametrize("other", [capture("blue", "cow"), {"do": "depth", "depth": "score"}])
def test_a_dead_heat_outlasts_the_undo_of_something_else(race, other):
    race.say(*DEAD_HEAT)
    race.tap(other)
    race.undo()
    assert race.question == WHO_GETS_THE_PIG


def test_undoing_an_answer_asks_again(race):
    race.say(*DEAD_HEAT)
    race.answer("red")
    race.undo()
    race.answer("green")
    assert (race.held, race.question) == ({"pig": "green"}, None)


def test_tapping_in_one_animal_of_a_scramble_leaves_the_other_asked_about(race):
    race.say("PAD 1 UP 2000", "PAD 2 UP 2100", "BUZZ 1 3000", "BUZZ 2 3100", then=1)
    race.tap(capture("red", "pig"))
    assert race.question == "Who has the cow?"


def test_after_nobody_a_phone_can_capture_the_animal(race):
    race.touch("red", "pig")
    race.touch("green", "pig")
    race.wait(1)
    race.answer("Nobody")
    race.touch("blue", "pig")
    race.wait(1)
    assert (race.held, race.headlines) == ({"pig": "blue"}, ["For the pig: blue was first"])


def test_after_nobody_the_level_claims_are_spent_and_a_buzzer_can_capture_the_animal(begun):
    race = begun("buzz-first")
    race.say("DICE 3 1 1000", "BUZZ 1 1500", "BUZZ 3 1500", "PAD 1 UP 2000")
    race.answer("Nobody")
    race.say("PAD 1 DOWN 3000", "BUZZ 3 4000", "PAD 1 UP 5000")
    assert (race.held, race.question) == ({"pig": "green"}, None)


def test_a_third_level_touch_that_comes_late_joins_the_dead_heat(race):
    moment = race.now
    race.touch("red", "pig")
    race.touch("green", "pig")
    race.wait(0.7)
    race.touch("blue", "pig", at=moment)
    race.wait(1)
    race.answer("blue")
    assert (race.held, race.question) == ({"pig": "blue"}, None)


@pytest.mark.parametrize("ended", [False, True])
def test_after_a_mistyped_roll_is_undone_the_same_touches_are_judged_again(begun, ended):
    race = begun()
    race.tap(roll(6, 6))
    race.touch("green", "pig")
    race.wait(0.1)
    race.touch("red", "pig")
    race.say("PAD 2 UP 2000", "BUZZ 2 3000", then=10)
    if ended:
        race.tap(draw("blue"))
    race.undo(3 + ended)
    race.restart("kill")
    race.tap(roll(3, 1))
    assert (race.held, race.question) == ({"pig": "green", "cow": "blue"}, None)


def test_a_corrected_roll_keeps_the_captures_and_the_question(race):
    race.say("PAD 2 UP 1500", "BUZZ 2 1600", *DEAD_HEAT)
    race.tap({"do": "set-roll", "white": 1, "black": 1})
    race.answer("red")
    race.tap(END)
    assert race.table.match.position.last.wrong == {"red": ("pig",), "blue": ("cow",)}


def test_undoing_the_draw_makes_its_race_moot(race):
    race.say("PAD 1 UP 2000", "BUZZ 1 3000")
    race.undo(3)
    race.tap(draw("red"))
    race.tap(roll(3, 1))
    assert race.held == {}


def test_a_touch_that_is_sent_again_counts_once(race):
    moment = race.now
    race.touch("red", "pig")
    race.wait(0.6)
    race.undo()
    race.touch("red", "pig", at=moment)
    race.wait(1)
    assert race.held == {}


def test_swapped_pads_outlast_a_restart_and_a_retry(race):
    for _ in range(2):
        race.referee.boards.swap(race.table, "pig", "cow", Request(id="once"))
        race.restart("kill")
    race.say("PAD 1 UP 2000", "BUZZ 1 3000")
    assert race.held == {"cow": "red"}


def random_step(race, rng, number, pads):
    """Something that the table does next, and whether it can be sent again."""
    match, request = race.table.match, Request(id=str(number))
    position, micros = match.position, round(race.now * 1e6)
    player, other = rng.sample(match.players, 2)
    pad, animal = rng.randint(1, 3), rng.choice(position.options.animals[:3])
    gap, moment = rng.choice([0, 0, 40_000]), race.now
    buzzes = [f"BUZZ {seat} {micros + n * gap}" for n, seat in enumerate(rng.sample("123", 2))]
    lines = buzzes[: rng.randint(0, 2)]
    if pads:
        lines.append(f"PAD {pad} {rng.choice(['UP', 'UP', 'DOWN'])} {micros + rng.choice([-9, 9])}")

    def touch(race):
        race.touch(player, animal, at=moment - gap / 1e6)
        race.touch(other, animal, at=moment)

    def swap(race):
        race.referee.boards.swap(race.table, "pig", "cow", request)

    steps = [
        (6, partial(Race.tap, line=filled(rng.choice(match.forms()), rng), request=request), True),
        (1.5, lambda race: race.table.undo(request), True),
        (0.3, swap, True),
        (1, lambda race: race.touch(position.farmer, at=moment), position.phase == "roll"),
        (1, lambda race: race.say(f"DICE 3 1 {micros}", then=0), False),
    ]
    if position.phase in ("roll", "capture"):
        steps += [(8, lambda race: race.say(*lines, then=0), False), (2, touch, True)]
    if race.table.questions:
        picks = [rng.randrange(len(row.answers)) for row in race.table.questions[0].rows]
        steps.append((8, lambda race: race.table.answer(picks, request), True))
    return rng.choices(steps, [weight for weight, _, _ in steps])[0][1:]


def take(race, step):
    """Whether the referee took it. A page does not send again what was refused."""
    with suppress(Fouled, BadInput):
        step(race)
        return True
    return False


def state(race):
    finish, lines = race.finish, [entry.action for entry in race.table.entries]
    return records.write(race.table.header, lines), race.table.questions, finish.claims


@pytest.mark.slow
@pytest.mark.parametrize("judge", ["grab-first", "buzz-first"])
@pytest.mark.parametrize(("seed", "pads"), [(1, True), (2, True), (3, False)])
def test_random_play_ends_the_same_with_a_restart_or_a_retry_at_every_step(
    begun, judge, seed, pads
):
    calm, troubled, rng = Race(judge), begun(judge), random.Random(seed)
    for number in range(70):
        step, repeatable = random_step(calm, rng, number, pads)
        trouble = rng.choice(["stop", "kill", "reboot", "retry"])
        for race in (calm, troubled):
            taken = take(race, step)
            if trouble == "kill":  # a board's line is stored with its verdict
                race.wait(0.6)
            if race is calm or trouble == "retry":
                race.now += DOWNTIME
            else:
                race.restart(trouble)
            race.wait(0)
            if race is troubled and taken and repeatable:
                take(race, step)
            race.wait(0.7)
        assert state(troubled) == state(calm), (number, trouble)
    assert calm.table.rev > 15, "the play was too idle to show anything"
    calm.referee.close()
