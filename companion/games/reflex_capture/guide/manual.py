"""The rules of the capture game in our own words, and which of them a first round needs when."""

from basics.text import t
from companion.engine.manual import Manual, Rule
from companion.games.reflex_capture.rules.position import Position

GOAL = Rule(
    t("How to win"),
    t(
        "The animals have run away! When the dice match a card, be the first to grab its animal, "
        "and the card is yours. Whoever has the most cards at the end wins."
    ),
    words=t("win winner goal aim object"),
    pictures=("deck deck deck → star",),
)
SET_UP = Rule(
    t("Setting up"),
    t(
        "Stand the six animals in a wide circle that everyone can reach. Shuffle the cards, and "
        "put them face down beside it, with the two dice."
    ),
    words=t("start begin first prepare need many players"),
    pictures=(
        "animal-cow animal-pig animal-sheep animal-hen animal-dog animal-cat",
        "deck die-white-5 die-black-2",
    ),
)
ROUND = Rule(
    t("A round"),
    t(
        "The Farmer turns a card face up in the circle, then rolls both dice there. Cards that "
        "nobody won stay in play. Next round, the player on the left is the Farmer."
    ),
    words=t("turn move play draw throw"),
    sections=(t("Game Play"),),
    pictures=("deck → card-3-5-cow die-white-3 die-black-1",),
)
SCREEN_ROUND = Rule(
    t("When the screen deals"),
    t(
        "The screen turns up a card, counts down, and rolls. Cards that nobody won stay in play. "
        "To grab an animal, touch it on your phone. A touch before the dice does not count."
    ),
    words=t("phone buzzer countdown early television"),
    pictures=("deck → card-3-5-cow die-white-3 die-black-1",),
)
MATCHING = Rule(
    t("Which animal to grab"),
    t(
        "Is the white die the same as a card’s white die, or the black the same as its black? One "
        "is enough: grab that card’s animal, quick! White never matches black."
    ),
    words=t("match capture catch take activate colour dice"),
    sections=(t("Capturing"),),
    pictures=("card-3-5-cow + die-white-3 → animal-cow", "card-3-5-cow + die-black-3 → 0"),
)
SEVERAL = Rule(
    t("Several cards at once"),
    t(
        "Use both hands if more than one animal matches. An animal wins you all of its cards that "
        "match, and none of its others."
    ),
    words=t("two more many double"),
)
DROPPING = Rule(
    t("Dropped and escaped animals"),
    t(
        "Nobody may take an animal that you hold, but one that you drop is free again. A match "
        "that nobody spots before the next card has escaped, and its card stays."
    ),
    words=t("fall steal miss forget late"),
)
MISTAKES = Rule(
    t("The wrong animal"),
    t(
        "Grab a wrong animal, and a card that you won in an earlier round goes back to the circle, "
        "picked without looking. If you have none, nothing happens."
    ),
    words=t("mistake error penalty lose"),
    sections=(t("Errors"),),
    pictures=("card-3-5-cow + animal-pig → −1",),
)
ENDING = Rule(
    t("When the game ends"),
    t("The round of the deck’s last card is the last round. Each card that you have is a point."),
    words=t("end over finish stop score count"),
)
TIE = Rule(
    t("A tie"),
    t(
        "If the leaders are level, shuffle the won cards into a new deck. Only they play on, until "
        "a round ends with one of them ahead."
    ),
    words=t("tie draw level same equal"),
    sections=(t("End of the Game"),),
)


class CaptureManual(Manual[Position]):
    rules = (GOAL, SET_UP, ROUND, SCREEN_ROUND, MATCHING, SEVERAL, DROPPING, MISTAKES, ENDING, TIE)

    def introduction(self, position: Position) -> tuple[Rule, ...]:
        """The race leaves no time to listen, so its rule comes before the first card."""
        if position.screen_deals:
            return GOAL, SCREEN_ROUND, MATCHING, MISTAKES
        return GOAL, SET_UP, MATCHING

    def lesson(self, position: Position, step: int | None) -> tuple[Rule, ...]:
        if position.round > 1 or step or position.screen_deals:
            return ()
        return (MATCHING,) if position.phase == "capture" else (ROUND, MISTAKES)
