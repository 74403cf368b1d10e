"""Which reveals and prizes would explain where UFO Farmer's animals now are."""

from collections import Counter

from msgspec.structs import replace

from companion.engine.actions import Action, Overrule
from companion.engine.costs import EVIDENT, FOUL, MARGIN, runner_up
from companion.engine.places import near
from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera import hauls
from companion.games.ufo_farmer.camera.hauls import Account
from companion.games.ufo_farmer.camera.picture import FIELD, Picture, base_zone, herd, listed
from companion.games.ufo_farmer.camera.ships import Candidates
from companion.games.ufo_farmer.rules.actions import Keep, Reveal, Settle
from companion.games.ufo_farmer.rules.checks import check
from companion.games.ufo_farmer.rules.pieces import Animals, prizes
from vision.sighting import Token

# Seconds of stillness, after which play goes on without an animal that has not been seen again.
PRIZE_UNSEEN = 2.0
NOT_RETURNED = 10.0


def moves(picture: Picture) -> Candidates:
    player = picture.who
    if picture.cleared(player):
        yield from _put_away(picture)
    elif picture.phase == "reveal" and (tokens := hauls.shown(picture, player)):
        costs = hauls.readings(picture, player)
        memory = picture.with_round(shown=picture.round.shown | {player: tokens})
        for three, cost in costs.items():
            if (cost := cost - runner_up(costs.values())) < MARGIN:
                pieces = _read_as(tokens, three)
                yield Candidate(_reveal(picture, three), memory, cost=cost, pieces=pieces)


def round_unseen(picture: Picture) -> bool:
    """True if prizes were taken and animals came back, while the record is still at the covers."""
    players = picture.position.playing
    moved = len(picture.come) >= len(players) and any(herd(picture.arrivals(p)) for p in players)
    return picture.phase == "cover" and moved and not picture.afloat and not picture.seen.hidden


def late_prizes(picture: Picture) -> Candidates:
    """An animal that comes into a base out of season is a foul if it has left the field."""
    for player in picture.position.playing if picture.in_step and picture.vanished else ():
        earlier = picture.memory.bases.get(player, ())
        arrivals = [t for t in picture.arrivals(player) if not (t.beside or near(t, earlier))]
        if picture.all_clear and (taken := herd(arrivals) & herd(picture.vanished)):
            keep = Keep(player, listed(taken))
            yield Candidate(keep, picture.memory, cost=EVIDENT, pieces=tuple(arrivals))


def unreturned(picture: Picture) -> bool:
    """True if an animal has not come back, and may be under the prize of the awaited player."""
    if picture.phase != "keep" or not (picture.arrivals(picture.who) and _countable(picture)):
        return False
    fair = (account for account in hauls.accounts(picture) if not _unfair(picture, account))
    return next((account.lacking for account in fair), False)


def _countable(picture: Picture) -> bool:
    clear = picture.clear(FIELD, base_zone(picture.who)) and picture.cleared(picture.who)
    return clear and bool(picture.memory.bases) and hauls.anything_put_away(picture)


def _put_away(picture: Picture) -> Candidates:
    """One candidate for each prize that the likeliest accounts give the awaited player."""
    if not _countable(picture):
        return
    outcomes: dict[object, tuple[Account, tuple[Action, ...]]] = {}
    for account in hauls.accounts(picture):
        prize = account.hauls[picture.who].prize, _unfair(picture, account)
        if (key := tuple(_settled(picture, account).items()) or prize) not in outcomes:
            outcomes[key] = account, _actions(picture, account)
    nothing_yet = (account.cost for account, actions in outcomes.values() if not actions)
    reference = min([runner_up(account.cost for account, _ in outcomes.values()), *nothing_yet])
    fair = next(
        (account for account, _ in outcomes.values() if not _unfair(picture, account)), None
    )
    finished = fair is None or _has_lasted(picture, fair)
    pieces = tuple(picture.arrivals(picture.who)) or hauls.shown(picture, picture.who)
    for account, actions in outcomes.values():
        unfair = _unfair(picture, account)
        if actions and (finished or (unfair and _has_lasted(picture, account))):
            cost = account.cost - reference - FOUL * unfair  # the follower adds it again
            memory = replace(picture.memory, field=picture.on_field, prize_cost=account.cost)
            yield Candidate(actions[0], memory, cost=cost, pieces=pieces, then=actions[1:])


def _settled(picture: Picture, account: Account) -> dict[str, Animals]:
    """All the prizes that are still due, if the round is over and the next reveal went unseen."""
    turns = picture.position.turns
    due = {p: haul.prize for p, haul in account.hauls.items() if turns[p].kept is None}
    if None in due.values() or turns[picture.who].revealed or hauls.shown(picture, picture.who):
        return {}
    return {player: prize or () for player, prize in due.items()}


def _actions(picture: Picture, account: Account) -> tuple[Action, ...]:
    player, turns = picture.who, picture.position.turns
    _, three, prize = account.hauls[player]
    if settled := _settled(picture, account):
        return (Settle({p: prize for p, prize in settled.items() if prize}),)
    if prize is None or not three:
        return ()
    if picture.phase == "reveal":
        return _reveal(picture, three), Keep(player, prize)
    return (Keep(player, prize, None if three == turns[player].revealed else three),)


def _unfair(picture: Picture, account: Account) -> bool:
    _, three, prize = account.hauls[picture.who]
    return bool(three) and prize not in prizes(three)


def _has_lasted(picture: Picture, best: Account) -> bool:
    """False while an animal that is nowhere to be seen may still be in somebody's hand."""
    player, position = picture.who, picture.position
    later = (p for p in position.playing if p != player and not position.turns[p].revealed)
    if picture.new or any(hauls.shown(picture, p) for p in later):
        return picture.all_clear or not best.lacking
    unseen = best.hauls[player].prize and not picture.arrivals(player)
    wait = NOT_RETURNED if best.lacking else PRIZE_UNSEEN if unseen else 0
    return picture.seen.lasted >= wait


def _reveal(picture: Picture, three: Animals) -> Action:
    """Where two of the camera's readings disagree, nobody is accused."""
    reveals = Reveal(picture.who, three), Reveal(picture.who, three, unwatched=True)
    legal = (reveal for reveal in reveals if not check(picture.position, reveal))
    return next(legal, Overrule(reveals[1]))


def _read_as(tokens: tuple[Token, ...], three: Animals) -> tuple[Token, ...]:
    """The one doubtful token, with the species that this reading gives it."""
    doubtful, rest = [t for t in tokens if not t.sure], listed(Counter(three) - herd(tokens))
    return (replace(doubtful[0], kind=rest[0]),) if len(doubtful) == len(rest) == 1 else ()
