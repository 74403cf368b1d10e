"""Ovni from phase to phase. The players' alien counts say whose turn it is and what it allows."""

from collections import Counter
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert
from companion.engine.actions import Depth
from companion.engine.forms import Field, Form, Prompt, Stretch, lines, numbers
from companion.engine.game import Guide
from companion.engine.players import named
from companion.games.ovni.guide import prompts
from companion.games.ovni.rules import fields, guided_order
from companion.games.ovni.rules.actions import Value
from companion.games.ovni.rules.contests import Stage, area_winner, strength, turn_order, undecided
from companion.games.ovni.rules.pieces import AREA_PLACES, COMMANDS, DUMMY, Alien, called
from companion.games.ovni.rules.position import Lighter, Position

_RECRUITMENT_STEPS = {"deal": 0, "command": 1, "show": 2, "recruit": 2, "energy": 3}
_BEFORE_TURNS = 4
_BY_COUNT: tuple[Alien, ...] = ("pilot", "abductor", "military")


class _Area(Struct):
    colours: Annotated[tuple[str, ...], Meta(min_length=AREA_PLACES, max_length=AREA_PLACES)]
    values: Annotated[tuple[Value, ...], Meta(min_length=AREA_PLACES, max_length=AREA_PLACES)]


class OvniGuide(Guide[Position]):
    """Step 0 is the set-up. A round is recruitment's four steps, a turn each, and the end."""

    def step_at(self, position: Position) -> int:
        now, count = position.round, len(position.players)
        if not now.number:
            return 0
        step = _RECRUITMENT_STEPS.get(position.phase, _BEFORE_TURNS * (now.stage == "actions"))
        if position.phase in ("act", "missions"):
            step += count - len(position.queue) * (position.phase == "act")
        return 1 + (now.number - 1) * (_BEFORE_TURNS + count + 1) + step

    def reached(self, position: Position, depth: Depth, step: int) -> Position:
        if depth != "guide" or step == 0:
            return replace(position, lighter=Lighter(depth))
        _, step, stage = _in_round(position, step)
        guided = position.lighter or guided_order.taken_over(position, stage)
        if guided.stage != stage:
            guided = guided_order.begun(position, stage)
        return replace(position, lighter=replace(guided, finished=max(0, step - _BEFORE_TURNS)))

    def ended(self, position: Position, step: int) -> bool:
        guided = position.lighter
        round_over = guided is not None and guided.finished == len(position.players)
        return round_over and not all(position.stock.values())

    def prompt(self, position: Position, step: int) -> Prompt:
        players = position.players
        if step == 0 or not position.lighter:
            text = t("Everyone: set up, then enter your starting aliens.")
            return Prompt(prompts.SET_UP, players, text)
        number, step, stage = _in_round(position, step)
        name = prompts.RECRUITMENT if stage == "recruitment" else prompts.ACTIONS
        phase = t("Round {n}: {phase}", n=number, phase=name)
        order = position.lighter.order
        if step < _BEFORE_TURNS:
            text, hint = _recruitment(position, order)[step]
            return Prompt(phase, order[:1] if step < 2 else players, text, hint)
        if step - _BEFORE_TURNS < len(players):
            who = order[step - _BEFORE_TURNS]
            text = t("{name}: activate your groups.", name=who)
            hint = t(
                "Two groups, or three with energy. Yours allow {allowed}, and launching.",
                allowed=_allowed(position, who),
            )
            return Prompt(phase, (who,), text, hint)
        if not all(position.stock.values()):
            text = t("Everyone: show your missions, and count up.")
            hint = t("The stock has run out of one kind of alien, so the game ends.")
        else:
            text = t("Everyone: refill the empty cities, and take back your energy cards.")
            hint = t("If the stock has run out of any kind of alien, the game is over.")
        return Prompt(t("End of the round"), players, text, hint)

    def stretch(self, position: Position, step: int) -> Stretch | None:
        """Recruitment, which the first round tells in two halves, and then everybody's actions."""
        if step == 0 or not position.lighter:
            return None
        number, within, stage = _in_round(position, step)
        prompt, order = self.prompt(position, step), position.lighter.order
        if stage == "actions":
            to_come = order[within - _BEFORE_TURNS :]
            return _actions(position, prompt.phase, to_come) if to_come else None
        (_, turns), (_, placing), (showing, winning), (_, energy) = _recruitment(position, order)
        if number == 1 and within == 0:
            hint = t("Then take turns to place a command token. {rule}", rule=placing)
            return Stretch(2, replace(prompt, hint=lines([hint, turns])), t("Next"))
        if number == 1 and within == 2:
            hint = lines([winning, t("No area? Use your energy card. {rule}", rule=energy)])
            return Stretch(2, replace(prompt, text=showing, hint=hint), t("Next: actions"))
        if within:
            return None
        text = t("{name} deals and starts: recruit your aliens.", name=order[0])
        hint = t("Tap each alien that you win. Whoever wins no area uses their energy card.")
        prompt = replace(prompt, text=text, hint=lines([turns, hint]))
        return Stretch(_BEFORE_TURNS, prompt, t("Next: actions"))

    def helpers(self, position: Position) -> tuple[Form, ...]:
        colours = Field(
            "colours", t("Whose tokens, in order"), fields.colours(position), AREA_PLACES
        )
        values = Field("values", t("Their numbers, in order"), numbers(COMMANDS), AREA_PLACES)
        return (Form(t("Who wins this area?"), {}, (colours, values)),)

    def work_out(self, position: Position, asked: dict[str, object]) -> Text:
        area = convert(asked, _Area)
        colours = [named(colour, (*position.held,)) for colour in area.colours]
        tokens = [*zip(colours, area.values, strict=True)]
        (colour, value), copies = Counter(tokens).most_common(1)[0]
        if copies > 1:
            raise BadInput(t("There is only one {n} of {name}.", n=value, name=called(colour)))
        if winner := area_winner(tokens):
            return t("The area goes to {name}.", name=called(winner))
        return t("All the commands cancel: nobody wins this area.")


