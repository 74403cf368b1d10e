"""The host's corrections, and the counts of the lighter depths."""

from msgspec.structs import replace

from basics.text import t
from companion.rules.farms_race import actions as do
from companion.rules.farms_race import calls
from companion.rules.farms_race.economy import with_nukes
from companion.rules.farms_race.pieces import BUILDINGS, NEUTRAL, VP_SPIES
from companion.rules.farms_race.position import Herd, Position
from companion.rules.fouls import Foul

Correction = do.Tally | do.SetHerds | do.SetRegion | do.SetHand | do.SeenRegion | do.SeenTokens
_OF_THE_MAP = do.SetHerds | do.SetRegion | do.SeenRegion

_MOST = {"barns": BUILDINGS["barn"], "armories": BUILDINGS["armory"], "conquests": 99, "nukes": 99}


def check(position: Position, move: Correction) -> Foul | None:
    who = getattr(move, "player", None) or ""
    if isinstance(move, _OF_THE_MAP) and position.task.kind != "turn":
        what, fix = t("The map is corrected between moves."), t("Settle or undo this one first.")
        return calls.foul("busy", calls.TURN, who, what, fix=fix)
    if (
        isinstance(move, do.SetHand)
        and move.by < 0
        and not position.seats[who].seen.may_hold((move.resource,))
    ):
        return calls.cannot_pay(who, calls.TURN)
    if _possible(apply(position, move)):
        return None
    return calls.foul("impossible", calls.TURN, who, t("The box has too few pieces for that."))


def apply(position: Position, move: Correction) -> Position:
    match move:
        case do.Tally(player, "nukes", by):
            return with_nukes(position, player, by)
        case do.Tally(player, counter, by):
            return position.counted(player, counter, by)
        case do.SetHand(player, resource, by) if by < 0:
            return position.paid(player, (resource,))
        case do.SetHand(player, resource, by):
            return position.gained(player, (resource,) * by)
        case do.SeenTokens(player, conquests, unspent, spent):
            more = unspent + spent - position.count(player, "nukes")
            position = with_nukes(position, player, more).with_player(player, unspent=unspent)
            more = conquests - position.count(player, "conquests")
            return position.counted(player, "conquests", more)
        case do.SeenRegion():
            return _as_seen(position, move)
        case do.SetHerds(place, owner):
            herds = (Herd(),) * move.healthy + (Herd(True),) * move.injured
            new = (owner or NEUTRAL) if herds else position.regions[place].owner
            return position.with_region(place, owner=new, herds=herds)
    changes = {key: getattr(move, key) for key in ("building", "humans", "turmoil")}
    changes = {key: None if v == "none" else v for key, v in changes.items() if v is not None}
    if position.regions[move.region].owner is None:
        changes.pop("building", None)  # a building needs an owner: set the herds first
    return position.with_region(move.region, **changes)


def use_box(position: Position, move: do.UseBox) -> Position:
    """A deck that the app has begun to deal stays as it is."""
    box = replace(move.box, spies=position.options.box.spies) if any(position.drawn) else move.box
    return replace(position, options=replace(position.options, box=box))


def _as_seen(position: Position, move: do.SeenRegion) -> Position:
    """If that was a conquest, it has been made: its VP is counted with the tokens."""
    place, turn = move.region, position.turn
    if move.player == turn.player != turn.owners[place]:
        position = position.with_turn(owners=turn.owners | {place: None})
    region, sides = position.regions[place], [False] * move.healthy + [True] * move.injured
    acted = sorted(herd.acted for herd in region.herds if region.owner == move.player)
    unknown = [False] * (len(sides) - len(acted))
    return position.with_region(
        place,
        owner=move.player or NEUTRAL,
        herds=tuple(map(Herd, sides, (*unknown, *acted))),
        building=move.building,
        humans=move.humans,
        turmoil=move.turmoil,
    )


def _possible(position: Position) -> bool:
    players = position.players
    shown = [position.count(player, "vp_spies") for player in players]
    return (
        all(
            0 <= position.count(p, counter) <= most
            for p in players
            for counter, most in _MOST.items()
        )
        and min(shown) >= 0
        and sum(shown) <= len(VP_SPIES)
        and all(position.herds_in_supply(owner) >= 0 for owner in (*players, NEUTRAL))
    )
