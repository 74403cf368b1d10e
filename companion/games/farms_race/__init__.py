"""Farms Race: mutated farm animals build, fight and nuke their way to ten victory points."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import convert
from companion.engine.actions import Action
from companion.engine.forms import Choice, Field, Form, Prompt
from companion.engine.fouls import Foul
from companion.engine.game import Chance, Game
from companion.engine.kit import Kit, Spread
from companion.engine.players import named
from companion.engine.results import Result
from companion.games.farms_race.camera.model import FarmsCameraModel
from companion.games.farms_race.camera.photo import FarmsPhoto
from companion.games.farms_race.guide import prompts
from companion.games.farms_race.guide.manual import FarmsManual
from companion.games.farms_race.guide.steps import FarmsGuide
from companion.games.farms_race.kit import contents, teaching_plan
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import consequences, dealing, fields, scoring
from companion.games.farms_race.rules import moves as rulebook
from companion.games.farms_race.rules.box_editing import FarmsBox
from companion.games.farms_race.rules.earlier import FirstRelease
from companion.games.farms_race.rules.offers import Offers
from companion.games.farms_race.rules.pieces import PLAYER_COUNTS
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.setting_up import set_up
from companion.games.farms_race.rules.spies import demanded
from companion.games.farms_race.rules.view import View, view
from vision.sighting import Readers

_OFF, _ON = Choice("off", t("No")), Choice("on", t("Yes"))


class FarmsRace(Game[Position]):
    id = "farms-race"
    order = 4
    title = t("Farms Race")
    blurb = t("Build barns, take land, drop nukes.")
    icons = ("barn", "sheep", "nuke")
    player_counts = PLAYER_COUNTS
    options_type = do.Options
    option_fields = (
        Field(
            "hands",
            t("Resources and spies"),
            (Choice("cards", t("Real cards")), Choice("app", t("On our phones"))),
        ),
        Field("mutations", t("Mutations"), (_ON, _OFF)),
        Field("easy", t("Easy Mode"), (_OFF, _ON)),
        Field("open_trading", t("Open Trading"), (_OFF, _ON)),
        Field("stealing", t("Stealing"), (_OFF, _ON)),
        Field("random_map", t("A random map"), (_OFF, _ON)),
    )
    moves = tuple(rulebook.MOVES)
    corrections = tuple(rulebook.CORRECTIONS)
    counts = tuple(rulebook.COUNTS)
    guide = FarmsGuide()
    manual = FarmsManual()
    box = FarmsBox()
    camera_model = FarmsCameraModel()
    readers = Readers(tiles="tiles")
    photo_count = FarmsPhoto()
    earlier = FirstRelease()
    simulator = f"{__name__}.simulator.cast"

    def kit(self) -> Kit:
        return contents()

    def teaching_plan(self, position: Position) -> tuple[Spread, ...]:
        return teaching_plan()

    def set_up(self, players: tuple[str, ...], options: do.Options) -> Position:
        return set_up(players, options)

    def spelled(self, position: Position, action: Action) -> Action:
        changes: dict[str, Any] = {}
        if (target := getattr(action, "target", None)) is not None:
            changes["target"] = named(target, position.players)
        if isinstance(action, do.Play) and action.taken:
            changes["taken"] = {
                named(name, position.players): c for name, c in action.taken.items()
            }
        return replace(action, **changes)

    def prompt(self, position: Position) -> Prompt:
        return prompts.prompt(position)

    def forms(self, position: Position, seat: str | None) -> tuple[Form, ...]:
        return tuple(Offers(position, seat).forms())

    def correction_forms(self, position: Position) -> tuple[Form, ...]:
        return tuple(fields.correction_forms(position))

    def counting_forms(self, position: Position) -> tuple[Form, ...]:
        return tuple(fields.counting_forms(position))

    def dealt(self, position: Position, action: Action, chance: Chance) -> Action:
        return dealing.dealt(position, action, chance)

    def check(self, position: Position, action: Action) -> Foul | None:
        return rulebook.check(position, action)

    def apply(self, position: Position, action: Action) -> Position:
        return rulebook.apply(position, action)

    def consequences(self, before: Position, action: Action, after: Position) -> tuple[Text, ...]:
        return tuple(consequences.of(before, action, after))

    def hands_used(self, position: Position, action: Action) -> tuple[str, ...]:
        return dealing.hands_used(position, action)

    def forced(self, position: Position) -> Action | None:
        """A hand that the app holds answers Propaganda by itself."""
        if position.task.kind != "hand-over" or position.seats[position.task.who].hand.unknown:
            return None
        who = position.task.who
        return do.HandOver(who, demanded(position) in position.seats[who].hand.known)

    def view(self, position: Position, seat: str | None) -> View:
        return view(position, seat)

    def without_secrets(self, position: Position, actions: Sequence[Action]) -> list[Action]:
        return dealing.public(position, actions)

    def reveals(self, action: Action) -> bool:
        bought = isinstance(action, do.Build) and action.thing == "spy"
        bought |= isinstance(action, do.SetSpies) and action.by > 0
        return bought or isinstance(action, do.Flip | do.Play | do.Redraw | do.Steal | do.Seize)

    def tell(self, action: Action) -> Text:
        return prompts.tell(action)

    def result(self, position: Position) -> Result:
        return scoring.result(position)

    def count_up(self, position: Position) -> Result:
        return scoring.count_up(position)

    def doubt(self, position: Position, table: object | None) -> Text | None:
        return scoring.doubt(position, None if table is None else convert(table, scoring.ScoreFile))

    def score(self, table: object, position: Position | None = None) -> Result:
        return scoring.score_file(convert(table, scoring.ScoreFile), position)


GAME = FarmsRace()
