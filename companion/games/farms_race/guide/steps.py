"""Farms Race from phase to phase, with each thing that people forget raised when it applies."""

from collections.abc import Iterator
from typing import NamedTuple

from basics.text import Text, t, tn
from companion.engine.actions import Depth
from companion.engine.forms import Form, Prompt, Stretch, lines
from companion.engine.game import Guide
from companion.games.farms_race.guide import helpers, prompts
from companion.games.farms_race.rules import combat, counting
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import ROUNDS, TO_WIN
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.setting_up import mutations_dealt, starting_resources

_PHASES = ("preparation", "actions", "resources", "discard")
_TURMOIL = t("Remove turmoil tokens from your regions, and from empty ones.")


class _Step(NamedTuple):
    round: int
    player: str
    phase: str


class FarmsGuide(Guide[Position]):
    """Step 0 is the set-up, and each turn has four."""

    def step_at(self, position: Position) -> int:
        turn, players = position.turn, position.players
        turns = (turn.round - 1) * len(players) + players.index(turn.player)
        return turn.round and 1 + turns * len(_PHASES) + (3 if turn.rolled else turn.begun)

    def reached(self, position: Position, depth: Depth, step: int) -> Position:
        return counting.at_depth(position, depth)

    def ended(self, position: Position, step: int) -> bool:
        return _ending(position, step) is not None

    def prompt(self, position: Position, step: int) -> Prompt:
        if ending := _ending(position, step):
            return ending
        if step == 0:
            text = t("Everyone: lay out the map and its humans.")
            return Prompt(t("Set-up"), position.players, text, lines(_set_up(position)))
        now = _step(position, step)
        phase, text = _heading(now)
        hints = lines([*_basics(position, now), *_specials(position, now)])
        return Prompt(prompts.in_round(position, now.round, phase), (now.player,), text, hints)

    def stretch(self, position: Position, step: int) -> Stretch | None:
        """A turn is told in two halves in the first round, and from then on as a whole."""
        now = _step(position, step)
        length = len(_PHASES) // 2 if now.round == 1 else len(_PHASES)
        if step == 0 or (step - 1) % length:
            return None
        ahead = [_step(position, step + n) for n in range(length)]
        if now.round == 1:
            phase, text = _half(now)
            hints = [hint for each in ahead for hint in _basics(position, each)]
        else:
            phase, text = t("Turns"), t("{name}: it is your turn.", name=now.player)
            hints = [t("New herds, move or heal, roll for resources, discard down to seven.")]
            if len(position.players) > 2:
                hints.insert(0, _TURMOIL)
        hints += dict.fromkeys(hint for each in ahead for hint in _specials(position, each))
        heading = prompts.in_round(position, now.round, phase)
        button = t("Next player") if ahead[-1].phase == _PHASES[-1] else t("Next")
        return Stretch(length, Prompt(heading, (now.player,), text, lines(hints)), button)

    def helpers(self, position: Position) -> tuple[Form, ...]:
        return helpers.forms(position)

    def work_out(self, position: Position, asked: dict[str, object]) -> Text:
        return helpers.work_out(position, asked)


def out_of_time(position: Position, step: int) -> bool:
    scenario = position.map.scenario
    return bool(scenario) and _step(position, step).round > ROUNDS[scenario]


def _step(position: Position, step: int) -> _Step:
    turns, phase = divmod(step - 1, len(_PHASES))
    rounds, seat = divmod(turns, len(position.players))
    return _Step(rounds + 1, position.players[seat], _PHASES[phase])


def _ending(position: Position, step: int) -> Prompt | None:
    players, scenario, phase = position.players, position.map.scenario, t("End of the game")
    if out_of_time(position, step):
        hint = t("If the neutral species is still there, you both lose. If not, count up.")
        if scenario != 3 and not position.regions:
            hint = lines([hint, t("Scenario 3 has two more rounds: choose it, and play on.")])
        return Prompt(phase, players, t("Everyone: the timer has run out."), hint)
    there = tuple(player for player in players if position.points(player) >= TO_WIN)
    if there and len(players) > 2:
        return Prompt(phase, there, t("{names}: that is 10 VP! Count up.", names=there))
    return None


