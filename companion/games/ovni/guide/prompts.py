"""What Ovni asks of the table, and how it words each action."""

from collections.abc import Iterable

from basics.text import Text, t, tn
from companion.engine.actions import Action
from companion.engine.forms import Prompt
from companion.games.ovni.rules import acting, recruiting
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules.pieces import (
    ALIEN_CARDS,
    ALIENS,
    AREAS,
    DUMMY,
    GROUPS,
    HUMANS,
    Alien,
    aliens_in_play,
    called,
)
from companion.games.ovni.rules.position import Position

SET_UP, RECRUITMENT, ACTIONS = t("Set-up"), t("Recruitment"), t("Actions")


def prompt(position: Position) -> Prompt:
    now, phase = position.round, SET_UP
    if position.phase in ("missions", "over"):
        phase = t("End of the game")
    elif now.number:
        stage = RECRUITMENT if now.stage == "recruitment" else ACTIONS
        phase = t("Round {n}: {phase}", n=now.number, phase=stage)
    who = position.queue if position.phase == "nearer" else (position.mover,)
    return Prompt(phase, who, whose_move(position), _hint(position))


def whose_move(position: Position) -> Text:
    name, for_dummy = position.mover, position.queue[:1] == (DUMMY,)
    match position.phase:
        case "deal":
            area = AREAS[len(position.round.cards)]
            return t("{name}: draw the card for area {area}.", name=name, area=area)
        case "show":
            index, place = recruiting.next_hidden(position)
            return t(
                "{name}: turn over token {n} of area {area}.",
                name=name,
                n=place + 1,
                area=AREAS[index],
            )
        case "command" if for_dummy:
            return t("{name}: place one of the dummy’s tokens.", name=name)
        case "dummy-start" | "energy" if for_dummy or position.phase == "dummy-start":
            return t("{name}: choose an alien for the dummy.", name=name)
    return {
        "lay-out": t("{name}: set up the board.", name=name),
        "abilities": t("{name}: show your two ability cards.", name=name),
        "aliens": t("{name}: choose your starting aliens.", name=name),
        "nearer": t("{names}: whose planet is nearer to Earth?", names=position.queue),
        "command": t("{name}: place a command token.", name=name),
        "recruit": t("{name}: pick three aliens from the cards you won.", name=name),
        "energy": t("{name}: use your energy card.", name=name),
        "force-field": t("{name}: raise your force field?", name=name),
        "act": t("{name}: activate your groups.", name=name),
        "missions": t("{name}: show your missions.", name=name),
        "over": t("The game is over."),
    }[position.phase]


def checklist(players: tuple[str, ...]) -> tuple[Text, ...]:
    two = len(players) == 2
    ufos = t("From {name}, clockwise, put one UFO over each city, from 1 to 12.", name=players[0])
    if two:
        ufos = t(
            "Take a third planet as the dummy. Over cities 1 to 12 in turn go a UFO of {first}, "
            "one of {second}, then two of the dummy’s with a mapping token.",
            first=players[0],
            second=players[1],
        )
    return (
        t("Each take a planet, with its UFOs, tokens, marker and energy card."),
        t(
            "Make a stock of {n} aliens of each kind, and shuffle the alien cards.",
            n=aliens_in_play(len(players)),
        ),
        t("Put one human of each colour on the track, and the rest in the cities, at random."),
        ufos,
        t("Deal two ability cards each, face up, leaving out the force field.")
        if two
        else t("Deal two ability cards each, face up."),
        t("Deal three missions each. Secretly keep one or two: 8 points if done, −5 if not."),
        t("Each choose two starting aliens. No two players take the same set."),
        *([t("Each choose one starting alien for the dummy.")] if two else []),
    )


def allowance(group: Alien, n: int) -> Text:
    return {
        "pilot": tn("{n} move", "{n} moves", n),
        "abductor": tn("{n} abduction", "{n} abductions", n),
        "builder": tn("{n} launch", "{n} launches", n),
        "military": tn("{n} attack", "{n} attacks", n),
    }[group]


def kinds_in_words(kinds: Iterable[Alien]) -> tuple[Text, ...]:
    return tuple(ALIENS[kind] for kind in kinds)


