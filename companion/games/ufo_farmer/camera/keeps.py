"""Which prizes would explain where UFO Farmer's animals now are."""

from collections import Counter
from itertools import combinations

from msgspec.structs import replace

from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera.ledger import PUT_DOWN, Ledger, choosing, could_hold
from companion.games.ufo_farmer.camera.look import SPECIES, Look, base_zone, herd, listed
from companion.games.ufo_farmer.camera.memory import Memory
from companion.games.ufo_farmer.camera.mending import belated
from companion.games.ufo_farmer.camera.reveals import but_one
from companion.games.ufo_farmer.camera.ships import Candidates
from companion.games.ufo_farmer.rules.actions import Keep
from companion.games.ufo_farmer.rules.pieces import REVEALED, Animals, prizes

GIVEN_UP = 10.0  # seconds of stillness, after which play goes on without an animal that is not back


def unreturned(look: Look) -> bool:
    """Whether the awaited player has cleared away more than any fair prize accounts for."""
    if look.phase != "keep" or not look.cleared(look.who):
        return False
    revealed = look.position.turns[look.who].revealed
    ledger, due = Ledger(look, revealed), prizes(revealed)
    more = (
        kept for n in range(len(due[0]) + 1, REVEALED + 1) for kept in combinations(revealed, n)
    )
    wolves: list[Animals] = [("wolf",)] if "wolf" in revealed and len(due[0]) == 1 else []
    return not any(ledger.fits(p, exact=False) for p in due) and any(
        map(ledger.fits, [*more, *wolves])
    )


def keeps(look: Look) -> Candidates:
    player, revealed = look.who, look.position.turns[look.who].revealed
    ledger, due = Ledger(look, revealed), prizes(revealed)
    gain, excess = listed(look.gain(player)), look.excess(player)
    if not look.clear(base_zone(player)):
        return
    unfair = not any(excess <= Counter(prize) for prize in due)
    as_seen = look.position.ships_each > REVEALED and ledger.all_back(gain) and ledger.fits(gain)
    if not (as_seen or any(map(ledger.fits, due))) and (misread := _misreadings(look)):
        yield from misread
        return
    if unfair and (
        ledger.lacks(excess)
        or (
            look.grown(player) >= excess.total() > len(due[0])
            and ledger.fits(listed(excess), exact=False)
        )
    ):
        yield _keep(look, listed(excess))
        return
    if not look.cleared(player):
        return
    denied = player in look.round.vouched and look.all_clear and gain not in due
    if denied and (unfair or not look.touched(player)):
        yield _keep(look, gain)  # people have turned down every fair reading
        return
    held = [prize for prize in due if unfair or could_hold(look, player, prize)]
    fitting = [p for p in held if ledger.fits(p, fair=True)] or [p for p in held if ledger.fits(p)]
    # A fourth animal that is still under its ship looks just like a prize under a pile.
    unseen = not gain and not look.touched(player) and ledger.all_back(())
    fitting = [p for p in fitting if Counter(gain) <= Counter(p)] or fitting
    if fitting := [prize for prize in fitting if not (prize and unseen)]:
        yield from (_keep(look, prize, len(fitting) == 1) for prize in fitting)
        return
    adding_up = [prize for prize in due if ledger.fits(prize)]
    guessed = listed(look.gain(player) + look.guessed_gain(player))
    if not adding_up and guessed not in (gain, *due) and ledger.lacks(Counter(guessed)):
        yield _keep(look, guessed)  # the count bears the camera's guess out
        return
    plain_to_see = ledger.all_back(gain) and not any(map(look.is_new, look.on_the_line(player)))
    if 0 < len(gain) <= len(due[0]) and look.piled(player):
        plain_to_see = False  # the rest of the prize may be under it
    if gain not in due and plain_to_see and ledger.fits(gain, exact=False):
        yield _keep(look, gain)
        return
    adding_up = adding_up or [prize for prize in held if ledger.fits(prize, exact=False)]
    later = (p for p, turn in look.position.turns.items() if p != player and not turn.revealed)
    waited = look.seen.lasted >= (GIVEN_UP if unreturned(look) else PUT_DOWN)
    if look.all_clear and (waited or look.afloat or any(map(look.shown, later))):
        plain = [prize for prize in held if set(prize) == set(gain)]
        likely = [*dict.fromkeys(plain + adding_up)]
        if not likely and ledger.known:
            likely = [prize for prize in held if Counter(prize) <= +ledger.pool]
        misread = [*_as_the_base_shows(look, gain)][:1] if unfair else []
        for prize in likely:
            memory = look.with_inferred({player: prize})
            yield replace(_keep(look, prize, len(likely) == 1 and not misread), memory=memory)
        yield from misread