def order_in_words(position: Position, stage: Stage) -> Text:
    """The order of the phase that is under way, or of the other as the counts stand."""
    if position.lighter and position.lighter.stage == stage:
        players, tie = position.lighter.order, guided_order.open_tie(position)
    else:
        players = turn_order(stage, position.own, position.planet_pairs)
        tie = undecided(position.own, position.planet_pairs)
    order = " → ".join(players)
    if not tie:
        return t("{order}", order=order)
    if stage == "recruitment":
        return t("{order} (of players who are level, the farthest planet goes first)", order=order)
    return t("{order} (of players who are level, the nearest planet goes first)", order=order)


def _in_round(position: Position, step: int) -> tuple[int, int, Stage]:
    """The round's number, the step within it from 0, and that step's phase."""
    before, step = divmod(step - 1, _BEFORE_TURNS + len(position.players) + 1)
    return before + 1, step, "recruitment" if step < _BEFORE_TURNS else "actions"


def _recruitment(position: Position, order: tuple[str, ...]) -> list[tuple[Text, Text]]:
    placing = t("Four to an area: face down, up, down, up. Never three of a colour in a row.")
    energy = t("Either an alien and a force field, or a third group this round.")
    winning = t(
        "Several wins still give three aliens. Each new pair of builders builds a UFO. "
        "A 6 is spent."
    )
    if DUMMY not in position.held:
        energy = t("{rule} Then whoever has the ability may raise their force field.", rule=energy)
    else:
        winning = t("{rule} The dummy takes the first card that it wins.", rule=winning)
        placing = t("{rule} Follow each of your first two with one of the dummy’s.", rule=placing)
        energy = t(
            "{rule} The dummy takes the first, chosen by {name}.", rule=energy, name=order[0]
        )
    return [
        (
            t(
                "{name}: draw a card for each of the areas {areas}.",
                name=order[0],
                areas=(*position.area_letters,),
            ),
            t("Turn order: {order}", order=order_in_words(position, "recruitment")),
        ),
        (t("{name} starts: take turns to place a command token.", name=order[0]), placing),
        (t("Everyone: turn the tokens over, and enter the aliens that you win."), winning),
        (t("Whoever won no area: use your energy card."), energy),
    ]


def _actions(position: Position, phase: Text, to_come: tuple[str, ...]) -> Stretch:
    hints = [t("{name}: {allowed}.", name=who, allowed=_allowed(position, who)) for who in to_come]
    if goes_on := all(position.stock.values()):
        hints.append(t("Then refill the empty cities, and take back your energy cards."))
    text = t("{name} starts: take turns to activate two groups.", name=to_come[0])
    button = t("Next round") if goes_on else t("Next")
    return Stretch(len(to_come) + 1, Prompt(phase, to_come[:1], text, lines(hints)), button)


def _allowed(position: Position, player: str) -> tuple[Text, ...]:
    held, abilities = position.held[player], position.abilities.get(player, ())
    return tuple(prompts.allowance(group, strength(group, held, abilities)) for group in _BY_COUNT)
