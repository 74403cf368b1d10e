"""The host's corrections. Each says what is on the table: none conquers, or hands anything over.

One that would leave an impossible table is refused, with what to correct first.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.fouls import Foul
from companion.engine.results import leaders
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import calls, counting, spies
from companion.games.farms_race.rules.economy import STRADDLED, with_nukes
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL, VP_SPIES
from companion.games.farms_race.rules.position import Herd, Herds, Position

_HERDS_FIRST = t("Correct the herds there first.")
_BUILDING_FIRST = t("Correct the building there first.")

# The map


def check_herds(position: Position, move: do.SetHerds) -> Foul | None:
    who, place, region = move.player or "", move.region, position.regions[move.region]
    anothers = region.owner not in (None, move.player or NEUTRAL)
    if foul := _check_between_moves(position, who):
        return foul
    if anothers and region.building and (move.healthy or move.injured):
        what = t("The building in {place} is of another species.", place=place)
        return calls.correct_first(who, what, _BUILDING_FIRST)
    if anothers and region.herds and move.player and not (move.healthy or move.injured):
        what = t("The herds in {place} are of another species.", place=place)
        return calls.correct_first(who, what, t("Name their owner to take them off."))
    return _check_result(position, set_herds(position, move), who)


def set_herds(position: Position, move: do.SetHerds) -> Position:
    herds, region = _herds(position, move), position.regions[move.region]
    owner = (move.player or NEUTRAL) if herds else region.owner
    after = position.with_region(move.region, owner=owner, herds=herds)
    if herds and not mutation_of(position, owner).befriends_humans:
        after = after.with_region(move.region, humans=0, peeked=None)  # herds there killed them
    if herds and owner != region.owner and position.map.scenario:
        # VP tokens wait only in the neutral species' regions. Whoever took them counts them.
        prize = position.map.regions[move.region].prize if owner == NEUTRAL else 0
        after = after.with_region(move.region, prize=prize)
    return _with_control(position, after, move.region)


def check_region(position: Position, move: do.SetRegion) -> Foul | None:
    if foul := _check_between_moves(position, ""):
        return foul
    if move.building not in (None, "none") and position.regions[move.region].owner is None:
        what = t("A building needs an owner, and nobody controls {place}.", place=move.region)
        return calls.correct_first("", what, _HERDS_FIRST)
    return _check_result(position, set_region(position, move), "")


def set_region(position: Position, move: do.SetRegion) -> Position:
    after = position
    if move.building:
        building = None if move.building == "none" else move.building
        after = after.with_region(move.region, building=building)
    if move.humans is not None:
        after = after.with_region(move.region, humans=move.humans, peeked=None)
    if move.turmoil is not None:
        after = after.with_region(move.region, turmoil=move.turmoil)
    return _with_control(position, after, move.region)


def check_seen(position: Position, move: do.SeenRegion) -> Foul | None:
    who = move.player or ""
    return _check_between_moves(position, who) or _check_result(
        position, seen_region(position, move), who
    )


def seen_region(position: Position, move: do.SeenRegion) -> Position:
    """A region that a camera finds empty may have been nuked, so it can still be conquered."""
    after = as_seen(position, move)
    if after.regions[move.region].owner in (None, position.turn.player):
        return after
    return _with_control(position, after, move.region)


def as_seen(position: Position, move: do.SeenRegion) -> Position:
    """If that was a conquest, it has been made: its VP is counted with the tokens."""
    place, turn = move.region, position.turn
    if move.player == turn.player != turn.owners[place]:
        position = position.with_turn(owners=turn.owners | {place: None})
    return position.with_region(
        place,
        owner=move.player or NEUTRAL,
        herds=_herds(position, move),
        building=move.building,
        humans=move.humans,
        turmoil=move.turmoil,
    )


def set_terrain(position: Position, move: do.SetTerrain) -> Position:
    """It holds for a first turn that is played again, too."""
    tiles, earlier = position.map.regions, position.before_turn
    tile = replace(tiles[move.region], terrain=move.terrain)
    return replace(
        position,
        map=replace(position.map, regions=tiles | {move.region: tile}),
        before_turn=earlier and set_terrain(earlier, move),
    )


def _herds(position: Position, move: do.SetHerds | do.SeenRegion) -> Herds:
    """Herds that have acted stay so, but are the first to go if there are now fewer."""
    region, sides = position.regions[move.region], [False] * move.healthy + [True] * move.injured
    acted = sorted(herd.acted for herd in region.herds if region.owner == move.player)
    unknown = [False] * (len(sides) - len(acted))
    return tuple(map(Herd, sides, (*unknown, *acted)))


def _with_control(before: Position, after: Position, place: str) -> Position:
    """Whoever is found there has held it since the turn began, and can be conquered.

    A region that was nuked or attacked in this turn, and is found empty, was lost that way.
    """
    owner, turn = after.regions[place].owner, after.turn
    if owner == before.regions[place].owner:
        return after
    after = after.with_region(place, peeked=None)
    if owner is None and place in turn.nuked | turn.attacked:
        return after
    return after.with_turn(owners=turn.owners | {place: owner})


def _check_between_moves(position: Position, who: str) -> Foul | None:
    if position.task.kind in ("turn", "count-up"):
        return None
    what, fix = t("The map is corrected between moves."), t("Settle or undo this one first.")
    return calls.foul("busy", calls.TURN, who, what, fix=fix)


def _check_result(before: Position, after: Position, who: str) -> Foul | None:
    """A flaw that was there already does not stand in the way of mending another."""
    old = [*_flaws(before)]
    flaw = next((flaw for flaw in _flaws(after) if flaw not in old), None)
    return calls.correct_first(who, *flaw) if flaw else counting.check_pieces(after, who)


def _flaws(position: Position) -> Iterator[tuple[Text, Text]]:
    """What no game could leave on the map, and what to correct."""
    for place, region in position.regions.items():
        owner, tile = region.owner, position.map.regions[place]
        if owner is None:
            continue
        if owner == NEUTRAL and not position.map.scenario:
            yield t("Only a scenario has a neutral species."), t("Name the player.")
        if region.humans and not mutation_of(position, owner).befriends_humans:
            yield (
                t("Only Adorable can share {place} with humans.", place=place),
                t("First take off whichever is not there."),
            )
        if owner == NEUTRAL and region.building not in (None, tile.building):
            what = t("The map gives the neutral species no such building in {place}.", place=place)
            yield what, t("Correct the map first, under “Your box”.")
        if owner != NEUTRAL and region.building == "both":
            yield t("No region has two buildings."), t("Choose one.")
        if owner != NEUTRAL and region.building and position.under_neutral_armory(place):
            yield STRADDLED, t("Correct that Armory first.")


# Cards


def check_hand(position: Position, move: do.SetHand) -> Foul | None:
    hand = position.seats[move.player].hand
    if foul := _check_followed(position, move.player):
        return foul
    if move.by >= 0 or (hand.may_hold((move.resource,)) if move.resource else hand.size):
        return None
    what = t("{name} has no such card to put back.", name=move.player)
    return calls.foul("resources", calls.TURN, move.player, what, fix=t("Look at the hand again."))


def set_hand(position: Position, move: do.SetHand) -> Position:
    who, own = move.player, position.seats[move.player]
    if move.resource and move.by < 0:
        return position.paid(who, (move.resource,))
    if move.resource:
        return position.gained(who, (move.resource,) * move.by)
    hand, seen = (
        cards.minus_unseen(1) if move.by < 0 else cards.plus(unseen=move.by)
        for cards in (own.hand, own.seen)
    )
    return position.with_player(who, hand=hand, seen=seen)


def check_spies(position: Position, move: do.SetSpies) -> Foul | None:
    who, own = move.player, position.seats[move.player]
    if foul := _check_followed(position, who):
        return foul
    if move.by < 0 and not own.spies + own.new_spies:
        return calls.foul("impossible", calls.SPIES, who, t("A count cannot go below 0."))
    return spies.check_deck(position, who) if move.by > 0 else None


def set_spies(position: Position, move: do.SetSpies) -> Position:
    """Nobody knows when an added spy was bought, so it can be played at once."""
    who, own = move.player, position.seats[move.player]
    if move.by >= 0:
        cards = (move.drawn,) * move.by
        position = replace(position, drawn=position.drawn + cards)
        return position.with_player(who, spies=own.spies + cards)
    pile = "new_spies" if own.new_spies else "spies"
    *kept, card = getattr(own, pile)
    drawn = [*position.drawn]
    drawn.remove(next(face for face in (card, None, *drawn) if face in drawn))
    return replace(position, drawn=tuple(drawn)).with_player(who, **{pile: tuple(kept)})


def check_unplay(position: Position, move: do.Unplay) -> Foul | None:
    if move.card not in position.played:
        what = t("That spy has not been played.")
        return calls.correct_first(move.player, what, t("Correct the number of spies instead."))
    return _check_followed(position, move.player) or counting.check_pieces(
        unplay(position, move), move.player
    )


def unplay(position: Position, move: do.Unplay) -> Position:
    """A VP spy's point goes with it. What any other spy did is corrected by itself."""
    who, played = move.player, [*position.played]
    played.remove(move.card)
    face = move.card if position.options.hands == "app" else None  # a real card is unseen again
    position = position.with_player(who, spies=(*position.seats[who].spies, face))
    position = replace(position, played=tuple(played))
    return position.counted(who, "vp_spies", -1) if move.card in VP_SPIES else position


