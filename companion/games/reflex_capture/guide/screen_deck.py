"""What the capture game asks of a table whose screen deals and rolls."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.forms import Form, Prompt
from companion.games.reflex_capture.guide import prompts
from companion.games.reflex_capture.rules.position import Position

_NEXT_CARD = {"do": "deal", "until": "draw"}


def prompt(position: Position) -> Prompt:
    text = t("Everyone: get ready for the next card.")
    hint = t("The next card comes by itself, once hands are still.")
    if position.options.pace == "tap":
        hint = t("{name} asks for the next card when everyone is done.", name=position.next_farmer)
    if position.phase == "capture":
        text = prompts.whose_move(position)
    elif position.phase == "roll":
        text = t("Look at the cards. Here come the dice!")
    elif position.round == 1:
        text = t("Everyone: get ready for the first card.")
        hint = t("Join on your phone, or stand the six animals in a circle.")
    else:
        hint = t("The game waits for a tap to go on.")
    if position.main_scores is not None:
        hint = t("{names} are level: the first to get ahead wins.", names=position.racers)
    return replace(prompts.prompt(position), players=position.racers, text=text, hint=hint)


def forms(position: Position) -> tuple[Form, ...]:
    if position.phase != "capture":
        label = t("Roll the dice") if position.phase == "roll" else t("Deal")
        return (Form(label, _NEXT_CARD, seats=position.playing),)
    captures, drops = prompts.capture_forms(position)
    label = t("Next card") if position.deck else t("End the round")
    return (
        Form(label, _NEXT_CARD, seats=(position.next_farmer,)),
        *captures,
        Form(t("End the round, and take a break"), {"do": "deal", "until": "break"}, aside=True),
        *drops,
    )
