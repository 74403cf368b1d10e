"""What came of an action, and what the table must now do. It reads only what everyone can see."""

from collections.abc import Iterator

from basics.text import Text, t, tn
from companion.engine.actions import Action
from companion.games.farms_race.guide.prompts import side_in_words
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat, economy, moves
from companion.games.farms_race.rules.pieces import NEUTRAL, in_words
from companion.games.farms_race.rules.position import FACE_DOWN, Position, strength
from companion.games.farms_race.rules.sums import Side


def of(before: Position, action: Action, after: Position) -> Iterator[Text]:
    if before.depth != "referee" or isinstance(action, do.UseBox) or not after.turn.round:
        return
    if isinstance(action, do.RedoTurn):
        yield t("Put everything back as this turn began, with new human tokens face down.")
        return
    before = moves.moved_on(before, action)
    corrected = type(action) in moves.CORRECTIONS and not moves.RULES[type(action)].tasks
    if corrected:
        yield from _control(before, action, after)
    else:
        yield from _damage(before, action, after)
        yield from _conquests(before, after)
    yield from _cards(before, action, after)
    yield from _standings(before, after)
    yield from _preparation(before, after)


def _control(before: Position, action: Action, after: Position) -> Iterator[Text]:
    for place, region in after.regions.items():
        if region.owner and region.owner != before.regions[place].owner:
            yield t("{name} controls {place}. That is no conquest.", name=region.owner, place=place)
        elif region.owner is None and before.regions[place].owner:
            yield t("Nobody controls {place} now.", place=place)
        if isinstance(action, do.SetHerds) and before.regions[place].humans and not region.humans:
            yield t("The humans in {place} are gone.", place=place)


def _damage(before: Position, action: Action, after: Position) -> Iterator[Text]:
    """Said once it has all been shared out."""
    fight = before.combat
    if after.task.kind == "damage":
        return
    if fight and after.combat and isinstance(action, do.CombatRoll | do.Damage):
        ours, theirs = map(side_in_words, combat.sides(after))
        yield t("Attackers left: {ours}. Defenders left: {theirs}.", ours=ours, theirs=theirs)
    elif fight and not after.combat:
        yield _holds(after, fight.region)
    elif not fight and not isinstance(action, do.March | do.Heal):
        for place in sorted(after.turn.nuked):
            if _units(after, place).life < _units(before, place).life or _blown(
                before, after, place
            ):
                yield _holds(after, place)


def _units(position: Position, place: str) -> Side:
    region = position.regions[place]
    return Side(*strength(region.herds), max(0, region.humans))


def _blown(before: Position, after: Position, place: str) -> bool:
    """Whether a nuke has taken a token that was face down, or left fewer humans than it showed."""
    return before.regions[place].humans == FACE_DOWN != after.regions[place].humans


def _holds(position: Position, place: str) -> Text:
    if not (left := _units(position, place)).dice and not position.regions[place].humans:
        return t("No herd or human is left in {place}.", place=place)
    if owner := position.regions[place].owner:
        return t(
            "Left in {place} for {name}: {side}.", place=place, name=owner, side=side_in_words(left)
        )
    return t("Left in {place}: {side}.", place=place, side=side_in_words(left))


def _conquests(before: Position, after: Position) -> Iterator[Text]:
    who = before.turn.player
    won = after.count(who, "conquests") - before.count(who, "conquests")
    for place in after.controlled(who):
        was, former = before.regions[place], before.turn.owners.get(place)
        if was.owner == who:
            continue
        if was.prize and won:
            yield tn(
                "{name} takes {n} VP token from {place}.",
                "{name} takes {n} VP tokens from {place}.",
                won,
                name=who,
                place=place,
            )
        elif won:
            yield t(
                "{name} conquers {place}: take a VP token, and put turmoil there.",
                name=who,
                place=place,
            )
        elif former not in (None, NEUTRAL, who) and not before.map.scenario:
            yield t("{name} conquers {place}: no VP, as it was in turmoil.", name=who, place=place)
        if was.building and was.owner:
            yield t("{name} loses the building in {place}.", name=was.owner, place=place)


def _cards(before: Position, action: Action, after: Position) -> Iterator[Text]:
    """A harvest follows from the map. Of a theft, only the number of cards is known."""
    if isinstance(action, do.Roll | do.Pick):
        for player, cards in economy.harvest(before, action).items():
            if cards:
                yield t("{name} collects {cards}.", name=player, cards=in_words(cards))
    elif isinstance(action, do.Play | do.Seize | do.Steal | do.HandOver):
        for player in after.players:
            if (n := before.seats[player].seen.size - after.seats[player].seen.size) > 0:
                yield tn("{name} loses {n} card.", "{name} loses {n} cards.", n, name=player)


def _standings(before: Position, after: Position) -> Iterator[Text]:
    if before.built(NEUTRAL, "armory") > after.built(NEUTRAL, "armory"):
        yield t("The neutral Armory is destroyed.")
    if after.nukiest and after.nukiest != before.nukiest:
        yield t("{name} takes the Nukiest Award.", name=after.nukiest)
    elif before.nukiest and not after.nukiest:
        yield t("{name} gives back the Nukiest Award.", name=before.nukiest)
    for player in after.players if before.turn.round else ():
        if _is_out(after, player) and not _is_out(before, player):
            yield t("{name} is eliminated.", name=player)
        elif _is_out(before, player) and not _is_out(after, player):
            yield t("{name} is back in the game.", name=player)
    if before.winners is not None and after.winners is None:
        yield t("The game is not over after all: play goes on.")


def _is_out(position: Position, player: str) -> bool:
    attacking = position.combat and player == position.turn.player
    return not (attacking or position.controlled(player))


def _preparation(before: Position, after: Position) -> Iterator[Text]:
    who = after.turn.player
    if (before.turn.round, before.turn.player) == (after.turn.round, who):
        return
    if after.map.scenario and before.turn.round not in (0, after.turn.round):
        yield t("Take a token off the timer.")
    grown = [p for p, now in after.regions.items() if len(now.herds) > len(before.regions[p].herds)]
    if neutral := tuple(place for place in grown if after.regions[place].owner == NEUTRAL):
        yield t("The neutral species gets a new herd in {places}.", places=neutral)
    if own := tuple(place for place in grown if after.regions[place].owner == who):
        yield t("{name} gets a new herd in {places}.", name=who, places=own)
    if calm := tuple(
        p for p, now in after.regions.items() if before.regions[p].turmoil > now.turmoil
    ):
        yield t("Remove the turmoil from {places}.", places=calm)
