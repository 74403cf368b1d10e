"""Each game's box data, as one TOML file in the data folder."""

import threading
import unicodedata
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from basics.errors import Newer, about
from basics.files import MAX_TEXT_BYTES, decode, parse_document, read_bytes, write_whole
from basics.typed import convert, fold_keys
from companion.engine.box_changes import EditBox, difference
from companion.engine.game import BoxData
from companion.games.registry import GAMES
from companion.play.table import Table
from companion.storage.records import Header


class _Version(msgspec.Struct):
    format: int = 1


class Boxes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._editing = threading.Lock()
        """Two tables of one game share its file."""

    def load(self, game: str) -> Any:
        file = self._file(game)
        if not file.exists():
            return _rules(game).kind()
        raw = read_bytes(file, MAX_TEXT_BYTES)
        with about(str(file)):
            return parse_box(game, raw)

    def shown_at(self, table: Table) -> Any:
        """This machine's box data. Until it has any, that which the game brought with it."""
        game = table.header.game
        return self.load(game) if self._file(game).exists() else table.match.box

    def export(self, table: Table) -> bytes:
        return msgspec.toml.encode(self.shown_at(table))

    def copied_into(self, header: Header) -> Header:
        """A game keeps the box data that it started with, unless its header brings its own."""
        rules = GAMES[header.game].box
        if rules is None or header.options.box != rules.kind():
            return header
        if (box := self.load(header.game)) == rules.kind():
            return header
        return replace(header, options=replace(header.options, box=box))

    def edit(self, table: Table, raw: dict[str, object]) -> None:
        rules = _rules(table.header.game)
        with self._editing:
            self._keep(table, rules.edited(self.shown_at(table), raw, table.match.position))

    def replace_with(self, table: Table, exported: bytes) -> None:
        box = parse_box(table.header.game, exported)
        file = self._file(table.header.game)
        with self._editing:
            if file.exists():
                write_whole(file.with_suffix(".before-import.toml"), file.read_bytes())
            self._keep(table, box)

    def _keep(self, table: Table, box: Any) -> None:
        """Stores the box data for later games, and gives it to the game in which it was entered."""
        write_whole(self._file(table.header.game), msgspec.toml.encode(box))
        with table.lock:
            table.edit_box(EditBox(difference(table.match.box, box)))

    def _file(self, game: str) -> Path:
        return self._folder / f"{game}.toml"


def parse_box(game: str, exported: bytes) -> Any:
    text = unicodedata.normalize("NFC", decode(exported))  # the rules look cities up by name
    keys, newest = fold_keys(parse_document(text)), _rules(game).kind().format
    if convert(keys, _Version).format > newest:  # before any key of that version is misread
        raise Newer
    return convert(keys, _rules(game).kind)


def _rules(game: str) -> BoxData[Any]:
    rules = GAMES[game].box
    assert rules is not None, "routes refuse a game that has no box data"
    return rules
