"""UFO Farmer from phase to phase."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert
from companion.engine.actions import Depth
from companion.engine.forms import Field, Form, Prompt, Stretch
from companion.engine.game import Guide
from companion.engine.leaving import next_playing
from companion.games.ufo_farmer.guide import prompts
from companion.games.ufo_farmer.rules.pieces import ANIMALS, REVEALED, WOLVES, Animal
from companion.games.ufo_farmer.rules.position import GUIDE_STEPS, Position

_STEP_OF = {"cover": 0, "capture": 1, "reveal": 2, "keep": 2, "over": 3}


class _Revealed(Struct):
    animals: Annotated[tuple[Animal, ...], Meta(min_length=REVEALED, max_length=REVEALED)]


class UfoGuide(Guide[Position]):
    def step_at(self, position: Position) -> int:
        return _STEP_OF[position.phase]

    def reached(self, position: Position, depth: Depth, step: int) -> Position:
        if step and step % GUIDE_STEPS == 0:
            position = replace(position, starter=next_playing(position, position.starter))
        return replace(position, guide_step=step)

    def prompt(self, position: Position, step: int) -> Prompt:
        phase, first, each = step % GUIDE_STEPS, position.order[0], position.ships_each
        if phase == 0:
            text = t("{name} starts: take turns to cover an animal.", name=first)
            hint = t("Go on until everyone has placed {n} ships.", n=each)
            if step == 0 and position.round == 1:
                hint = prompts.set_up_advice(position)
            return Prompt(prompts.PHASES["cover"], (first,), text, hint)
        if phase == 1:
            text = t("{name} starts: take turns to pull any ship towards you.", name=first)
            hint = t("No peeking! Go on until everyone has {n} ships.", n=each)
            return Prompt(prompts.PHASES["capture"], (first,), text, hint)
        if phase == 2:
            text = t("{name} starts: take turns to lift three ships.", name=first)
            hint = t("Three alike win two, three different win one. Wolves always escape.")
            if each > REVEALED:
                hint = t("{what} {fix}", what=prompts.THREE_OF_FOUR, fix=hint)
            return Prompt(prompts.PHASES["reveal"], (first,), text, hint)
        text = t("{name}: count the animals on the table, wolves too.", name=first)
        hint = t("Fewer than {n}? Then the game is over. If not, play on.", n=position.fleet)
        return Prompt(t("End of the round"), (first,), text, hint)

    def stretch(self, position: Position, step: int) -> Stretch | None:
        """After the first round, a whole round."""
        rounds, phase = divmod(step, GUIDE_STEPS)
        if phase or position.round + rounds == 1:
            return None
        first, heading = position.order[0], t("Round {n}", n=position.round + rounds)
        text = t("{name} starts: cover, pull, then lift.", name=first)
        hint = t(
            "If that leaves fewer than {n} animals, wolves too, the game is over.", n=position.fleet
        )
        return Stretch(GUIDE_STEPS, Prompt(heading, (first,), text, hint), t("Next round"))

    def helpers(self, position: Position) -> tuple[Form, ...]:
        field = Field("animals", t("Three animals"), prompts.animal_choices(ANIMALS), REVEALED)
        return (Form(t("What may I keep?"), {}, (field,)),)

    def work_out(self, position: Position, asked: dict[str, object]) -> Text:
        animals = convert(asked, _Revealed).animals
        if animals.count("wolf") > WOLVES:
            raise BadInput(t("There are only {n} wolves.", n=WOLVES))
        return prompts.prize_advice(animals)
