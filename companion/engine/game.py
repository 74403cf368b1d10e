"""The one protocol that every game follows. `P` is the game's position: an immutable value."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from basics.text import Text, t
from companion.engine.actions import Action, Depth
from companion.engine.forms import Field, Form, Prompt, Stretch
from companion.engine.fouls import Foul
from companion.engine.kit import Kit, Lot, Spread, in_rows
from companion.engine.manual import Manual
from companion.engine.photo_counts import PhotoCount
from companion.engine.results import Result, Tally, leaders
from companion.engine.senses import CameraModel, Race
from vision.sighting import Readers

P = TypeVar("P")

Chance: TypeAlias = Callable[[str, int], int]
"""A number below the given one: unforeseeable, but always the same for one game and occasion."""


class Guide(ABC, Generic[P]):
    """The game from phase to phase, for a table that does not mirror its moves."""

    @abstractmethod
    def step_at(self, position: P) -> int:
        """Where the guide takes over from the referee."""

    def reached(self, position: P, depth: Depth, step: int) -> P:
        """The position as a table at a lighter depth comes to this step, such as a new phase."""
        return position

    def ended(self, position: P, step: int) -> bool:
        """Whether only the final count is left, so that there is no next step."""
        return False

    @abstractmethod
    def prompt(self, position: P, step: int) -> Prompt: ...

    def stretch(self, position: P, step: int) -> Stretch | None:
        """This step and the next few as one, for a table that is not being taught."""
        return None

    @abstractmethod
    def helpers(self, position: P) -> tuple[Form, ...]:
        """The tricky steps that can be worked out on demand."""

    @abstractmethod
    def work_out(self, position: P, asked: dict[str, object]) -> Text:
        """The answer to a filled-in helper."""


class NoGuide(Guide[Any]):
    """For a game that has no phases to step through."""

    def step_at(self, position: Any) -> int:
        return 0

    def ended(self, position: Any, step: int) -> bool:
        return True

    def prompt(self, position: Any, step: int) -> Prompt:
        return Prompt(t("Playing"), (), t("Play to the end, and then count up."))

    def helpers(self, position: Any) -> tuple[Form, ...]:
        return ()

    def work_out(self, position: Any, asked: dict[str, object]) -> Text:
        return self.prompt(position, 0).text


class NoOptions(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class BoxData(ABC, Generic[P]):
    """What an owner enters once from the real box. A game's copy is its option `box`."""

    kind: type

    @abstractmethod
    def sheet(self, box: Any) -> object:
        """What the page for entering it shows."""

    @abstractmethod
    def edited(self, box: Any, raw: dict[str, object], position: P) -> Any:
        """The box data after one edit, which may draw on what came up in a game."""

    @abstractmethod
    def adopt(self, box: Any) -> Action:
        """The action that gives a running game new box data."""

    def offer(self, box: Any, position: P) -> Text | None:
        """At a game's end: the button that adds what came up in it, if the box data lacks that."""
        return None


class EarlierRules(Generic[P]):
    """What the first release made of a game, where a rules fix has since changed the outcome.

    The games that it stored are folded with these, so that no fix changes a game already played.
    """

    def set_up(self, today: P) -> P:
        """The position at which that release began, given the one at which a game now begins."""
        return today

    def apply(self, position: P, action: Action) -> P | None:
        """The position after one of the game's own actions, or `None` where nothing has changed."""
        return None

    def step_at(self, position: P) -> int | None:
        """Where its guide took over from the referee, or `None` where nothing has changed."""
        return None

    def reached(self, position: P, depth: Depth, step: int) -> P | None:
        """That release's `Guide.reached`, or `None` where nothing has changed."""
        return None

    def allowed(self, position: P, action: Action) -> bool:
        """Whether that release accepted this action, which today's rules refuse."""
        return False


