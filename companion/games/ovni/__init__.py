"""Ovni: recruit aliens with hidden commands, then map cities, abduct humans and attack."""

from collections.abc import Sequence

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert, fold
from companion.engine.actions import Action
from companion.engine.forms import Choice, Field, Form, Prompt
from companion.engine.fouls import Foul
from companion.engine.game import Game
from companion.engine.kit import Kit, Spread
from companion.engine.players import named
from companion.engine.results import Result
from companion.games.ovni.camera.model import OvniCameraModel
from companion.games.ovni.camera.photo import OvniPhoto
from companion.games.ovni.guide import prompts
from companion.games.ovni.guide.manual import OvniManual
from companion.games.ovni.guide.steps import OvniGuide
from companion.games.ovni.kit import contents, teaching_plan
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules import moves, offers, scoring
from companion.games.ovni.rules.box_editing import OvniBox
from companion.games.ovni.rules.consequences import consequences
from companion.games.ovni.rules.earlier import EarlierOvni
from companion.games.ovni.rules.holdings import COUNTERS
from companion.games.ovni.rules.pieces import DUMMY, PLAYER_COUNTS
from companion.games.ovni.rules.position import Position
from companion.games.ovni.rules.recruiting import next_hidden
from companion.games.ovni.rules.setting_up import set_up
from companion.games.ovni.rules.view import View, view


class Ovni(Game[Position]):
    id = "ovni"
    order = 3
    title = t("Ovni")
    blurb = t("Recruit aliens, map cities, abduct humans.")
    icons = ("alien", "city", "scientist")
    player_counts = PLAYER_COUNTS
    options_type = do.Options
    option_fields = (
        Field(
            "dummy",
            t("With two players, the dummy…"),
            (
                Choice("ignored", t("is left out of the score")),
                Choice("competes", t("competes (house rule)")),
            ),
        ),
    )
    moves = tuple(kind for kind, rule in moves.RULES.items() if rule.phases)
    corrections = (do.Count, do.SetCount, do.Recount, do.CountMission, do.SetHuman, do.UseBox)
    counts = (do.Count, do.SetCount, do.CountMission, do.UseBox, do.Nearer)
    guide = OvniGuide()
    manual = OvniManual()
    box = OvniBox()
    camera_model = OvniCameraModel()
    photo_count = OvniPhoto()
    earlier = EarlierOvni()
    simulator = f"{__name__}.simulator.cast"

    def kit(self) -> Kit:
        return contents()

    def teaching_plan(self, position: Position) -> tuple[Spread, ...]:
        return teaching_plan()

    def set_up(self, players: tuple[str, ...], options: do.Options) -> Position:
        return set_up(players, options)

    def spelled(self, position: Position, action: Action) -> Action:
        colours = tuple(position.held)
        among = {"colour": colours, "target": colours, "than": position.players}
        keys = among.keys() & action.__struct_fields__
        action = replace(action, **{key: named(getattr(action, key), among[key]) for key in keys})
        if not isinstance(action, do.Count | do.SetCount):
            return action
        if fold(action.counter) not in COUNTERS:
            raise BadInput(t("Unknown key “{key}”.", key=action.counter[:60]))
        return replace(action, counter=fold(action.counter))

    def prompt(self, position: Position) -> Prompt:
        return prompts.prompt(position)

    def forms(self, position: Position, seat: str | None) -> tuple[Form, ...]:
        return offers.forms(position, seat)

    def correction_forms(self, position: Position) -> tuple[Form, ...]:
        return offers.correction_forms(position)

    def counting_forms(self, position: Position) -> tuple[Form, ...]:
        return tuple(offers.counting_forms(position))

    def check(self, position: Position, action: Action) -> Foul | None:
        return moves.check(position, action)

    def apply(self, position: Position, action: Action) -> Position:
        return moves.apply(position, action)

    def consequences(self, before: Position, action: Action, after: Position) -> tuple[Text, ...]:
        return consequences(before, action, after)

    def forced(self, position: Position) -> Action | None:
        """A token that its owner's phone knows turns itself over, and a spent turn ends."""
        if position.phase == "show":
            area, place = next_hidden(position)
            value = position.round.areas[area][place].value
            return do.Show(value) if value else None
        spent = position.phase == "act" and not offers.may_act(position)
        return do.EndTurn(position.mover) if spent else None

    def view(self, position: Position, seat: str | None) -> View:
        return view(position, seat)

    def without_secrets(self, position: Position, actions: Sequence[Action]) -> list[Action]:
        return [replace(a, secret=None) if isinstance(a, do.Command) else a for a in actions]

    def reveals(self, action: Action) -> bool:
        return isinstance(action, do.Show | do.ShowMission)

    def tell(self, action: Action) -> Text:
        return prompts.tell(action)

    def result(self, position: Position) -> Result:
        if position.phase == "over":
            return self.count_up(position)
        return Result(scoring.sums(position.players, position.contenders), ())

    def count_up(self, position: Position) -> Result:
        return scoring.final(position.players, position.contenders)

    def doubt(self, position: Position, table: object | None) -> Text | None:
        counted = {} if table is None else convert(table, scoring.ScoreFile).players
        return scoring.doubt(position.players, position.held | counted)

    def score(self, table: object, position: Position | None = None) -> Result:
        dummy = position.contenders.get(DUMMY) if position else None
        return scoring.score_file(convert(table, scoring.ScoreFile), dummy)


GAME = Ovni()
