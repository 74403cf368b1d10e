"""Ends a round of the capture game, and checks it against the cards that were collected.

A game of speed cannot stop for a question, so a doubtful card goes into the record as its
likeliest face. Who collects what then shows whether a card, the roll or a capture was misread.
People are asked only if a score hangs on what is still in doubt.
"""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.costs import FOUL, LOST, MARGIN, MISSED, STRAY, one_in, runner_up
from companion.engine.senses import Candidate
from companion.games.reflex_capture.camera.cards import MISREAD
from companion.games.reflex_capture.camera.picture import Memory, Picture
from companion.games.reflex_capture.rules.actions import PIPS, Capture, EndRound, Reread, Roll
from companion.games.reflex_capture.rules.position import Position, apply

WRONG_CAPTURE = one_in(5)
ESCAPE = one_in(10)  # nobody notices an activated card
WRONG_ROLL = one_in(300)  # the throw was missed, and the dice were read after hands scattered them
UNCOLLECTED = one_in(1000)  # a card that was won still lies in the circle


def endings(picture: Picture) -> Iterator[Candidate[Memory]]:
    """One candidate for each likely score: the end of the round, or one correction before it."""
    ended = apply(picture.position, EndRound())
    cost = _misfit(picture, ended)
    outcomes: dict[object, tuple[float, Action]] = {_score(ended): (cost, EndRound())}
    corrected = picture.memory.corrected == picture.position.round
    for prior, correction in () if corrected else _corrections(picture, cost + MARGIN):
        ended = apply(apply(picture.position, correction), EndRound())
        total = prior + _misfit(picture, ended, correction)
        if total < outcomes.get(_score(ended), (cost + MARGIN,))[0]:
            outcomes[_score(ended)] = total, correction
    reference = runner_up(total for total, _ in outcomes.values())
    # Beside "the card was another", "it was as recorded" is a plainer answer than "end".
    cards = (a.card for cost, a in outcomes.values() if isinstance(a, Reread) and cost <= reference)
    unchanged = next((Reread(card, card.animal, card.white, card.black) for card in cards), None)
    for total, action in outcomes.values():
        if isinstance(action, EndRound) and unchanged and total - reference > -MARGIN:
            action = unchanged
        yield Candidate(action, _after(picture, action), cost=total - reference)


def _corrections(picture: Picture, limit: float) -> Iterator[tuple[float, Action]]:
    """Each single thing that the record may have wrong, with its cost, up to about that limit."""
    position = picture.position
    for card in position.circle:
        reading = picture.last_reading(card)
        for face in reading.faces(min(limit, 2 * MISREAD)):
            yield reading.cost(face), Reread(card, face.animal, face.white, face.black)
    for white, black in product(PIPS, PIPS) if limit > WRONG_ROLL else ():
        yield WRONG_ROLL, Roll(white, black, unseen=True)
    untaken = [animal for animal in position.options.animals if animal not in position.held]
    for player, animal in product(position.racers, untaken) if limit > MISSED else ():
        yield MISSED, Capture(player, animal)


def _misfit(picture: Picture, ended: Position, correction: Action | None = None) -> float:
    """The cost of the round having ended so, given the cards that went and came."""
    outcome, collected = ended.last, picture.collected
    won = {card for cards in outcome.won.values() for card in cards}
    if isinstance(correction, Reread) and correction.card in collected:
        collected = collected - {correction.card} | {correction.face}
    cost = LOST * len(collected - won) + UNCOLLECTED * len(won - collected)
    cost += WRONG_CAPTURE * sum(map(len, outcome.wrong.values())) + ESCAPE * len(outcome.escaped)
    reshuffled = picture.position.main_scores is None and ended.main_scores is not None
    for back in map(picture.put_back, picture.new):
        if back is None:
            cost += FOUL * bool(ended.owed)
        elif not (back[0] in ended.owed or back[1] in picture.memory.astray or reshuffled):
            cost += STRAY
    return cost


def _score(ended: Position) -> object:
    return tuple(ended.counts.items()), tuple(ended.owed.items())


def _after(picture: Picture, action: Action) -> Memory:
    memory = picture.memory
    if isinstance(action, EndRound):
        later = {a: grab for a, grab in memory.grabbed.items() if a not in memory.of_this_round}
        return replace(memory, grabbed=later, shown=None)
    if isinstance(action, Reread):
        readings = memory.readings | {action.face: picture.last_reading(action.card)}
        lying = frozenset(action.face if card == action.card else card for card in memory.lying)
        memory = replace(memory, readings=readings, lying=lying)
    return replace(memory, corrected=picture.position.round)