class Game(ABC, Generic[P]):
    id: str
    """Lower-case words joined by hyphens. Records and addresses name the game by it."""
    order = 100
    """The home page lists games by this number, and then by id."""
    title: Text
    blurb: Text
    icons: tuple[str, ...]
    player_counts: range
    options_type: type = NoOptions
    option_fields: tuple[Field, ...] = ()
    """The options that a new game offers. The first choice is the default."""
    piece_names: tuple[str, Text, tuple[str, ...]] | None = None
    """An option that names pieces which differ from box to box: its key, label and default."""
    moves: tuple[type[Action], ...]
    corrections: tuple[type[Action], ...]
    """The host's actions that set the position right."""
    counts: tuple[type[Action], ...] = ()
    """The corrections that work at every depth: a guide's counters, and the final table."""
    guide: Guide[P] = NoGuide()
    manual: Manual[P] = Manual()
    box: BoxData[P] | None = None
    camera_model: CameraModel[P, Any] | None = None
    readers = Readers()
    """What the camera reads beyond pieces and dice, and in which of the game's zones."""
    race: Race[P] | None = None
    photo_count: PhotoCount[P] | None = None
    earlier: EarlierRules[P] | None = None
    simulator: str | None = None
    """The name of the module whose `CAST` plays the demo. It is imported only when needed."""
    shares_wins = True
    """If not, a final count that ends level asks who won the tie-break."""

    @property
    def folder(self) -> Path:
        """Where the game's class is defined, with `templates`, `static` and `translations`."""
        return Path(inspect.getfile(type(self))).parent

    def kit(self) -> Kit:
        """By default, stickers for whatever the camera must be taught."""
        kinds = self.camera_model.kinds if self.camera_model else {}
        return Kit(stickers=tuple((kind, 8) for kind in kinds))

    def teaching_plan(self, position: P) -> tuple[Spread, ...]:
        """As few pictures as the box allows. By default, one with two pieces of each kind."""
        kinds = self.camera_model.kinds_in(position) if self.camera_model else {}
        return (Spread(in_rows([*map(Lot, kinds)], 4)),)

    @abstractmethod
    def set_up(self, players: tuple[str, ...], options: Any) -> P: ...

    def for_children(self, options: Any) -> bool:
        """Whether the table said at the start that children play. It is then called gently."""
        return False

    def for_rematch(self, options: Any, names: Mapping[str, str]) -> Any:
        """The options for the same table again. `names` has who stays, and their present names."""
        return options

    def spelled(self, position: P, action: Action) -> Action:
        """The action with its pieces named as this game names them. Unknown ones are bad input."""
        return action

    @abstractmethod
    def prompt(self, position: P) -> Prompt: ...

    @abstractmethod
    def forms(self, position: P, seat: str | None) -> tuple[Form, ...]:
        """Every move that is open now, going by what the table knows, or that seat."""

    def counting_forms(self, position: P) -> tuple[Form, ...]:
        """For the lighter depths, where the game's own sheet shows them."""
        return ()

    @abstractmethod
    def correction_forms(self, position: P) -> tuple[Form, ...]: ...

    @abstractmethod
    def check(self, position: P, action: Action) -> Foul | None: ...

    @abstractmethod
    def apply(self, position: P, action: Action) -> P:
        """The position after a legal action, or one whose foul may stand. It never judges."""

    def consequences(self, before: P, action: Action, after: P) -> tuple[Text, ...]:
        """What came of a move or a correction, and what the table must now do about it.

        Screens, the voice and the history all read this list, so it holds no secret.
        """
        return ()

    def hands_used(self, position: P, action: Action) -> tuple[str, ...]:
        """The players by whose hidden cards the action may be refused, whatever those cards are.

        On a screen, only their owner may send it, and only the sender hears a refusal.
        """
        return ()

    def dealt(self, position: P, action: Action, chance: Chance) -> Action:
        """The action with whatever the app deals or rolls for it filled in, for the journal."""
        return action

    def dealt_out(self, position: P, action: Action, chance: Chance) -> Sequence[Action]:
        """If the action only asks the app to deal: the actions that are journalled in its place."""
        return ()

    def implied(self, position: P, action: Action) -> Action | None:
        """What a live table has evidently done first, if it now takes this action."""
        return None

    def forced(self, position: P) -> Action | None:
        """The next move, if it is known and there is no point in tapping it."""
        return None

    @abstractmethod
    def view(self, position: P, seat: str | None) -> object:
        """All that a screen may know: a seat's, or with `None` the table's and the host's."""

    def without_secrets(self, position: P, actions: Sequence[Action]) -> list[Action]:
        """The game's own actions, one for one, less what is still secret at `position`."""
        return list(actions)

    def reveals(self, action: Action) -> bool:
        """Whether the action showed a secret, so that undoing it must be announced."""
        return False

    @abstractmethod
    def tell(self, action: Action) -> Text:
        """The action in a few words that give no secret away."""

    @abstractmethod
    def result(self, position: P) -> Result:
        """The score so far. It is `over` once the game is, and only then."""

    def count_up(self, position: P) -> Result:
        """The final result, if the game ended as the position stands."""
        so_far = self.result(position)
        return Result(so_far.sums, leaders(so_far.scores))

    def tallies(self, position: P) -> tuple[Tally, ...]:
        """For a plain final count. A game with a sheet of its own has none."""
        return ()

    def doubt(self, position: P, table: object | None) -> Text | None:
        """What is unlikely about a final count, to be asked once before it is stored.

        `table` is as for `score`, which has accepted it. `None` means as the position stands.
        """
        return None

    @abstractmethod
    def score(self, table: object, position: P | None = None) -> Result:
        """The result of a score file, or of a game's final count under that game's options."""
