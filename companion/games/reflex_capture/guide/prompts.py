"""What the capture game asks of the table, and how it words each action."""

from collections.abc import Iterable

from msgspec.structs import asdict

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.forms import Choice, Field, Form, Prompt, numbers, seats
from companion.engine.leaving import Leave, tell_leave
from companion.games.reflex_capture.rules.actions import (
    CARDS,
    PIPS,
    AddCard,
    Capture,
    Card,
    Deal,
    Draw,
    Drop,
    EndRound,
    Forfeit,
    RemoveCard,
    Reread,
    Roll,
    SetCards,
    SetDeck,
    SetRoll,
    Waive,
    animal_name,
)
from companion.games.reflex_capture.rules.position import Position

SET_UP = t("Stand the six animals in a circle, and shuffle the cards.")
PHASES = {
    "draw": t("Draw"),
    "roll": t("Roll"),
    "capture": t("Capture"),
    "forfeit": t("Penalty"),
    "over": t("Game over"),
}


def prompt(position: Position) -> Prompt:
    phase, hint = PHASES[position.phase], None
    who: tuple[str, ...] = (position.roller if position.phase == "roll" else position.farmer,)
    if position.phase == "capture":
        who, hint = position.racers, _how_it_ends(position)
    elif position.phase == "forfeit":
        who = tuple(position.owed)
    elif position.main_scores is not None:
        hint = t("{names} are level: the first to get ahead wins.", names=position.racers)
        if position.phase == "draw" and position.deck == position.tie_break_cards:
            hint = t("{tie} Shuffle all claimed cards into a new deck.", tie=hint)
    elif position.round == 1 and position.phase == "draw":
        hint = SET_UP
    if position.main_scores is not None:
        phase = t("Tie-break: {phase}", phase=phase)
    return Prompt(phase, who, whose_move(position), hint)


def whose_move(position: Position) -> Text:
    if position.phase == "capture" and position.main_scores is not None:
        return t("{names}: grab the matching animals!", names=position.racers)
    return {
        "draw": t("{name}: draw a card.", name=position.farmer),
        "roll": t("{name}: roll both dice.", name=position.roller),
        "capture": t("Everyone: grab the matching animals!"),
        "forfeit": t("{names}: put back an earlier card, at random.", names=(*position.owed,)),
        "over": t("The game is over."),
    }[position.phase]


def forms(position: Position) -> tuple[Form, ...]:
    if position.phase == "draw":
        return (_draw_form(position, position.farmer, t("The card that was drawn")),)
    forfeits = tuple(_forfeit_form(position, player) for player in position.owed)
    if position.phase == "forfeit":
        return forfeits
    if position.phase == "roll":
        return (Form(t("The roll"), {"do": "roll"}, dice_fields(""), position.playing), *forfeits)
    captures, drops = capture_forms(position)
    closer = position.next_farmer
    end = Form(t("End the round"), {"do": "end-round"}, seats=(closer,))
    label = t("Or the next card, drawn by {name}", name=closer)
    draws = (_draw_form(position, closer, label),) if _draws_next(position) else ()
    return (*captures, end, *draws, *drops, *forfeits)


def capture_forms(position: Position) -> tuple[tuple[Form, ...], tuple[Form, ...]]:
    """For an open round: the form for a capture while an animal is free, and each drop's."""
    free = _animals(a for a in position.options.animals if a not in position.held)
    who = Field("player", t("Who"), seats(position.players, position.racers))
    captures = Form(t("A capture"), {"do": "capture"}, (who, Field("animal", t("Animal"), free)))
    drops = (
        Form(
            t("{name} dropped the {animal}", name=player, animal=animal_name(animal)),
            {"do": "drop", "player": player, "animal": animal},
            seats=(player,),
            aside=True,
        )
        for animal, player in position.held.items()
    )
    return (captures,) if free else (), tuple(drops)


