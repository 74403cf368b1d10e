"""What the camera calls. A foul must stand out on a table that was just right."""

from collections.abc import Iterator

from basics.text import Text, t
from companion.engine.fouls import Foul
from companion.engine.players import left_of
from companion.engine.senses import Lapse
from companion.engine.turns import turn_ended
from companion.games.farms_race.camera import kinds, works
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.camera.marches import assigned
from companion.games.farms_race.camera.memory import Debt
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.moves import check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import HERDS
from vision.sighting import TILE_ZONE

FORGOTTEN_AFTER = 1.0  # seconds

ASIDE = 1  # places that may be amiss in a way that has nothing to do with the foul

FORGOTTEN = frozenset(
    f"farms-race.{rule}" for rule in ("new-herd", "old-turmoil", "new-turmoil", "vp-token")
)
CALLED = frozenset(
    f"farms-race.{rule}"
    for rule in (
        "not-adjacent",
        "acted",
        "after-roll",
        "attacked-twice",
        "not-now",
        "not-yours",
        "site",
        "out-of-range",
        "retreat",
        "no-roll",
    )
)
"""None rests on a hand, a spy that may not have been tapped in, or a stand-in map's marks."""


def may_accuse(look: Look, step: Step, foul: Foul) -> bool:
    position, action = look.position, step.action
    known = all(position.seats[player].mutation != "other" for player in foul.players)
    plain = all(look.raw[t].sure and len(look.borders.get(t, "")) < 2 for t in step.pieces)
    whole_turn = isinstance(action, do.Retreat | do.EndTurn)
    evident = look.memory.began_in_step if whole_turn else look.memory.in_step
    march = isinstance(action, do.March)  # `suspects` has weighed its pieces
    evident |= isinstance(action, do.March) and _bystander(look, action)
    misplaced = foul.rule.endswith("not-now") and not march
    if isinstance(action, do.EndTurn) and look.memory.threw:
        return False
    if isinstance(action, do.Nuke) and look.amiss.keys() & position.regions != {action.region}:
        return False  # its real target may be half cleared
    return foul.rule in CALLED and known and (plain or march) and evident and not misplaced


def suspects(look: Look) -> Iterator[Step]:
    """Herds that went from one region to another as no rule allows, or a building that came."""
    position = look.position
    amiss = look.amiss_in(kinds.HERDS) or look.amiss
    if not 0 <= len(look.amiss) - len(amiss) <= ASIDE or amiss.keys() - position.regions.keys():
        return
    gone = [(place, patch.missing) for place, patch in amiss.items() if patch.missing]
    come = {t: p for p, patch in amiss.items() for t in patch.spare if t.sure or t in look.odd}
    lacking = sorted(kind for _, missing in gone for kind in missing.elements())
    if gone and not come:  # a doubtful reading will do, if it is of the very herd that has gone
        strays = ((t, place) for place in position.regions for t in look.strays(place))
        come = {token: place for token, place in strays if [token.kind] == lacking}
    if len({*come.values()}) != 1:
        return
    there, found = min(come.values()), sorted(token.kind for token in come)
    just_now = all(map(look.fresh, come)) and not (there in amiss and look.played_past(there))
    if not gone and just_now and found == [kinds.piece(position, look.who, "barn")]:
        yield look.step(works.purchase(look, look.who, "barn", there), pieces=come)
    if len(gone) != 1 or lacking != found or look.taken_back:
        return
    source, missing = gone[0]
    if owner := position.regions[source].owner:
        healthy, injured = (missing[kind] for kind in kinds.herd_kinds(position, owner))
        places = {there, *(place for token in come for place in look.borders.get(token, ()))}
        marches = {place: do.March(owner, source, place, healthy, injured) for place in places}
        fouled = source not in places and all(check(position, m) for m in marches.values())
        if healthy + injured != len(come) or not fouled:
            return
        if _reachable(look, owner):
            regroup = do.Regroup(owner, source, there, healthy, injured)
            yield look.step(regroup, len(places) == 1, come)
        elif not {source, there} <= look.memory.astride and not _excused(look, owner):
            yield look.step(marches[there], pieces=come)


