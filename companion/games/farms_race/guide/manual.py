"""The rules of Farms Race in our own words, and which of them a first round needs when."""

from basics.text import t
from companion.engine.manual import Manual, Rule
from companion.games.farms_race.guide.questions import QUESTIONS
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.mutations import MUTATIONS
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.spies import SPIES

GOAL = Rule(
    t("How to win"),
    t(
        "Be the first to 10 victory points. A Barn is 1 and an Armory 2. Conquering a player’s "
        "region is 1, and so are having the most nukes, and some spies."
    ),
    words=t("win winner goal aim score VP end over finish"),
    pictures=("barn armory nuke spy → 10 star",),
)
SET_UP = Rule(
    t("Setting up"),
    t(
        "Lay out the map, with a human token face down on every region but the starts. In turn, "
        "keep one of two mutations, and put a Barn and two herds on a free start. The third player "
        "takes one resource, and the fourth two."
    ),
    words=t("start begin first prepare need many players"),
    sections=(calls.SET_UP,),
    pictures=("barn sheep sheep", "person person person"),
)
TURN = Rule(
    t("Your turn"),
    t(
        "First, a new herd comes to each of your buildings. Then your herds act, and you roll for "
        "resources. You may build in between. End with seven cards or fewer."
    ),
    words=t("play phase order preparation discard hand limit"),
    sections=(calls.TURN,),
    pictures=("barn → sheep",),
)
MOVING = Rule(
    t("Moving and healing"),
    t(
        "Each herd may move to a neighbouring region, or heal. Moving in on humans or on a player "
        "starts a fight. On your first turn, keep all three herds together!"
    ),
    words=t("move walk action injured health"),
    sections=(calls.ACTIONS,),
    pictures=("sheep sheep sheep → person",),
)
COMBAT = Rule(
    t("Fighting"),
    t(
        "Both sides roll a die for each herd or human. Every gun is one damage; a farmer hurts "
        "only humans. A herd is injured by one damage and dies of two; a human dies of one. Then "
        "retreat, or roll again."
    ),
    words=t("fight attack combat battle dice kill"),
    sections=(calls.COMBAT,),
)
CONQUEST = Rule(
    t("Conquering a region"),
    t(
        "Take a region from another player for a victory point, unless it is in turmoil. Their "
        "building there is destroyed, and the region gets a turmoil token. Regions of humans give "
        "no point."
    ),
    words=t("control land territory"),
)
RESOURCES = Rule(
    t("Getting resources"),
    t(
        "Roll the two resource dice. For each die, everyone takes a card for every region of "
        "theirs that matches. On a question mark, the roller chooses."
    ),
    words=t("collect produce"),
    sections=(calls.RESOURCES,),
    pictures=("wheat wood brick plutonium weapons",),
)
COSTS = Rule(
    t("What do things cost?"),
    t(
        "Barn: wheat, wood, brick, plutonium. Armory: three weapons, two plutonium. Spy: wheat, "
        "wood. Nuke: brick, plutonium, weapons."
    ),
    words=t("build buy price pay"),
    sections=(calls.BUILDING,),
    pictures=(
        "wheat wood brick plutonium → barn",
        "3 weapons 2 plutonium → armory",
        "wheat wood → spy",
        "brick plutonium weapons → nuke",
    ),
)
MUTATED = Rule(
    t("Mutations"),
    t(
        "Your mutation is a power that lasts all game, and goes before the other rules. Look it up "
        "here by its name."
    ),
    words=t("ability special"),
    sections=(calls.MUTATIONS,),
)
VARIANTS = Rule(
    t("Variants"),
    t(
        "Easy Mode: three herds or more take one damage at most from humans. Open Trading: trade "
        "with players on your own turn too. Stealing: on doubles, take a random card from a "
        "player."
    ),
    words=t("house beginner"),
    sections=(calls.VARIANTS,),
)
TWO_PLAYERS = Rule(
    t("With two players"),
    t(
        "Wipe out a neutral species within 8 rounds, or its buildings within 10 in scenario 3, or "
        "you both lose. Then the most points win. Only its marked regions give points for "
        "conquest. A tie goes to the most VP tokens, then to the second player."
    ),
    words=t("timer"),
    sections=(calls.SCENARIOS,),
)


class FarmsManual(Manual[Position]):
    rules = (
        GOAL,
        SET_UP,
        TURN,
        MOVING,
        COMBAT,
        CONQUEST,
        RESOURCES,
        COSTS,
        MUTATED,
        VARIANTS,
        TWO_PLAYERS,
        *QUESTIONS,
        *(Rule(card.title, card.text) for card in MUTATIONS.values()),
        *(Rule(card.title, card.text) for card in SPIES.values()),
    )

    def introduction(self, position: Position) -> tuple[Rule, ...]:
        scenario = (TWO_PLAYERS,) if len(position.players) == 2 else ()
        return GOAL, *scenario, SET_UP

    def lesson(self, position: Position, step: int | None) -> tuple[Rule, ...]:
        turn = position.turn
        phases = (TURN,), (MOVING, COMBAT), (RESOURCES,), (COSTS,)
        if step is not None:
            in_round_one = 1 <= step <= len(phases) * len(position.players)
            return phases[(step - 1) % len(phases)] if in_round_one else ()
        if turn.round != 1:
            return ()
        if position.combat:
            return (COMBAT,)
        return (COSTS,) if turn.rolled else (MOVING, RESOURCES) if turn.begun else (TURN, MOVING)
