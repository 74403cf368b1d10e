"""Works out the prizes of a round of UFO Farmer whose reveals could not be followed."""

from collections import Counter
from itertools import product

from companion.rules.senses import Candidate
from companion.rules.ufo_farmer.actions import Settle
from companion.rules.ufo_farmer.checks import check
from companion.rules.ufo_farmer.hauls import PUT_DOWN, Animals, could_hold
from companion.rules.ufo_farmer.look import Look, herd, listed
from companion.rules.ufo_farmer.pieces import ANY_PRIZE, REVEALED, prizes
from companion.rules.ufo_farmer.ships import Candidates

MAX_ANSWERS = 6


def settlements(look: Look) -> Candidates:
    position = look.position
    remaining = [player for player, turn in position.turns.items() if turn.kept is None]
    covered = [animal for ship in look.new for animal in look.under(ship)]
    most = look.out_of_sight - look.short - len(covered)
    least = most - (len(look.new) - len(covered))
    leeway = int(look.played_on)  # with the next round begun, a near miss is worth a question
    if least - leeway > 2 * len(remaining) or not _over(look, remaining, bool(covered)):
        return
    gone = position.table - herd([*look.field, *covered])
    seen_won = sum(look.gain(player).total() for player in remaining)
    ranked: dict[tuple[int, ...], list[Settle]] = {}
    for won in product(*(_options(look, player) for player in remaining)):
        kept = Counter(animal for prize in won for animal in prize)
        miscount = max(0, least - kept.total(), kept.total() - most)
        misfit, piled = (kept - gone).total(), kept.total() - seen_won
        # So many under piles may as well be under ships that nobody has lifted yet.
        doubtful = piled > 0 and not covered and (misfit or piled >= REVEALED)
        settle = Settle({p: prize for p, prize in zip(remaining, won, strict=True) if prize})
        if miscount <= leeway and not doubtful and not check(position, settle):
            untouched = sum(not look.touched(player) for player in settle.prizes)
            unseen = sum(not look.gain(p) <= Counter(settle.prizes.get(p, ())) for p in remaining)
            ranked.setdefault((miscount + misfit + untouched + unseen, miscount), []).append(settle)
    if ranked:
        best, memory = ranked[min(ranked)], look.with_bases(*position.players)
        sure = len(best) == 1 and not min(ranked)[1]
        yield from (Candidate(settle, memory, sure) for settle in best[:MAX_ANSWERS])


def _over(look: Look, remaining: list[str], next_begun: bool) -> bool:
    """Whether the table is as a round leaves it, and not as it is when moves are taken back."""
    if look.seen.hidden or look.found or not all(map(look.cleared, look.position.players)):
        return False
    if look.phase == "cover":
        begun = len(look.position.ships) > len(remaining)
        if not ((look.blind or begun) and any(map(look.excess, remaining))):
            return False
    return next_begun or look.seen.lasted >= PUT_DOWN


def _options(look: Look, player: str) -> list[Animals]:
    shown = look.position.turns[player].revealed or listed(herd(look.shown(player)))
    fair = prizes(shown) if len(shown) == REVEALED else ANY_PRIZE
    seen = listed(look.gain(player)), listed(look.excess(player))
    return [prize for prize in dict.fromkeys((*fair, *seen)) if could_hold(look, player, prize)]
