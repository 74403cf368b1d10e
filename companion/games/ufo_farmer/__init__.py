"""UFO Farmer: cover animals with ships, remember where they are, and pull the right ones in."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import convert
from companion.engine.actions import Action
from companion.engine.forms import Choice, Field, Form, Prompt
from companion.engine.fouls import Foul
from companion.engine.game import Game
from companion.engine.kit import Kit, Spread
from companion.engine.leaving import Leave
from companion.engine.plain_count import PlainCount
from companion.engine.players import named
from companion.engine.results import Result, Tally, leaders, totals
from companion.games.ufo_farmer.camera.model import UfoCameraModel
from companion.games.ufo_farmer.guide import prompts
from companion.games.ufo_farmer.guide.manual import UfoManual
from companion.games.ufo_farmer.guide.steps import UfoGuide
from companion.games.ufo_farmer.kit import contents, teaching_plan
from companion.games.ufo_farmer.rules import checks, scoring
from companion.games.ufo_farmer.rules.actions import (
    Capture,
    Cover,
    Keep,
    Options,
    RestartRound,
    Reveal,
    SetBase,
    Settle,
)
from companion.games.ufo_farmer.rules.consequences import consequences
from companion.games.ufo_farmer.rules.earlier import EarlierUfoFarmer
from companion.games.ufo_farmer.rules.pieces import IN_BOX, NAMES, PRIZES, prizes
from companion.games.ufo_farmer.rules.position import Position, apply, set_up
from companion.games.ufo_farmer.rules.view import View, view


class UfoFarmer(Game[Position]):
    id = "ufo-farmer"
    order = 1
    title = t("UFO Farmer")
    blurb = t("Hide the animals, remember where, beam them up.")
    icons = ("horse", "ship", "cow")
    player_counts = scoring.PLAYER_COUNTS
    options_type = Options
    option_fields = (
        Field(
            "scoring",
            t("Scoring"),
            (
                Choice("basic", t("A point an animal")),
                Choice("advanced", t("Bigger herds score more")),
            ),
        ),
    )
    moves = (Cover, Capture, Reveal, Keep, Settle)
    corrections = (SetBase, RestartRound, Leave)
    counts = (Leave,)
    guide = UfoGuide()
    manual = UfoManual()
    earlier = EarlierUfoFarmer()
    camera_model = UfoCameraModel()
    photo_count = PlainCount("{}/base", {animal: animal for animal in PRIZES})
    simulator = f"{__name__}.simulator.cast"

    def kit(self) -> Kit:
        return contents()

    def teaching_plan(self, position: Position) -> tuple[Spread, ...]:
        return teaching_plan()

    def set_up(self, players: tuple[str, ...], options: Options) -> Position:
        return set_up(players, options.scoring)

    def spelled(self, position: Position, action: Action) -> Action:
        if isinstance(action, Settle):
            return Settle({named(p, position.players): won for p, won in action.prizes.items()})
        return action

    def prompt(self, position: Position) -> Prompt:
        return prompts.prompt(position)

    def forms(self, position: Position, seat: str | None) -> tuple[Form, ...]:
        return prompts.forms(position)

    def correction_forms(self, position: Position) -> tuple[Form, ...]:
        return prompts.correction_forms(position)

    def check(self, position: Position, action: Action) -> Foul | None:
        return checks.check(position, action)

    def apply(self, position: Position, action: Action) -> Position:
        return apply(position, action)

    def consequences(self, before: Position, action: Action, after: Position) -> tuple[Text, ...]:
        return tuple(consequences(before, action, after))

    def forced(self, position: Position) -> Action | None:
        phase, who = position.awaited
        choices = prizes(position.turns[who].revealed)
        return Keep(who, choices[0]) if phase == "keep" and len(choices) == 1 else None

    def view(self, position: Position, seat: str | None) -> View:
        return view(position)

    def without_secrets(self, position: Position, actions: Sequence[Action]) -> list[Action]:
        """Covers stay secret until their round has been played to its end."""
        keeps = [i for i, action in enumerate(actions) if isinstance(action, Keep | Settle)]
        this_round = sum(turn.kept is not None for turn in position.turns.values())
        settled = max(keeps[: len(keeps) - this_round], default=-1)
        return [
            replace(action, animal=None) if isinstance(action, Cover) and i > settled else action
            for i, action in enumerate(actions)
        ]

    def reveals(self, action: Action) -> bool:
        return isinstance(action, Reveal | Settle)

    def tell(self, action: Action) -> Text:
        return prompts.tell(action)

    def result(self, position: Position) -> Result:
        bases = {player: Counter(base) for player, base in position.bases.items()}
        sums = scoring.sums(bases, position.scoring)
        return Result(sums, leaders(totals(sums)) if position.phase == "over" else ())

    def tallies(self, position: Position) -> tuple[Tally, ...]:
        return tuple(
            Tally(a, NAMES[a], a, IN_BOX, {p: base.count(a) for p, base in position.bases.items()})
            for a in PRIZES
        )

    def doubt(self, position: Position, table: object | None) -> Text | None:
        bases = position.bases if table is None else convert(table, scoring.ScoreFile).players
        return scoring.doubt({player: Counter(base) for player, base in bases.items()})

    def score(self, table: object, position: Position | None = None) -> Result:
        file = convert(table, scoring.ScoreFile)
        return scoring.score_file(file, position.scoring if position else file.scoring)


GAME = UfoFarmer()