def _set_up(position: Position) -> Iterator[Text]:
    players, options = position.players, position.options
    if len(players) == 2:
        yield t("The host chooses the scenario below. Lay out its neutral species and its timer.")
    dealt = {player: mutations_dealt(position, player) for player in players}
    for n in sorted({*dealt.values()}) if options.mutations == "on" else ():
        names = tuple(player for player in players if dealt[player] == n)
        yield t("{names}: keep one of {n} mutations that you are dealt.", names=names, n=n)
    yield t("In turn, each takes a start, with a Barn and two herds.")
    for player, n in zip(players, starting_resources(len(players), options), strict=True):
        if n and len(players) == 2:
            yield t("{name} rolls for two resources, and again on a question mark.", name=player)
        elif n:
            yield tn("{name} takes {n} resource.", "{name} takes {n} resources.", n, name=player)


def _heading(now: _Step) -> tuple[Text, Text]:
    name = now.player
    return {
        "preparation": (
            t("Preparation"),
            t("{name}: put a new herd at each of your buildings.", name=name),
        ),
        "actions": (t("Actions"), t("{name}: each herd moves or heals. You may build.", name=name)),
        "resources": (t("Resources"), t("{name}: roll the resource dice.", name=name)),
        "discard": (t("Discard"), t("{name}: build, trade or discard down to seven.", name=name)),
    }[now.phase]


def _half(now: _Step) -> tuple[Text, Text]:
    name = now.player
    if now.phase == _PHASES[0]:
        text = t("{name}: add a herd at each building. Then each herd moves or heals.", name=name)
        return t("Actions"), text
    text = t("{name}: roll for resources. Then build, trade or discard down to seven.", name=name)
    return t("Resources"), text


def _basics(position: Position, now: _Step) -> Iterator[Text]:
    """The rules of every game, which a table soon knows."""
    two, own = len(position.players) == 2, mutation_of(position, now.player)
    match now.phase:
        case "preparation":
            if not two:
                yield _TURMOIL
            if position.options.open_trading == "on":
                yield t("Open Trading: you may trade with players on your own turn too.")
            else:
                yield t("Once your turn begins, you cannot trade with players.")
        case "actions":
            yield helpers.SCENARIO_CONQUEST if two else helpers.CONQUEST
        case "resources":
            yield t("Everyone collects, for each die, a card from each matching region.")
        case "discard":
            yield t("The supply trades {n} of a kind for one.", n=own.supply_rate)


def _specials(position: Position, now: _Step) -> Iterator[Text]:
    """What this game's scenario, house rules and mutations add, which people keep forgetting."""
    options, scenario = position.options, position.map.scenario
    own = mutation_of(position, now.player)
    match now.phase:
        case "actions":
            if scenario == 3:
                yield t("Nukes do not harm the neutral species. A lock opens once its guards die.")
            elif scenario:
                yield t("Humans fight beside the neutral herds, which the neutral Armory arms.")
            if options.easy == "on":
                yield combat.EASY_MODE
            if now.round == 1 and not own.risks_little:
                yield prompts.FIRST_TURN_MISTAKE
        case "resources" if options.stealing == "on" and not own.sets_the_dice:
            yield t("Stealing: on doubles, take a random resource from another player.")
        case "discard" if len(position.players) == 2:
            yield from _scenario(position, now)
    yield from _mutations(position, now)


def _scenario(position: Position, now: _Step) -> Iterator[Text]:
    scenario = position.map.scenario
    if scenario == 3:
        yield t("If the neutral Barn and Armory have fallen, the game ends with this turn.")
    else:
        yield t("If the neutral species is wiped out, the game ends with this turn.")
    if now.player == position.players[-1]:
        yield t("Take a token off the timer.")
        if scenario == 3:
            yield t("The neutral species gets a new herd at its Barn, if it has one left.")


def _mutations(position: Position, now: _Step) -> Iterator[Text]:
    for player in position.players if now.phase == "resources" else (now.player,):
        if now.phase in (own := mutation_of(position, player)).phases:
            yield t("{name} is {mutation}: {text}", name=player, mutation=own.title, text=own.text)
