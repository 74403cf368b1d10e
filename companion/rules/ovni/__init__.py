"""Ovni: recruit aliens with hidden commands, then map cities, abduct humans and attack."""

from collections.abc import Sequence

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert, fold
from companion.rules.actions import Action
from companion.rules.forms import Choice, Field, Form, Prompt
from companion.rules.fouls import Foul
from companion.rules.game import Game
from companion.rules.ovni import actions as do
from companion.rules.ovni import moves, offers, prompts, scoring
from companion.rules.ovni.box_editing import OvniBox
from companion.rules.ovni.consequences import consequences
from companion.rules.ovni.earlier import EarlierOvni
from companion.rules.ovni.guide import OvniGuide
from companion.rules.ovni.holdings import COUNTERS
from companion.rules.ovni.pieces import DUMMY, PLAYER_COUNTS
from companion.rules.ovni.position import Position
from companion.rules.ovni.recruiting import next_hidden
from companion.rules.ovni.seeing.eyes import OvniEyes
from companion.rules.ovni.seeing.photo import OvniPhoto
from companion.rules.ovni.setting_up import set_up
from companion.rules.ovni.view import View, view
from companion.rules.players import named
from companion.rules.results import Result


class Ovni(Game[Position]):
    id = "ovni"
    title = t("Ovni")
    blurb = t("Recruit aliens, map cities, abduct humans.")
    icons = ("pilot", "city", "scientist")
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
    corrections = (do.Count, do.Recount, do.CountMission, do.SetHuman, do.UseBox)
    counts = (do.Count, do.CountMission, do.UseBox, do.Nearer)
    guide = OvniGuide()
    box = OvniBox()
    eyes = OvniEyes()
    photo_count = OvniPhoto()
    earlier = EarlierOvni()

    def set_up(self, players: tuple[str, ...], options: do.Options) -> Position:
        return set_up(players, options)

    def spelled(self, position: Position, action: Action) -> Action:
        colours = tuple(position.held)
        among = {"colour": colours, "target": colours, "than": position.players}
        keys = among.keys() & action.__struct_fields__
        action = replace(action, **{key: named(getattr(action, key), among[key]) for key in keys})
        if not isinstance(action, do.Count):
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