def correction_forms(position: Position) -> tuple[Form, ...]:
    who = Field("player", t("Player"), seats(position.players))
    count = Field("cards", t("Cards"), numbers(range(CARDS + 1)))
    circle = Field("card", t("Card"), _cards(position.circle))
    remove = Form(t("Take a card out of the circle"), {"do": "remove-card"}, (circle,))
    animal = Field("animal", t("It really shows"), _animals(position.options.animals))
    reread = Form(
        t("Correct a card in the circle"), {"do": "reread"}, (circle, animal, *dice_fields(""))
    )
    roll = Form(t("Correct the roll"), {"do": "set-roll"}, dice_fields(""))
    waivers = (
        Form(t("Let {name} off the penalty", name=p), {"do": "waive", "player": p}, aside=True)
        for p in position.owed
    )
    return (
        *([roll] if position.phase == "capture" else []),
        *([reread] if position.circle else []),
        *waivers,
        Form(t("Correct a player’s cards"), {"do": "set-cards"}, (who, count)),
        Form(t("Correct the cards left in the deck"), {"do": "set-deck"}, (count,)),
        Form(t("Add a card to the circle"), {"do": "add-card"}, card_fields(position)),
        *([remove] if position.circle else []),
    )


def dice_fields(prefix: str) -> tuple[Field, ...]:
    return tuple(
        Field(prefix + colour, label, tuple(Choice(n, str(n), f"die-{colour}-{n}") for n in PIPS))
        for colour, label in (("white", t("White die")), ("black", t("Black die")))
    )


def tell(action: Action) -> Text:
    match action:
        case Draw(player, card):
            return t("{name} drew {card}", name=player, card=card_name(card))
        case Roll(unseen=True):
            return t("An unseen roll won the cards that were taken")
        case Reread():
            return t("The card was {card}", card=card_name(action.face))
        case Roll(white, black):
            return t("The roll was white {white}, black {black}", white=white, black=black)
        case Capture(player, animal):
            return t("{name} captured the {animal}", name=player, animal=animal_name(animal))
        case Drop(player, animal):
            return t("{name} dropped the {animal}", name=player, animal=animal_name(animal))
        case EndRound():
            return t("The round ended")
        case Forfeit(player, card):
            return t("{name} put back {card}", name=player, card=card_name(card))
        case SetRoll(white, black):
            return t("The roll was really white {white}, black {black}", white=white, black=black)
        case Waive(player):
            return t("The host let {name} off the penalty", name=player)
        case SetCards(player):
            return t("The host corrected the cards of {name}", name=player)
        case SetDeck():
            return t("The host corrected the deck")
        case AddCard() | RemoveCard():
            return t("The host corrected the circle")
        case Deal():
            return t("The screen was asked to deal")
        case Leave():
            return tell_leave(action)
    raise TypeError(action)


def _draws_next(position: Position) -> bool:
    """Whether a draw is sure to follow. A tie-break may end with any round."""
    return position.deck > 0 and position.main_scores is None


def _how_it_ends(position: Position) -> Text:
    if _draws_next(position):
        return t("The round ends when {name} goes to draw.", name=position.next_farmer)
    return t("{name} ends the round when everyone is done.", name=position.next_farmer)


def card_name(card: Card) -> Text:
    animal = animal_name(card.animal)
    return t("{animal}, white {w}, black {b}", animal=animal, w=card.white, b=card.black)


def _animals(animals: Iterable[str]) -> tuple[Choice, ...]:
    return tuple(Choice(animal, animal_name(animal), f"animal-{animal}") for animal in animals)


def _cards(cards: Iterable[Card]) -> tuple[Choice, ...]:
    return tuple(
        Choice(asdict(card), card_name(card), f"card-{card.white}-{card.black}-{card.animal}")
        for card in sorted(set(cards))
    )


def card_fields(position: Position) -> tuple[Field, ...]:
    animal = Field("card.animal", t("Animal"), _animals(position.options.animals))
    return animal, *dice_fields("card.")


def _draw_form(position: Position, farmer: str, label: Text) -> Form:
    return Form(label, {"do": "draw", "player": farmer}, card_fields(position), (farmer,))


def _forfeit_form(position: Position, player: str) -> Form:
    earlier = position.forfeitable(player)
    fields = card_fields(position)
    if None not in earlier:
        fields = (Field("card", t("Card"), _cards(card for card in earlier if card)),)
    label = t("The card that {name} puts back", name=player)
    return Form(
        label,
        {"do": "forfeit", "player": player},
        fields,
        (player,),
        aside=position.phase != "forfeit",
    )
