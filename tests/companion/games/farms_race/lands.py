"""Positions of Farms Race to start a test from, on the stand-in map for four.

a1 b1 c1 d1 e1        wheat wood brick wood wheat
 a2 b2 c2 d2           plutonium weapons weapons plutonium
a3 b3 c3 d3 e3        weapons brick wheat brick wood
"""

import msgspec
from msgspec.structs import replace

from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.farms_race.rules.hands import Hand, in_order
from companion.games.farms_race.rules.moves import advanced
from companion.games.farms_race.rules.position import FACE_DOWN, Herd, Region, Task, strength
from tests.support import play, start

PLAYERS = ("red", "blue", "green")
SPECIES = ("cow", "sheep", "pig", "hen")
MAPS = {m.name: msgspec.json.decode(msgspec.json.encode(m)) for m in STAND_IN_MAPS}


def do(action, player=None, **keys):
    return {"do": action, **({"player": player} if player else {}), **keys}


def region(words):
    """Such as `red 2 1 barn turmoil`: two healthy herds and one injured. `?` or `h2` is humans."""
    words = words.split()
    healthy, injured, *_ = [*(int(word) for word in words if word.isdecimal()), 0, 0]
    humans = [FACE_DOWN if w == "?" else int(w[1]) for w in words if w == "?" or w[0] == "h"]
    return Region(
        next((word for word in words if word in PLAYERS), None),
        (Herd(),) * healthy + (Herd(True),) * injured,
        next((word for word in words if word in ("barn", "armory")), None),
        sum(humans),
        turmoil="turmoil" in words,
    )


def land(mutations=(), hands=(), spies=(), options=(), prepared=True, **regions):
    """Red's turn in the second round. Whoever has no region gets a Barn far away."""
    match = start("farms-race", PLAYERS, **dict(options))
    position = play(match, do("map", map=MAPS["Haystack"])).position
    laid = dict.fromkeys(position.regions, Region()) | {p: region(w) for p, w in regions.items()}
    for player, home in zip(PLAYERS, ("a5", "c5", "e5"), strict=True):
        if all(other.owner != player for other in laid.values()):
            laid[home] = region(f"{player} barn")
        hand = Hand(in_order(dict(hands).get(player, "").split()))
        cards, mutation = tuple(dict(spies).get(player, "").split()), dict(mutations).get(player)
        position = position.with_player(
            player, mutation=mutation, hand=hand, seen=hand, spies=cards
        )
    owners = {place: laid[place].owner for place in laid}
    position = replace(
        position, regions=laid, tasks=(Task("turn" if prepared else "begin", "red"),)
    )
    return replace(match, position=advanced(position.with_turn(round=2, owners=owners)))


def settled(layout, players=PLAYERS, mutations=("other",) * 4, **options):
    match = play(start("farms-race", players, **options), do("map", map=MAPS[layout]))
    for player, kind, mutation, home in zip(
        players, SPECIES, mutations, match.position.map.starts, strict=False
    ):
        match = play(
            match,
            do("choose", player, species=kind, mutation=mutation),
            do("settle", player, region=home),
        )
    while match.position.task.kind == "take":
        match = play(match, do("take", match.position.task.who, resource="wood"))
    return match


def move(source, place, healthy=0, injured=0, player="red"):
    return do("move", player, source=source, region=place, healthy=healthy, injured=injured)


def attack(source, place, healthy=0, injured=0, player="red"):
    return move(source, place, healthy, injured, player), do("attack", player)


def dice(guns, against, farmers=0):
    return do("combat-roll", guns=guns, against=against, farmers=farmers)


def passes(match, player, faces=("weapons", "plutonium")):
    return play(match, do("roll", player, dice=faces), do("end-turn", player))


def at(match, place):
    here = match.position.regions[place]
    return here.owner, *strength(here.herds)


def hand(match, player):
    return " ".join(match.position.seats[player].hand.known)


def awaited(match):
    return match.position.task.kind, match.position.task.who
