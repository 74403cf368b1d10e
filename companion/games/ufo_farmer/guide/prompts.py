"""What UFO Farmer asks of the table, and how it words each action."""

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.forms import Choice, Field, Form, Prompt, lines, numbers, seats
from companion.engine.leaving import Leave, tell_leave
from companion.games.ufo_farmer.rules.actions import (
    Capture,
    Cover,
    Keep,
    RestartRound,
    Reveal,
    SetBase,
    Settle,
)
from companion.games.ufo_farmer.rules.pieces import (
    ANIMALS,
    IN_PLAY,
    NAMES,
    PRIZES,
    REVEALED,
    WOLVES,
    Animal,
    in_words,
    prizes,
)
from companion.games.ufo_farmer.rules.position import Phase, Position

PHASES: dict[Phase, Text] = {
    "cover": t("Cover"),
    "capture": t("Capture"),
    "reveal": t("Reveal"),
    "keep": t("Reveal"),
    "over": t("Game over"),
}
THREE_OF_FOUR = t("Choose the three before you look. The fourth animal goes back.")


def prompt(position: Position) -> Prompt:
    phase, who = position.awaited
    hint = None
    if phase == "cover" and not position.ships:
        hint = t(
            "Take turns with {others} until all ships are down. Then take turns to pull them in.",
            others=tuple(player for player in position.order if player != who),
        )
        if position.round == 1:
            hint = lines([set_up_advice(position), hint])
    elif phase == "reveal" and position.ships_each > REVEALED:
        hint = THREE_OF_FOUR
    elif phase == "keep":
        hint = prize_advice(position.turns[who].revealed)
    return Prompt(PHASES[phase], (who,), whose_move(position), hint)


def whose_move(position: Position) -> Text:
    phase, who = position.awaited
    return {
        "cover": t("{name}: cover an animal with a ship.", name=who),
        "capture": t("{name}: pull a ship towards you. No peeking!", name=who),
        "reveal": t("{name}: lift three ships.", name=who),
        "keep": t("{name}: take your prize, if any, and put the rest back.", name=who),
        "over": t("The game is over."),
    }[phase]


def set_up_advice(position: Position) -> Text:
    return t(
        "Lay out {n} each of horses, sheep, rabbits and cows, and {wolves} wolves. "
        "Everyone takes {ships} ships and a base.",
        n=IN_PLAY[len(position.players)],
        wolves=WOLVES,
        ships=position.ships_each,
    )


def prize_advice(revealed: tuple[Animal, ...]) -> Text:
    first, *others = prizes(revealed)
    if others:
        choice = in_words(prize[0] for prize in (first, *others))
        return t("All different: keep one out of {animals}; the rest go back.", animals=choice)
    if first:
        return t("Three alike: keep two, and one goes back.")
    return t("A pair wins nothing: all three go back.")


def animal_choices(animals: tuple[Animal, ...]) -> tuple[Choice, ...]:
    return tuple(Choice(animal, NAMES[animal], animal) for animal in animals)


def forms(position: Position) -> tuple[Form, ...]:
    phase, who = position.awaited
    if phase == "keep":
        choices = tuple(
            Choice(list(prize), NAMES[prize[0]], prize[0]) if prize else Choice([], t("nothing"))
            for prize in prizes(position.turns[who].revealed)
        )
        field = Field("animals", t("Prize"), choices)
        return (Form(t("What does {name} keep?", name=who), _by(who, "keep"), (field,), (who,)),)
    if phase == "reveal":
        return (_reveal_form(position, who, {}),)
    # Real ships have no numbers, so a tap cannot say which one moved.
    if phase == "cover":
        label = t("One move: {name} covers an animal", name=who)
        which = {"ship": min(position.free_ships)}
    else:
        label = t("One move: {name} pulls a ship", name=who)
        which = {"ship": min(position.ships_on_table), "unsure": True}
    one_move = Form(label, _by(who, phase) | which, seats=(who,), aside=True)
    return _reveal_form(position, position.starter, {"unwatched": True}), one_move


def correction_forms(position: Position) -> tuple[Form, ...]:
    who = Field("player", t("Player"), seats(position.players))
    animal = Field("animal", t("Animal"), animal_choices(PRIZES))
    count = Field("count", t("How many"), numbers(range(IN_PLAY[len(position.players)] + 1)))
    starter = Field("player", t("Player"), seats(position.players, position.playing))
    return (
        Form(t("Correct a base"), {"do": "set-base"}, (who, animal, count)),
        Form(t("Start this round again, beginning with…"), {"do": "restart-round"}, (starter,)),
    )


def tell(action: Action) -> Text:
    match action:
        case Cover(player):
            return t("{name} covered an animal", name=player)
        case Capture(player):
            return t("{name} captured a ship", name=player)
        case Reveal(player, animals):
            return t("{name} revealed {animals}", name=player, animals=in_words(animals))
        case Keep(player, ()):
            return t("{name} kept nothing", name=player)
        case Keep(player, animals):
            return t("{name} kept {animals}", name=player, animals=in_words(animals))
        case Settle(won):
            kept = tuple(tell(Keep(player, prize)) for player, prize in won.items() if prize)
            return t("The round ended: {moves}", moves=kept) if kept else t("The round ended")
        case SetBase(player, animal, n):
            return t(
                "The base of {name} holds {n} × {animal}", name=player, n=n, animal=NAMES[animal]
            )
        case RestartRound(player):
            return t("The round began again with {name}", name=player)
        case Leave():
            return tell_leave(action)
    raise TypeError(action)


def _by(player: str, do: str) -> dict[str, object]:
    return {"do": do, "player": player}


def _reveal_form(position: Position, who: str, extra: dict[str, object]) -> Form:
    in_play = tuple(animal for animal in ANIMALS if position.table_at_start[animal])
    if extra:
        label = t("When all ships are captured: what does {name} find?", name=who)
    else:
        label = t("What does {name} find?", name=who)
    field = Field("animals", t("Three animals"), animal_choices(in_play), REVEALED)
    return Form(label, _by(who, "reveal") | extra, (field,), (who,))