def tell(action: Action) -> Text:
    match action:
        case do.LayOut():
            return t("The board was set up")
        case do.Abilities(name):
            return t("{name} showed their abilities", name=name)
        case do.StartingAliens(name, kinds) | do.Recruit(name, kinds):
            return t("{name} took {aliens}", name=name, aliens=kinds_in_words(kinds))
        case do.DummyAlien(_, kind):
            return t("{name} took {aliens}", name=called(DUMMY), aliens=ALIENS[kind])
        case do.Nearer(name, other):
            return t("{name} is nearer to Earth than {other}", name=name, other=other)
        case do.Deal(card):
            return t("A card with {aliens}", aliens=kinds_in_words(card))
        case do.Command(name, area, int(value)):
            return t("{name} placed a {n} in area {area}", name=name, n=value, area=area.upper())
        case do.Command(name, area):
            return t("{name} placed a token in area {area}", name=name, area=area.upper())
        case do.Show(value):
            return t("A {n} was turned over", n=value) if value else t("A token was taken off")
        case do.Energy(name, 1, kind) if kind:
            return t("{name} took energy bonus 1: {kind}", name=name, kind=ALIENS[kind])
        case do.Energy(name, bonus):
            return t("{name} took energy bonus {n}", name=name, n=bonus)
        case do.ForceField(name, True):
            return t("{name} raised the force field", name=name)
        case do.ForceField(name):
            return t("{name} left the force field down", name=name)
        case do.Fly(name, path):
            return t("{name} flew {path}", name=name, path=" → ".join(map(str, path)))
        case do.Abduct(name, city, human) if human:
            return t("{name} abducted in city {n}: {kind}", name=name, n=city, kind=HUMANS[human])
        case do.Abduct(name, city):
            return t("{name} abducted in city {n}", name=name, n=city)
        case do.Launch(name, city):
            return t("{name} launched to city {n}", name=name, n=city)
        case do.Capture(name, target, kind):
            return t(
                "{name} captured from {other}: {kind}",
                name=name,
                other=called(target),
                kind=ALIENS[kind],
            )
        case do.Destroy(name, target, city):
            return t(
                "{name} shot down {other} over city {n}", name=name, other=called(target), n=city
            )
        case do.EndTurn(name):
            return t("{name} ended the turn", name=name)
        case do.ShowMission(name) | do.CountMission(name):
            return t("The missions of {name}", name=name)
        case do.Count(colour) | do.SetCount(colour):
            return t("A count for {name}", name=called(colour))
        case do.Recount(colour, was, kind):
            words = {"name": called(colour), "was": ALIENS[was], "kind": ALIENS[kind]}
            return t("{name} has one {kind} more, and one {was} fewer", **words)
        case do.SetHuman(city):
            return t("The human in city {n} was noted", n=city)
        case do.UseBox():
            return t("The list of what is in your box changed")
    raise TypeError(action)


def _hint(position: Position) -> Text | None:
    now, who = position.round, position.mover
    if position.phase == "deal" and recruiting.drawn(position) == ALIEN_CARDS:
        return t("The deck has run out: shuffle its discards first.")
    if position.phase == "deal" and now.number > 1 and not now.cards:
        return t("First refill the empty cities from the track, starting at city 1.")
    if position.phase == "command" and DUMMY in position.held and not any(now.areas):
        return t("First mix the dummy’s tokens, and each draw two without looking.")
    if position.phase == "force-field":
        return t("Two of your military then stand in it, and do not attack.")
    if position.phase == "missions":
        return t("The stock has run out of one kind of alien, so the game ends.")
    if position.phase != "act":
        return None
    spare = acting.groups_allowed(position, who) - len(now.turn.groups)
    usable = [
        g for g in GROUPS if g in now.turn.groups[-1:] or (spare > 0 and g not in now.turn.groups)
    ]
    left = [(group, acting.activated(position, who, group).left) for group in usable]
    allowed = tuple(allowance(group, n) for group, n in left if n)
    if not allowed:
        return t("Nothing is left to do.")
    if spare <= 0:
        return t("You have {allowed}.", allowed=allowed)
    return tn(
        "You may use {n} more kind of alien. You have {allowed}.",
        "You may use {n} more kinds of alien. You have {allowed}.",
        spare,
        allowed=allowed,
    )
