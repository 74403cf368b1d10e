"""Works out the prizes of a round of UFO Farmer whose reveals could not be followed."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, product

from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera.ledger import PUT_DOWN, could_hold
from companion.games.ufo_farmer.camera.look import Look, herd, listed
from companion.games.ufo_farmer.camera.ships import Candidates
from companion.games.ufo_farmer.rules.actions import Settle
from companion.games.ufo_farmer.rules.checks import check
from companion.games.ufo_farmer.rules.pieces import ANIMALS, ANY_PRIZE, REVEALED, Animals, prizes

MAX_ANSWERS = 6
PHANTOM = 0.6  # of a misreading: how much it takes to believe that a doubtful thing is no animal


def settlements(look: Look) -> Candidates:
    """Those that need the fewest pieces to have been misread."""
    position = look.position
    remaining = [player for player, turn in position.turns.items() if turn.kept is None]
    covered = [animal for ship in look.new for animal in look.under(ship)]
    most = look.out_of_sight - look.short - len(covered)
    least = most - (len(look.new) - len(covered))
    leeway = int(look.played_on)  # with the next round begun, a near miss is worth a question
    if least - leeway > 2 * len(remaining) or not _over(look, remaining):
        return
    gone = position.table - herd([*look.field, *covered])
    seen_won = sum(look.gain(player).total() for player in remaining)
    doubtful = sum(not animal.sure for animal in look.returned)
    surely_won = sum(max(look.gain(p).total(), look.touched(p)) for p in remaining)
    idle = not all(map(look.touched, remaining)) and most - surely_won >= REVEALED
    ranked: dict[tuple[float, int], list[Settle]] = {}
    for picks in product(*(_options(look, player).items() for player in remaining)):
        won = {p: prize for p, (prize, _) in zip(remaining, picks, strict=True) if prize}
        kept = Counter(animal for prize in won.values() for animal in prize)
        phantoms = min(doubtful, max(0, kept.total() - most))
        miscount = max(0, least - kept.total(), kept.total() - most - phantoms)
        misfit, piled = (kept - gone).total(), kept.total() - seen_won
        # So many under piles may as well be under ships that nobody has lifted yet.
        unlifted = piled > 0 and not covered and (misfit or (piled >= REVEALED and idle))
        if miscount <= leeway and not unlifted and not check(position, Settle(won)):
            errors = miscount + misfit + PHANTOM * phantoms + sum(errors for _, errors in picks)
            ranked.setdefault((errors, miscount), []).append(Settle(won))
    if not ranked:
        return
    errors, miscount = min(ranked)
    best = ranked[errors, miscount]
    all_in_sight = not errors and least == most == seen_won and look.phase != "cover"
    if covered or look.seen.lasted >= PUT_DOWN or (all_in_sight and seen_won):
        sure = len(best) == 1 and not miscount
        for settle in best[:MAX_ANSWERS]:
            memory = look.with_inferred({p: settle.prizes.get(p, ()) for p in remaining})
            yield Candidate(settle, memory, sure and _as_revealed(look, settle, remaining))


def _as_revealed(look: Look, settle: Settle, remaining: list[str]) -> bool:
    """If not, somebody may yet take the prize that they have forgotten."""
    turns = ((player, look.position.turns[player].revealed) for player in remaining)
    return all(settle.prizes.get(p, ()) in prizes(three) for p, three in turns if three)


def _over(look: Look, remaining: list[str]) -> bool:
    """Whether the table is as a round leaves it, and not as it is when moves are taken back."""
    if look.seen.hidden or look.found or not all(map(look.cleared, look.position.players)):
        return False
    begun = len(look.position.ships) > len(remaining)
    return look.phase != "cover" or ((look.blind or begun) and any(map(look.excess, remaining)))


def _options(look: Look, player: str) -> dict[Animals, int]:
    """Each prize that the base could hold, and how many signs speak against it."""
    shown = look.position.turns[player].revealed or listed(herd(look.shown(player)))
    rests = combinations_with_replacement(ANIMALS, max(0, REVEALED - len(shown)))
    threes = (three for rest in rests for three in combinations((*shown, *rest), REVEALED))
    fair = [*dict.fromkeys(prize for three in threes for prize in prizes(three))]
    gain, touched = look.gain(player), look.touched(player)
    return {
        prize: (prize not in fair) + (bool(prize) and not touched) + (not gain <= Counter(prize))
        for prize in (ANY_PRIZE if touched else ((), *fair))
        if could_hold(look, player, prize) or (prize in fair and len(prize) == gain.total() == 1)
    }
