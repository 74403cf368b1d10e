"""The rules of Ovni in our own words, and which of them a first round needs when."""

from basics.text import t
from companion.engine.manual import Manual, Rule
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.position import Position

GOAL = Rule(
    t("How to win"),
    t(
        "You lead a planet that is visiting Earth. Each round you recruit aliens, then put them to "
        "work: flying UFOs, mapping cities and abducting humans. The most points at the end win."
    ),
    words=t("win winner goal aim object"),
    pictures=("pilot abductor builder military", "saucer map scientist mission → star"),
)
SET_UP = Rule(
    t("Setting up"),
    t(
        "Each player takes a planet’s board and pieces. Put one human of each colour on the track, "
        "and one at random in every city. In turn, put a UFO in cities 1 to 12. With two or three "
        "players, four aliens of each kind stay in the box."
    ),
    words=t("start begin first prepare need many players"),
    sections=(calls.SET_UP,),
    pictures=("12 × city + athlete + saucer",),
)
DEALING = Rule(
    t("Your starting cards and aliens"),
    t(
        "Everyone gets two ability cards, face up, and keeps one or two of three secret missions. "
        "Then choose two starting aliens. No two players may choose the same pair."
    ),
    pictures=("alien + mission + pilot builder",),
)
ORDER = Rule(
    t("Who goes first"),
    t(
        "A round has two phases. In recruitment, the most military go first, then builders, "
        "abductors and pilots break ties. In actions it is the other way round, with the most "
        "pilots first."
    ),
    words=t("turn order round phase play"),
    sections=(t("How to Play"),),
    pictures=("1: military builder abductor pilot", "2: pilot abductor builder military"),
)
COMMANDS = Rule(
    t("Bidding for aliens"),
    t(
        "Each area has a card of three aliens. In turn, lay one command token in any area, until "
        "each has four: face down, up, down, up. You cannot pass, or lay three of your own in a "
        "row."
    ),
    words=t("recruit recruitment place number bid"),
    sections=(calls.COMMANDS,),
    pictures=("unknown 5 unknown 3",),
)
RESOLVING = Rule(
    t("Who gets an area"),
    t(
        "Turn the tokens over. Equal numbers cancel each other. The highest sum that is left takes "
        "the card’s aliens; if level, whoever opened the area. With several areas you pick just "
        "three aliens. A 6 can be used once in the game."
    ),
    words=t("command recruit six reveal"),
    sections=(calls.RESOLVING,),
    pictures=("5 5 3 2 → 3",),
)
BUILDING = Rule(
    t("Building a UFO"),
    t(
        "Each new pair of builders at once puts a UFO on your platform. If it holds two already, "
        "that chance is lost."
    ),
    words=t("ship make more"),
    sections=(calls.BUILDING,),
    pictures=("builder builder → saucer",),
)
ENERGY = Rule(
    t("The energy card"),
    t(
        "If you got no area, choose: one alien and a force field against attacks this round, or a "
        "third group in your turn."
    ),
    words=t("bonus shield nothing lose"),
    sections=(calls.ENERGY,),
)
ACTIONS = Rule(
    t("Your turn"),
    t(
        "Put two different groups of your aliens to work, one after the other. Aliens are never "
        "spent."
    ),
    words=t("action activate play"),
    sections=(calls.ACTIONS,),
    pictures=(
        "pilot → saucer city",
        "abductor abductor → artist",
        "builder → saucer",
        "military military military → −1",
    ),
)
PILOTS = Rule(
    t("Pilots"),
    t(
        "Each pilot moves one of your UFOs to a neighbouring city. You may share the moves out as "
        "you like."
    ),
    words=t("fly move ship"),
    sections=(calls.PILOTS,),
    pictures=("pilot → saucer city",),
)
MAPPING = Rule(
    t("Mapping a city"),
    t(
        "Bring two of your UFOs to a city to map it, or three if somebody has mapped it before. "
        "They stay there this round. Each city counts once for you."
    ),
    words=t("map"),
    pictures=("saucer saucer → map",),
)
ABDUCTORS = Rule(
    t("Abductors"),
    t(
        "Each pair of abductors takes one human, from a city where you have more UFOs than anyone "
        "else."
    ),
    words=t("abduct kidnap people majority"),
    sections=(calls.ABDUCTORS,),
    pictures=("abductor abductor → artist",),
)
BUILDERS = Rule(
    t("Builders"),
    t(
        "In your turn, builders launch the UFOs on your platform into any cities. That can map a "
        "city too."
    ),
    words=t("launch"),
    sections=(calls.BUILDERS,),
    pictures=("saucer → city",),
)
MILITARY = Rule(
    t("Military"),
    t(
        "Every three military make one attack: destroy a UFO in a city where you have one, or "
        "capture an alien. You cannot take someone’s last of a kind or a captured one, or attack "
        "one player twice running."
    ),
    words=t("attack fight steal shoot soldier"),
    sections=(calls.MILITARY,),
    pictures=("military military military → −1",),
)
ENDING = Rule(
    t("When the game ends"),
    t(
        "After each round, refill the empty cities from the track, in number order. If the stock "
        "has run out of any kind of alien, the game is over."
    ),
    words=t("end over finish last stop"),
    sections=(calls.ROUND_END,),
)
SCORING = Rule(
    t("What scores"),
    t(
        "Most aliens of a kind: 10, shared if level. Most UFOs in a city: 4. Each mapped city: 3. "
        "Each UFO: 2 on the board, 1 on the platform. One, two or three humans of a colour: 1, 3 "
        "or 6. Five colours: 10 more; all six: 15. Missions: 8, or minus 5."
    ),
    words=t("score points count worth"),
    pictures=("pilot 10 city 4 map 3 saucer 2",),
)
TIE = Rule(
    t("A tie"),
    t(
        "Of players with the same points, the most UFOs on the board win, and then the most "
        "humans. If they are still level, they share the win."
    ),
    words=t("tie draw level same equal"),
)
MISSIONS = Rule(
    t("Missions"),
    t(
        "Keep your missions secret until the end. Each one that you have fulfilled in full gives 8 "
        "points, and any other costs 5."
    ),
    sections=(calls.MISSION,),
    pictures=("mission → +8 / −5",),
)
ABILITIES = Rule(
    t("Abilities"),
    t(
        "Your two ability cards last all game. They may give three different starting aliens, a "
        "starting UFO, two extra moves, mapping with two UFOs anywhere, a swap of neighbouring "
        "humans before abducting, a second use of your 6, or a force field for two military."
    ),
    words=t("power special"),
    sections=(calls.ABILITY,),
)
TWO_PLAYERS = Rule(
    t("With two players"),
    t(
        "A third planet is a dummy. It starts with two UFOs and a mapping in cities 3, 6, 9 and "
        "12, and one alien chosen by each of you. Each of you lays two of its command tokens, "
        "drawn unseen. It recruits and can be attacked, but never acts or scores."
    ),
    sections=(t("Rules for 2 Players"),),
)


