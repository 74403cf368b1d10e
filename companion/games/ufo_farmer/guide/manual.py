"""The rules of UFO Farmer in our own words, and which of them a first round needs when."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.manual import Manual, Rule
from companion.games.ufo_farmer.guide.prompts import set_up_advice
from companion.games.ufo_farmer.rules.pieces import IN_PLAY, PRIZES, REVEALED, WOLVES
from companion.games.ufo_farmer.rules.position import Position

GOAL = Rule(
    t("How to win"),
    t(
        "You are aliens at a farm. Hide animals under ships, remember where they are, and pull the "
        "right ships in. Whoever brings the most animals home wins."
    ),
    words=t("win winner goal aim object"),
    pictures=("ship + cow → star",),
)
SET_UP = Rule(
    t("Setting up"),
    t(
        "Lay the animals face up, with both wolves: 7 of each for two players, 10 for three, 13 "
        "for four. Everyone takes a base and three ships, or four ships if two play."
    ),
    words=t("start begin first prepare need many players"),
    sections=(t("Game Preparation"),),
    pictures=("horse sheep rabbit cow wolf",),
)
COVERING = Rule(
    t("Covering an animal"),
    t(
        "On your turn, put one of your ships over any animal. Go round until every ship is down. "
        "Watch the others too, and remember what is under each ship!"
    ),
    words=t("hide place track turn move play"),
    sections=(t("Tracking Animals"),),
    pictures=("cow → ship",),
)
PULLING = Rule(
    t("Pulling a ship"),
    t(
        "On your turn, slide any ship towards you, even one that is not yours. No peeking! Try for "
        "three animals that are all alike, or all different."
    ),
    words=t("capture take steal peek look cheat"),
    sections=(t("Capturing the Animals"),),
    pictures=("ship ship ship → alien",),
)
PRIZES_KEPT = Rule(
    t("What you keep"),
    t(
        "In turn, lift three ships. Three alike: keep two. All different: keep one that you like. "
        "Just a pair: keep none. The rest go back on the table."
    ),
    words=t("prize reveal same alike different pair match base"),
    sections=(t("Animals to the Bases!"),),
    pictures=("cow cow cow → cow cow", "cow sheep horse → sheep", "cow cow sheep → 0"),
)
WOLF = Rule(
    t("Wolves"),
    t(
        "A wolf counts as an animal of its own kind, but nobody can keep it. It always runs back "
        "to the table."
    ),
    words=t("wolf escape"),
    sections=(t("Wolf Tokens"),),
    pictures=("wolf cow sheep → cow",),
)
TWO_PLAYERS = Rule(
    t("With two players"),
    t(
        "Each of you places four ships and pulls four. Choose three to lift before you look. The "
        "fourth animal goes back."
    ),
    pictures=("ship ship ship ship → 3",),
)
ENDING = Rule(
    t("When the game ends"),
    t(
        "After each round, the next player clockwise starts. The game is over when a round leaves "
        "fewer animals on the table than there are ships in play. Wolves count."
    ),
    words=t("end over finish last stop"),
    sections=(t("Game End"),),
)
SCORING = Rule(
    t("Scoring"),
    t(
        "Each animal in your base is a point. Older players may multiply each kind by itself "
        "instead: three cows are nine points."
    ),
    words=t("score points count worth"),
    pictures=("cow cow cow → 3",),
)
TIE = Rule(
    t("A tie"),
    t("Players who end with the same points share the win."),
    words=t("tie draw level same equal"),
)


class UfoManual(Manual[Position]):
    rules = (GOAL, SET_UP, COVERING, PULLING, PRIZES_KEPT, WOLF, TWO_PLAYERS, ENDING, SCORING, TIE)

    def introduction(self, position: Position) -> tuple[Rule, ...]:
        each = IN_PLAY[len(position.players)]
        animals = " ".join(f"{each} {animal}" for animal in PRIZES)
        pictures = animals, f"{WOLVES} wolf", "alien +" + " ship" * position.ships_each
        return GOAL, replace(SET_UP, text=set_up_advice(position), pictures=pictures)

    def lesson(self, position: Position, step: int | None) -> tuple[Rule, ...]:
        if position.round > 1:
            return ()
        fourth = (TWO_PLAYERS,) if position.ships_each > REVEALED else ()
        steps = (COVERING,), (PULLING, *fourth), (PRIZES_KEPT, WOLF), (ENDING,)
        if step is None:
            step = {"cover": 0, "capture": 1, "reveal": 2, "keep": 2, "over": 3}[position.phase]
        return steps[step] if step < len(steps) else ()