def forgotten(look: Look) -> Lapse | None:
    """Only as its own turn is ended, and only while all that bears on it is right."""
    regions, ended = look.position.regions, turn_ended(look.seen, look.who)
    own = (debt for debt in look.memory.debts if debt.player == look.who)
    for debt in own if ended and len(look.amiss) <= ASIDE else ():
        around = look.position.bordering([debt.place]) if debt.place in regions else regions
        if look.amiss.keys() & {debt.place, *around} or look.amiss_in({debt.kind, *kinds.HERDS}):
            continue
        patch = look.patches.get(debt.place)
        unknown = look.position.seats[debt.player].mutation == "other" if debt.rule else True
        plain = patch and not unknown and not _blurred(look, debt) and _in_supply(look, debt)
        if debt.overdue and patch and plain:
            ringed = [token for token in patch.tokens if debt.by > 0 or token.kind == debt.kind]
            return Lapse(_call(debt), FORGOTTEN_AFTER, tuple(ringed))
    return None


def _blurred(look: Look, debt: Debt) -> bool:
    """Whether a piece there that is doubtful, or taken for another, may be the one that is owed."""
    patch = look.patches[debt.place]
    relabelled = any(t.kind != look.raw[t].kind == debt.kind for t in patch.tokens)
    guessed = any(token.kind == debt.kind != kind for token, kind in patch.guessed.items())
    stray = debt.place in look.ignored or any(not token.sure for token in patch.spare)
    return relabelled or guessed or stray


def _in_supply(look: Look, debt: Debt) -> bool:
    """By the table's own count, since a record that is a herd short would not know."""
    sides = kinds.herd_kinds(look.position, debt.player)
    out = sum(t.zone == TILE_ZONE and (t.kind in sides or not t.sure) for t in look.seen.tokens)
    sure = sum(t.zone == TILE_ZONE and t.kind in sides for t in look.seen.tokens)
    return debt.kind not in sides or min(out, sure + 1) < HERDS


def _bystander(look: Look, march: do.March) -> bool:
    """Whether another player has only now moved herds that no combat can have displaced."""
    position, turn = look.position, look.position.turn
    fought = {*turn.attacked, *position.bordering(turn.attacked)}
    new = all(look.oddity(place).position.turn.player == look.who for place in look.amiss)
    return march.player != look.who and new and march.source not in fought


def _excused(look: Look, mover: str) -> bool:
    """The next player may be early, and a flight may have been missed."""
    position = look.position
    if mover != look.who:
        return position.turn.rolled and mover == left_of(look.who, position.players)
    if position.turn.rolled:  # unless the dice were only passed on, before the turn had begun
        return any(debt.rule == "new-herd" and not debt.overdue for debt in look.memory.debts)
    return look.memory.start is None or mutation_of(position, mover).flies


def _reachable(look: Look, mover: str) -> bool:
    """Whether each herd is a step at most from where one began: a move was thought better of."""
    position, start = look.position, look.memory.start
    if mover != look.who or position.turn.rolled or start is None:
        return False
    sides = kinds.herd_kinds(position, mover)
    began = [place for place in start.controlled(mover) for _ in start.regions[place].herds]
    began += [p for p in start.task.region.split() if start.task.kind == "place"]
    now = [
        look.borders.get(token, (place,))
        for place in position.regions
        for token in look.patches[place].tokens
        if look.patches[place].guessed.get(token, token.kind) in sides
    ]

    def reaches(herd: int, slot: int) -> bool:
        around = {began[herd], *position.map.neighbours(began[herd])}
        if began[herd] in look.memory.astride:  # it may have been meant for the other side
            around.update(position.bordering(around & look.memory.astride))
        return not around.isdisjoint(now[slot])

    return len(assigned(len(began), len(now), reaches, {})) == len(now)


def _call(debt: Debt) -> Foul:
    name, place = debt.player, debt.place
    words: dict[str, tuple[Text, Text, Text]] = {
        "new-herd": (
            calls.TURN,
            t("{name} forgot the new herd in {place}.", name=name, place=place),
            t("Put it there now."),
        ),
        "old-turmoil": (
            calls.TURN,
            t("{name} forgot to remove the turmoil in {place}.", name=name, place=place),
            t("Take the token off now."),
        ),
        "new-turmoil": (
            calls.COMBAT,
            t("{name} forgot the turmoil token in {place}.", name=name, place=place),
            t("Put it there now."),
        ),
        "vp-token": (
            calls.COMBAT,
            t("{name} forgot the VP token for a conquest.", name=name),
            t("Take it now."),
        ),
    }
    section, what, fix = words[debt.rule]
    return calls.foul(debt.rule, section, name, what, fix=fix)
