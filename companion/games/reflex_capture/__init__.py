"""The capture game: a card, two dice, and a race for the animals that match."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert, fold
from companion.engine.actions import Action
from companion.engine.forms import Choice, Field, Form, Prompt
from companion.engine.fouls import Foul
from companion.engine.game import Chance, Game
from companion.engine.kit import Kit, Spread
from companion.engine.leaving import Leave
from companion.engine.plain_count import PlainCount
from companion.engine.results import Result, Tally
from companion.games.reflex_capture.camera.model import CaptureCameraModel
from companion.games.reflex_capture.guide import prompts, screen_deck
from companion.games.reflex_capture.guide.manual import CaptureManual
from companion.games.reflex_capture.guide.steps import CaptureGuide
from companion.games.reflex_capture.kit import contents, teaching_plan
from companion.games.reflex_capture.rules import checks, dealing, scoring
from companion.games.reflex_capture.rules.actions import (
    CARDS,
    AddCard,
    Capture,
    Deal,
    Draw,
    Drop,
    EndRound,
    Forfeit,
    Options,
    RemoveCard,
    Reread,
    Roll,
    SetCards,
    SetDeck,
    SetRoll,
    Waive,
)
from companion.games.reflex_capture.rules.box import CaptureBox
from companion.games.reflex_capture.rules.consequences import consequences
from companion.games.reflex_capture.rules.earlier import EarlierCapture
from companion.games.reflex_capture.rules.position import Position, apply, set_up
from companion.games.reflex_capture.rules.race import CaptureRace
from companion.games.reflex_capture.rules.view import View, view
from vision.sighting import Readers


class ReflexCapture(Game[Position]):
    id = "reflex-capture"
    order = 2
    title = t("Reflex Capture")
    blurb = t("Draw, roll, and grab the right animal first.")
    icons = ("pig", "die-white-3", "hen")
    player_counts = scoring.PLAYER_COUNTS
    options_type = Options
    option_fields = (
        Field(
            "deck",
            t("Cards and dice"),
            (Choice("table", t("From the box")), Choice("screen", t("On the screen"))),
        ),
        Field(
            "pace",
            t("The screen’s next card"),
            (Choice("tap", t("At a tap")), Choice("auto", t("By itself"))),
        ),
        Field(
            "judge",
            t("With buzzers"),
            (
                Choice("grab-first", t("Grab, then buzz")),
                Choice("buzz-first", t("Buzz, then grab")),
            ),
        ),
    )
    piece_names = ("animals", t("The six animals in your box"), Options().animals)
    moves = (Draw, Roll, Capture, Drop, EndRound, Forfeit, Deal)
    corrections = (SetCards, SetDeck, AddCard, RemoveCard, Reread, SetRoll, Waive, Leave)
    counts = (Leave,)
    guide = CaptureGuide()
    manual = CaptureManual()
    box = CaptureBox()
    camera_model = CaptureCameraModel()
    readers = Readers(cards="circle")
    photo_count = PlainCount("{}", {"* card": "cards"})
    race = CaptureRace()
    earlier = EarlierCapture()
    shares_wins = False
    cards = CARDS
    simulator = f"{__name__}.simulator.cast"

    def kit(self) -> Kit:
        return contents()

    def teaching_plan(self, position: Position) -> tuple[Spread, ...]:
        return teaching_plan(position.options.animals)

    def set_up(self, players: tuple[str, ...], options: Options) -> Position:
        return set_up(players, options)

    def for_children(self, options: Options) -> bool:
        return options.children

    def for_rematch(self, options: Options, names: Mapping[str, str]) -> Options:
        given = {fold(name): seconds for name, seconds in options.head_starts.items()}
        kept = {new: given[fold(old)] for old, new in names.items() if fold(old) in given}
        return replace(options, head_starts=kept)

    def spelled(self, position: Position, action: Action) -> Action:
        if isinstance(action, Capture | Drop | Reread):
            action = replace(action, animal=_animal(action.animal, position))
        if isinstance(action, Draw | Forfeit | AddCard | RemoveCard | Reread):
            card = replace(action.card, animal=_animal(action.card.animal, position))
            return replace(action, card=card)
        return action

    def prompt(self, position: Position) -> Prompt:
        return screen_deck.prompt(position) if position.screen_deals else prompts.prompt(position)

    def forms(self, position: Position, seat: str | None) -> tuple[Form, ...]:
        return screen_deck.forms(position) if position.screen_deals else prompts.forms(position)

    def correction_forms(self, position: Position) -> tuple[Form, ...]:
        return prompts.correction_forms(position)

    def add_card_form(self, position: Position) -> Form:
        """For the page of the owner's cards."""
        return Form(t("Add a card"), {}, prompts.card_fields(position))

    def check(self, position: Position, action: Action) -> Foul | None:
        return checks.check(position, action)

    def apply(self, position: Position, action: Action) -> Position:
        return apply(position, action)

    def consequences(self, before: Position, action: Action, after: Position) -> tuple[Text, ...]:
        return (*consequences(before, action, after),)

    def dealt(self, position: Position, action: Action, chance: Chance) -> Action:
        """Letting an early draw stand does not let anyone off. A record's draw says so itself."""
        early = isinstance(action, Draw) and position.phase == "forfeit"
        return replace(action, owing=True) if early else action

    def dealt_out(self, position: Position, action: Action, chance: Chance) -> Sequence[Action]:
        return [*dealing.moves_of(position, action, chance)] if isinstance(action, Deal) else ()

    def implied(self, position: Position, action: Action) -> Action | None:
        """The next Farmer ends the round by drawing."""
        draws = isinstance(action, Draw) and action.player == position.next_farmer
        return EndRound() if draws and position.phase == "capture" and position.deck else None

    def view(self, position: Position, seat: str | None) -> View:
        return view(position)

    def tell(self, action: Action) -> Text:
        return prompts.tell(action)

    def result(self, position: Position) -> Result:
        return scoring.result(position)

    def count_up(self, position: Position) -> Result:
        return scoring.without_leavers(super().count_up(position), position)

    def tallies(self, position: Position) -> tuple[Tally, ...]:
        return (Tally("cards", t("cards"), "deck", CARDS, scoring.result(position).scores),)

    def doubt(self, position: Position, table: object | None) -> Text | None:
        return scoring.doubt(self.result(position) if table is None else self.score(table))

    def score(self, table: object, position: Position | None = None) -> Result:
        counted = scoring.score_file(convert(table, scoring.ScoreFile))
        return scoring.without_leavers(counted, position) if position else counted


def _animal(typed: str, position: Position) -> str:
    known = position.options.animals
    if fold(typed) not in known:
        raise BadInput(
            t("Unknown animal “{name}”: there are {known}.", name=typed[:60], known=known)
        )
    return fold(typed)


GAME = ReflexCapture()
