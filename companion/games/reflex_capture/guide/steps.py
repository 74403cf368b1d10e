"""The capture game from round to round."""

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text, t, tn
from basics.typed import convert
from companion.engine.actions import Depth
from companion.engine.forms import Form, Prompt
from companion.engine.game import Guide
from companion.engine.leaving import first_playing
from companion.games.reflex_capture.guide import prompts
from companion.games.reflex_capture.rules.actions import Card, Pips
from companion.games.reflex_capture.rules.position import Position


class _Dice(Struct):
    white: Pips
    black: Pips


class _Match(Struct):
    card: _Dice
    roll: _Dice


class CaptureGuide(Guide[Position]):
    """One step a round, since hands are busy. Step 0 is the round that is under way."""

    def step_at(self, position: Position) -> int:
        return 0

    def reached(self, position: Position, depth: Depth, step: int) -> Position:
        if step == 0:
            return replace(position, guided=True)
        return replace(position, farmer=position.next_farmer, held={}, steps=step, guided=True)

    def ended(self, position: Position, step: int) -> bool:
        return position.only_the_count_is_left

    def prompt(self, position: Position, step: int) -> Prompt:
        farmer, left = first_playing(position, position.farmer), position.cards_to_go
        if self.ended(position, step):
            text = t("Everyone: pay any penalty, then count your cards.")
            hint = t("Level? Shuffle the claimed cards and play on until one of you is ahead.")
            if position.main_scores is not None:
                hint = t("{names}: play on until one of you is ahead.", names=position.racers)
            return Prompt(t("End of the game"), position.playing, text, hint)
        hint = t("Grab any animal whose card matches a die. A wrong one costs an earlier card.")
        if step == 0 and position.round == 1:
            hint = t("{set_up} {rule}", set_up=prompts.SET_UP, rule=hint)
        phase = tn("{n} card to go", "{n} cards to go", left) if left else t("Last card")
        if step == 0 and position.phase != "draw":
            hint = t("Carry on from where you are. {next}", next=prompts.whose_move(position))
        return Prompt(phase, (farmer,), t("{name}: draw a card, then roll.", name=farmer), hint)

    def helpers(self, position: Position) -> tuple[Form, ...]:
        fields = tuple(
            replace(field, label=t("{where}: {die}", where=where, die=field.label))
            for prefix, where in (("card.", t("On the card")), ("roll.", t("Rolled")))
            for field in prompts.dice_fields(prefix)
        )
        return (Form(t("Is this card activated?"), {}, fields),)

    def work_out(self, position: Position, asked: dict[str, object]) -> Text:
        pair = convert(asked, _Match)
        card = Card("", pair.card.white, pair.card.black)
        if card.activated_by(pair.roll.white, pair.roll.black):
            return t("Yes: whoever captured its animal wins this card.")
        return t("No: white must match white, or black must match black.")
