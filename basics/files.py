"""Reading the text files that people type, and writing files whole or not at all."""

import codecs
import json
import os
import tempfile
import tomllib
from pathlib import Path

from basics.errors import BadInput, about
from basics.text import t

MAX_TEXT_BYTES = 16 * 2**20
MAX_NESTING = 32  # lists and objects, one inside another

_TOO_DEEP = t("It is nested too deeply: {n} levels are the most.", n=MAX_NESTING)


def decode(raw: bytes) -> str:
    """UTF-8 or UTF-16, with or without a byte order mark, as text with plain line ends."""
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        raise BadInput(t("This is not UTF-8 or UTF-16 text: save it as UTF-8.")) from None
    return text.lstrip(codecs.BOM_UTF8.decode()).replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise BadInput(t("Cannot read {file}: {why}.", file=str(path), why=_why(error))) from None
    if len(raw) > limit:
        raise BadInput(t("{file} is larger than {n} MB.", file=str(path), n=limit // 2**20))
    return raw


def read_text(path: Path) -> str:
    raw = read_bytes(path, MAX_TEXT_BYTES)
    with about(str(path)):
        return decode(raw)


def parse_json(text: str) -> object:
    """Plain JSON values. A key given twice is refused, since one of the two would be lost."""
    try:
        parsed = json.loads(text, object_pairs_hook=_no_repeats, parse_constant=_no_number)
        json.dumps(parsed, ensure_ascii=False, allow_nan=False).encode()
    except json.JSONDecodeError as error:
        if "\n" in text.strip():
            place = t("line {line}, column {column}", line=error.lineno, column=error.colno)
        else:
            place = t("column {column}", column=error.colno)
        raise BadInput(t("Not valid JSON at {place}: {why}.", place=place, why=error.msg)) from None
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except ValueError:
        raise BadInput(t("The JSON holds a number or character that cannot be read.")) from None
    return _shallow(parsed)


def read_document(path: Path) -> object:
    """A JSON or TOML file, told apart by its first character."""
    text = read_text(path)
    with about(str(path)):
        return parse_document(text, path.suffix.lower() == ".json")


def parse_document(text: str, is_json: bool = False) -> object:
    if not text.strip():
        raise BadInput(t("The file is empty."))
    return parse_json(text) if is_json or text.lstrip().startswith("{") else _parse_toml(text)


def write_whole(path: Path, content: bytes, parents: bool = False) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new."""
    try:
        if parents:
            path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise BadInput(t("Cannot write {file}: {why}.", file=str(path), why=_why(error))) from None


def _parse_toml(text: str) -> object:
    try:
        return _shallow(tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " ")))
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except ValueError as error:
        raise BadInput(t("Not valid JSON or TOML: {why}.", why=str(error))) from None


def _shallow(parsed: object) -> object:
    level = [parsed]
    for _ in range(MAX_NESTING + 1):
        nests = [value for value in level if isinstance(value, dict | list)]
        if not nests:
            return parsed
        level = [v for nest in nests for v in (nest.values() if isinstance(nest, dict) else nest)]
    raise BadInput(_TOO_DEEP)


def _no_number(word: str) -> object:
    raise BadInput(t("Expected a number, got “{word}”.", word=word))


def _no_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise BadInput(t("“{key}” is given twice.", key=key))
        found[key] = value
    return found


def _why(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