_FIRST_TURN = Rule(
    t("Your turn"),
    t(
        "Use two groups, one after the other. Each pilot moves a UFO; two UFOs in a city map it, "
        "or three if it is mapped. Two abductors take a human where you have the most UFOs. "
        "Builders launch. Three military attack."
    ),
    pictures=ACTIONS.pictures,
)

_BY_PHASE = {
    "deal": (ORDER,),
    "command": (COMMANDS,),
    "show": (RESOLVING,),
    "recruit": (RESOLVING, BUILDING),
    "energy": (BUILDING, ENERGY),
}


class OvniManual(Manual[Position]):
    rules = (
        GOAL,
        SET_UP,
        DEALING,
        ORDER,
        COMMANDS,
        RESOLVING,
        BUILDING,
        ENERGY,
        ACTIONS,
        PILOTS,
        MAPPING,
        ABDUCTORS,
        BUILDERS,
        MILITARY,
        ENDING,
        SCORING,
        TIE,
        MISSIONS,
        ABILITIES,
        TWO_PLAYERS,
    )

    def introduction(self, position: Position) -> tuple[Rule, ...]:
        dummy = (TWO_PLAYERS,) if len(position.players) == 2 else ()
        return GOAL, SET_UP, DEALING, *dummy

    def lesson(self, position: Position, step: int | None) -> tuple[Rule, ...]:
        if position.round.number > 1:
            return ()
        if step is None:
            return (_FIRST_TURN,) if position.phase == "act" else _BY_PHASE.get(position.phase, ())
        steps = (
            (),
            *(_BY_PHASE[phase] for phase in ("deal", "command", "recruit")),
            (ENERGY,),
            *[(_FIRST_TURN,)] * len(position.players),
            (ENDING, SCORING),
        )
        return steps[step] if step < len(steps) else ()
