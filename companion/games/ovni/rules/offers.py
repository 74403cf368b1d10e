"""The moves that Ovni offers now: as forms, or as spots to tap on the board."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

from basics.text import Text, t
from companion.engine.actions import Action, as_json
from companion.engine.forms import Choice, Field, Form, numbers
from companion.games.ovni.guide.prompts import tell
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules import fields, recruiting
from companion.games.ovni.rules.guided_order import open_tie
from companion.games.ovni.rules.humans import human_in
from companion.games.ovni.rules.moves import check
from companion.games.ovni.rules.pieces import ABILITIES, ALIENS, CITIES, COMMANDS, DUMMY, HUMANS
from companion.games.ovni.rules.position import Position

_Taps = Iterator[tuple[Action, tuple[str, ...]]]


def forms(position: Position, seat: str | None) -> tuple[Form, ...]:
    who = position.mover
    taps = {"command": _commands(position, seat), "act": _deeds(position)}.get(position.phase, ())
    on_board = (
        Form(tell(action), as_json(action), seats=(who,), spots=spots)
        for action, spots in taps
        if check(position, action) is None
    )
    return (*on_board, *_plain(position))


def may_act(position: Position) -> bool:
    return any(check(position, deed) is None for deed, _ in _deeds(position))


def _plain(position: Position) -> Iterator[Form]:
    who, everyone = position.mover, position.players

    def own(label: Text, name: str, *rows: Field, aside: bool = False, **fixed: object) -> Form:
        return Form(label, {"do": name, "player": who, **fixed}, rows, (who,), aside)

    in_stock = fields.aliens([kind for kind, n in position.stock.items() if n])
    match position.phase:
        case "lay-out":
            cities = Field("cities", t("Cities 1 to 12"), fields.HUMAN_CHOICES, len(CITIES))
            track = Field(
                "track", t("The track, from its start"), fields.HUMAN_CHOICES, len(HUMANS)
            )
            yield Form(
                t("Ready: we will name humans as they are abducted"),
                {"do": "lay-out"},
                (),
                everyone,
            )
            yield Form(
                t("Or enter all the humans now"), {"do": "lay-out"}, (cities, track), everyone, True
            )
        case "abilities":
            cards = (a for a in ABILITIES if a != "force-field" or DUMMY not in position.held)
            rows = [Field("cards", t("Two cards"), fields.abilities(cards), 2)]
            if position.box.planets:
                free = (
                    c for c in fields.PLANET_CHOICES if c.value not in position.planets.values()
                )
                rows.append(Field("planet", t("Planet"), tuple(free)))
            yield own(t("Abilities"), "abilities", *rows)
        case "aliens":
            sets = (*combinations_with_replacement(ALIENS, 2), *combinations(ALIENS, 3))
            legal = (s for s in sets if check(position, do.StartingAliens(who, s)) is None)
            yield own(
                t("Starting aliens"), "aliens", Field("kinds", t("Aliens"), fields.trios(legal))
            )
        case "nearer":
            yield from _nearer_forms(position.queue)
        case "deal":
            deal = {"do": "deal", "area": do.LETTERS[len(position.round.cards)]}
            if known := fields.trios(sorted(recruiting.cards_left(position))):
                yield Form(
                    t("The card that was drawn"),
                    deal,
                    (Field("card", t("Card"), known),),
                    everyone,
                )
            row = Field("card", t("Three aliens"), fields.aliens(), 3)
            label = t("Another card") if known else t("The card that was drawn")
            yield Form(label, deal, (row,), everyone, aside=bool(known))
        case "show":
            held = recruiting.commands_left(position, position.queue[0])
            others = (
                *numbers(v for v in COMMANDS if v not in held),
                Choice(None, t("Take it off")),
            )
            if held:
                yield Form(
                    t("The token shows…"),
                    {"do": "show"},
                    (Field("value", t("Command"), numbers(held)),),
                    everyone,
                )
            row = Field("value", t("Command"), others)
            yield Form(t("It shows something else"), {"do": "show"}, (row,), everyone, True)
        case "recruit":
            picks = sorted(
                set(combinations(sorted(recruiting.on_offer(position, who).elements()), 3))
            )
            yield own(
                t("Three aliens"), "recruit", Field("kinds", t("Aliens"), fields.trios(picks))
            )
        case "energy" if position.queue[0] != DUMMY:
            alien = (Field("kind", t("Alien"), in_stock),) if in_stock else ()
            yield own(t("Bonus 1: an alien, and a force field"), "energy", *alien, bonus=1)
            yield own(t("Bonus 2: a third group"), "energy", bonus=2)
        case "energy" | "dummy-start":
            row = Field("kind", t("Alien"), in_stock or fields.aliens())
            yield own(t("For the dummy"), "dummy-alien", row)
        case "force-field":
            yield own(t("Raise it"), "force-field", raised=True)
            yield own(t("Not this round"), "force-field", raised=False)
        case "act":
            yield own(t("End the turn"), "end-turn")
            if not position.box.all_links and may_act(position):
                for stops, label in (
                    (3, t("Fly by way of one city")),
                    (4, t("Fly by way of two cities")),
                ):
                    row = Field("path", t("From, by way of, to"), fields.CITY_CHOICES, stops)
                    yield own(label, "move", row, aside=True)
        case "missions":
            yield from mission_forms(position, "mission", who)
            if position.held[who].missions:
                yield own(t("No second mission"), "mission")


def _nearer_forms(pair: tuple[str, ...]) -> Iterator[Form]:
    for a, b in (pair, pair[::-1]):
        yield Form(t("{name}", name=a), as_json(do.Nearer(a, b)), seats=pair)


def mission_forms(position: Position, name: str, player: str) -> Iterator[Form]:
    fixed = {"do": name, "player": player}
    yield from fields.mission_forms(fixed, (player,), position.box)
    word = (Choice({"done": True}, t("Fulfilled")), Choice({"done": False}, t("Failed")))
    yield Form(
        t("Or just say how it went"), fixed, (Field("card", t("Mission"), word),), (player,), True
    )


def _commands(position: Position, seat: str | None) -> _Taps:
    """A face-down token's value is asked for on its owner's phone alone."""
    who, colour = position.mover, position.queue[0] if position.queue else ""
    own = seat == colour
    values = recruiting.commands_left(position, colour, with_secrets=own)
    values = values or recruiting.commands_left(position, colour)
    for letter, area in zip(do.LETTERS, position.round.areas, strict=False):
        spot, dummy = f"area-{letter}", colour == DUMMY
        if len(area) % 2:
            yield from (
                (do.Command(who, letter, v, None, dummy), (spot, f"value-{v}")) for v in values
            )
        elif own:
            yield from ((do.Command(who, letter, secret=v), (spot, f"value-{v}")) for v in values)
        else:
            yield do.Command(who, letter, dummy=dummy), (spot,)


def _deeds(position: Position) -> _Taps:
    who = position.mover
    held, seat = position.held[who], position.players.index(who)
    for city in sorted(held.ufos):
        for there, path in position.box.paths_from(city).items():
            yield do.Fly(who, path), (f"ufo-{seat}-{city}", f"city-{there}")
        for source in sorted(position.humans):
            swap = source if source != city else None
            spots = ("swap", f"human-{city}", f"human-{source}") if swap else (f"human-{city}",)
            if swap and not position.has(who, "swap-humans"):
                continue
            if human_in(position, source) != "unknown":
                yield do.Abduct(who, city, None, swap), spots
            else:
                yield from ((do.Abduct(who, city, h, swap), (*spots, f"kind-{h}")) for h in HUMANS)
    yield from ((do.Launch(who, city), ("launch", f"city-{city}")) for city in CITIES)
    for other, (target, theirs) in enumerate(position.held.items()):
        yield from (
            (do.Destroy(who, target, c), (f"ufo-{other}-{c}",)) for c in sorted(theirs.ufos)
        )
        yield from ((do.Capture(who, target, k), ("capture", f"alien-{other}-{k}")) for k in ALIENS)


def correction_forms(position: Position) -> tuple[Form, ...]:
    who = Field("colour", t("Player"), fields.colours(position))
    by = Field("by", t("Change"), (Choice(-1, "−1"), Choice(1, "+1")))

    def counters(key: str, choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
        return tuple(Choice(f"{key}.{c.value}", c.label, c.icon) for c in choices)

    parts = {
        t("Correct aliens"): counters("aliens", fields.aliens()),
        t("Correct captured aliens"): counters("captured", fields.aliens()),
        t("Correct UFOs"): (
            *counters("ufos", fields.CITY_CHOICES),
            Choice("platform", t("platform"), "ship"),
        ),
        t("Correct mapping"): counters("mapped", fields.CITY_CHOICES),
        t("Correct abducted humans"): counters("humans", fields.HUMAN_CHOICES),
    }
    city = Field("city", t("City"), fields.CITY_CHOICES)
    human = Field("human", t("Human"), (*fields.HUMAN_CHOICES, Choice(None, t("nothing"))))
    return (
        *(
            Form(label, {"do": "count"}, (who, Field("counter", t("Which"), c), by))
            for label, c in parts.items()
        ),
        Form(t("Correct a city’s human"), {"do": "set-human"}, (city, human)),
        Form(t("Points for another ability"), {"do": "count", "counter": "adjustment"}, (who, by)),
    )


def counting_forms(position: Position) -> Iterator[Form]:
    """Each player may fill in their own part, and either of two players the dummy's."""
    for colour in position.held:
        seats = position.players if colour == DUMMY else (colour,)
        for name in "count", "set-count":
            yield Form(t("Counts"), {"do": name, "colour": colour}, seats=seats, open_ended=True)
    if tie := open_tie(position):
        yield from _nearer_forms(tie)
    if position.lighter and position.lighter.depth == "guide":
        return  # missions are secret until the count
    for player in position.players:
        yield Form(
            t("Clear the missions"), {"do": "count-mission", "player": player}, (), (player,), True
        )
        yield from mission_forms(position, "count-mission", player)