def _check_followed(position: Position, who: str) -> Foul | None:
    if position.hands_followed:
        return None
    what = t("The camera follows the table, and the cards are left to you.")
    return calls.correct_first(who, what, t("There is nothing to correct."))


# Tokens and mutations


def check_nukes(position: Position, move: do.SetNukes | do.SeenTokens) -> Foul | None:
    return counting.check_pieces(set_nukes(position, move), move.player)


def set_nukes(position: Position, move: do.SetNukes | do.SeenTokens) -> Position:
    more = move.unspent + move.spent - position.count(move.player, "nukes")
    return with_nukes(position, move.player, more).with_player(move.player, unspent=move.unspent)


def seen_tokens(position: Position, move: do.SeenTokens) -> Position:
    more = move.conquests - position.count(move.player, "conquests")
    return set_nukes(position, move).counted(move.player, "conquests", more)


def check_nukiest(position: Position, move: do.SetNukiest) -> Foul | None:
    """At a lighter depth the nukes need not have been counted."""
    nukes = {player: position.count(player, "nukes") for player in position.players}
    holders = leaders(nukes) if any(nukes.values()) else (None,)
    if position.depth != "referee" or move.player in holders:
        return None
    what = t("The Nukiest Award goes with the most nukes.")
    return calls.correct_first(move.player or "", what, t("Correct the nukes first."))


def check_mutation(position: Position, move: do.SetMutation) -> Foul | None:
    who = move.player
    if position.depth != "referee":
        return None
    if position.turn.round and position.task.kind not in ("place", "turn", "count-up"):
        what = t("A mutation is corrected between moves.")
        return calls.correct_first(who, what, t("Settle or undo this one first."))
    taken = [own.mutation for name, own in position.seats.items() if name != who]
    if move.mutation not in (None, "other") and move.mutation in taken:
        what = t("Another player has that mutation.")
        return calls.correct_first(who, what, t("Correct theirs first."))
    return _check_result(position, counting.set_mutation(position, move), who)
