"""The languages that the referee speaks, and their catalogues."""

import os
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
NAMES = {ENGLISH: "English", "pt_BR": "Português"}
LIST_SEPARATORS = {ENGLISH: ",", "pt_BR": ";"}
"""What a spreadsheet in that language expects between the cells of a CSV file."""
CATALOGUES = Path(__file__).with_name("translations")

_folders = [CATALOGUES]


def add_catalogues(folder: Path) -> None:
    """Look in this folder's `CODE.po` files for the messages that no earlier folder has."""
    _folders.append(folder)
    translations.cache_clear()


def closest(tag: str) -> str | None:
    """Any Portuguese gets the Brazilian catalogue, and any English the source."""
    return next((code for code in NAMES if code[:2] == tag[:2].lower()), None)


def from_environment() -> str:
    tags = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return closest(next(filter(None, tags), ENGLISH)) or ENGLISH


@cache
def translations(code: str) -> NullTranslations:
    """Compiled here and now, so that there is no build step and no binary to go stale."""
    chain = NullTranslations()
    for folder in _folders:
        if (file := folder / f"{code}.po").exists():
            chain.add_fallback(GNUTranslations(BytesIO(_compiled(file))))
    return chain


def _compiled(file: Path) -> bytes:
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    with file.open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return compiled.getvalue()
