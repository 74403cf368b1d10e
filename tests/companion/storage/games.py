"""Short games, and data folders as each release wrote them."""

import json
import shutil
from pathlib import Path

from companion.storage import records
from tests.support import END, capture, draw, roll

STORED = Path(__file__).parents[1] / "stored"
STATES = json.loads((STORED / "1" / "states.json").read_text(encoding="utf-8"))


def old_folder(place, version=1):
    return shutil.copytree(STORED / str(version), place)


def begin(referee, players=("red", "blue"), **options):
    header = {"game": "reflex-capture", "players": [*players], "options": options}
    return referee.new_game(records.parse_header(header))


def do(table, *lines, reaction=None):
    for line in lines:
        table.act(records.parse_action(line, table.match), reaction=reaction)
    return table


def won_by(referee, winner, players=("red", "blue"), seconds=(None,), **options):
    """A capture game with a round for each reaction time."""
    table = begin(referee, players, **options)
    for reaction in seconds:
        do(table, draw(table.match.prompt.players[0]), roll(3, 1))
        do(do(table, capture(winner, "pig"), reaction=reaction), END)
    return do(table, {"do": "final"})


def everything(journal):
    return [journal.whole(stored.id) for stored in journal.each_game("all")]


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