def _as_the_base_shows(look: Look, gain: Animals) -> Candidates:
    """Where nothing adds up, that prize may be fair, and the reveal misread."""
    for three in but_one([look.position.turns[look.who].revealed]):
        if gain in prizes(three):
            yield Candidate(
                Keep(look.who, gain, three), look.with_inferred({look.who: gain}), False
            )


def _misreadings(look: Look) -> list[Candidate[Memory]]:
    """The fair prizes that add up if one animal of the reveal was taken for another."""
    player, position = look.who, look.position
    revealed = position.turns[player].revealed
    confirmed = _plainly_revealed(look) and Counter(revealed) <= position.known_under(player)
    if not look.cleared(player) or not look.all_clear or player in look.round.vouched:
        return []
    if any(look.gain(other) and not look.shown(other) for other in choosing(look)):
        return []  # nothing adds up, since reveals went unseen
    keeps = {
        prize: Keep(player, prize, three)
        for three in but_one([revealed])
        for prize in prizes(three)
        if could_hold(look, player, prize)
        and look.gain(player) <= Counter(prize)
        and Ledger(look, three).fits(prize)
    }
    if confirmed:  # so it is one that came back that is misread
        keeps = {prize: Keep(player, prize) for prize in keeps if prize in prizes(revealed)}
    gain, due = listed(look.gain(player)), prizes(revealed)
    if look.touched(player) and not any(keeps):  # a prize may have gone on a pile
        held = (prize for prize in due if could_hold(look, player, prize))
        keeps = keeps and {prize: Keep(player, prize) for prize in held} | keeps
    # An animal that came back may as well be the misread one, so the base has to bear it out.
    borne_out = gain if gain and position.ships_each == REVEALED else None
    sure = len(keeps) == 1 and all(prize in due or prize == borne_out for prize in keeps)
    return [
        Candidate(keep, look.with_inferred({player: prize}), sure) for prize, keep in keeps.items()
    ]


def _plainly_revealed(look: Look) -> bool:
    return herd(look.shown(look.who)) == Counter(look.position.turns[look.who].revealed)


def _keep(look: Look, prize: Animals, sure: bool = True) -> Candidate[Memory]:
    player = look.who
    revealed = look.position.turns[player].revealed
    chosen_unseen = len(prizes(revealed)) > 1 and listed(look.gain(player)) != prize
    plain = _plainly_revealed(look) and not chosen_unseen
    memory = look.with_bases(player) if plain else look.with_inferred({player: prize})
    lay = tuple(token for token in look.shown(player) if token.kind in SPECIES)
    return Candidate(Keep(player, prize), memory, sure, look.in_base(player, prize) or lay)


def late_prizes(look: Look) -> Candidates:
    """An animal in a base out of season is a foul only if it is missing from the table too."""
    position = look.position
    for player, turn in position.turns.items():
        excess = look.excess(player)
        if not excess or look.blind or not look.all_clear or not look.clear(base_zone(player)):
            continue
        if turn.kept is not None:
            ledger = Ledger(look, position.turns[look.who].revealed)
            missing = not look.afloat and ledger.lacks(excess)
        else:
            missing = look.in_step and look.unaccounted >= excess.total()
        if missing and player in look.memory.inferred:  # it may be the prize that was due
            yield from belated(look, player) if look.in_step else ()
        elif missing:
            keep = Keep(player, listed(excess))
            yield Candidate(keep, look.memory, pieces=look.in_base(player, excess))
