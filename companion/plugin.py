"""All that a game from another package may import. docs/adding-a-game.md explains each part.

The interface is provisional: a release may change it, and then says how in its changelog.
"""

from basics.errors import BadInput
from basics.text import Text, t, tn
from basics.typed import convert, fold
from companion.engine import costs
from companion.engine.actions import Action, Move
from companion.engine.calling import Rulebook
from companion.engine.forms import Choice, Field, Form, Prompt, numbers, seats
from companion.engine.fouls import Foul
from companion.engine.game import BoxData, Chance, Game, Guide
from companion.engine.kit import Kit, Lot, Spread
from companion.engine.manual import Manual, Rule
from companion.engine.matcher import Matching, Slot, match
from companion.engine.opening import Opening
from companion.engine.photo_counts import PhotoCount
from companion.engine.players import clockwise, left_of, named, seated
from companion.engine.results import Result, Sum, Tally, leaders, totals
from companion.engine.senses import CameraModel, Candidate, Difference, Heat, Lapse, Race, Veil
from companion.engine.shapes import Drawing, Shape, oblong, oval, placed
from companion.engine.slot_model import Proposal, SlotModel
from vision.sighting import Readers, Sighting, Token

__all__ = [
    "Action",
    "BadInput",
    "BoxData",
    "CameraModel",
    "Candidate",
    "Chance",
    "Choice",
    "Difference",
    "Drawing",
    "Field",
    "Form",
    "Foul",
    "Game",
    "Guide",
    "Heat",
    "Kit",
    "Lapse",
    "Lot",
    "Manual",
    "Matching",
    "Move",
    "Opening",
    "PhotoCount",
    "Prompt",
    "Proposal",
    "Race",
    "Readers",
    "Result",
    "Rule",
    "Rulebook",
    "Shape",
    "Sighting",
    "Slot",
    "SlotModel",
    "Spread",
    "Sum",
    "Tally",
    "Text",
    "Token",
    "Veil",
    "clockwise",
    "convert",
    "costs",
    "fold",
    "leaders",
    "left_of",
    "match",
    "named",
    "numbers",
    "oblong",
    "oval",
    "placed",
    "seated",
    "seats",
    "t",
    "tn",
    "totals",
]
