"""What the camera says about a table that is not as the record has it."""

from collections import Counter
from collections.abc import Iterator

from basics.text import Text, t
from companion.engine.senses import Difference
from companion.games.farms_race.camera import dice, fights, kinds
from companion.games.farms_race.camera.look import Look
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from vision.sighting import DICE_ZONE, TILE_ZONE


def differences(look: Look) -> Iterator[Difference]:
    position, seen = look.position, look.seen
    if position.regions and look.memory.grid is None and TILE_ZONE not in seen.hidden:
        yield Difference(t("I cannot find this map among the tiles."), grace=20)
    if not look.clear or not position.turn.round:
        return
    if damage := fights.reading(look):
        yield Difference(damage, grace=0)
        return
    if hint := _hint(look):
        yield Difference(hint, grace=3)
    forgotten = {debt.place for debt in look.memory.debts if debt.overdue and debt.rule}
    for place, patch in look.patches.items():
        fighting = position.combat and position.combat.region == place
        odd = {*patch.missing, *(token.kind for token in patch.spare)}
        tally = fighting and odd <= {*kinds.HUMANS.values()}  # their token is changed afterwards
        if place in forgotten or (place in look.amiss and not tally):
            found, recorded = look.found(place) + look.owed(place), look.record[place]
            what = t(
                "{place}: the record has {recorded}, and I see {seen}.",
                place=place.removeprefix(kinds.purse("")),
                recorded=_in_words(recorded - found),
                seen=_in_words(found - recorded),
            )
            yield Difference(what, tuple(patch.spare or patch.tokens), grace=4)


def played_on(look: Look) -> bool:
    """Whether the next player has new herds, and this one's turn has not been ended."""
    position, end = look.position, do.EndTurn(look.who)
    if not look.clear or not look.amiss or check(position, end):
        return False
    player = apply(position, end).turn.player
    herd = kinds.piece(position, player, "herd")
    homes = (place for place in position.controlled(player) if position.regions[place].building)
    moved = any(patch.missing[herd] for patch in look.amiss.values())
    return not moved and any(look.spare(place, herd) for place in homes)


def _hint(look: Look) -> Text | None:
    position, name = look.position, look.position.task.who
    own = kinds.purse(name)
    threw = look.memory.threw or dice.thrown(look.memory, look.seen, DICE_ZONE)
    if threw and not position.turn.rolled:
        return t("I cannot read the resource dice: tap them in.")
    if own in look.patches and look.spare(own, kinds.SPENT) and position.seats[name].unspent:
        return t("{name}: tap where the nuke went.", name=name)
    built = [kinds.piece(position, name, form) for form in ("barn", "armory")]
    if position.hands_followed and any(look.spare(p, *built, kinds.NUKE) for p in look.patches):
        return t("{name}: pay for that on your phone.", name=name)
    return None


def _in_words(pieces: Counter[str]) -> Text | tuple[Text, ...]:
    neutral = t("neutral herd")
    names = (t("{n} × {piece}", n=n, piece=kinds.KINDS.get(k, neutral)) for k, n in pieces.items())
    return tuple(names) or t("nothing more")
