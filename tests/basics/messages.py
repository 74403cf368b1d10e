"""Brings the catalogues up to date with the source: python -m tests.basics.messages

The product has one catalogue for each language, and each game has one of its own, for the messages
that only games use.
"""

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from basics.languages import CATALOGUES, ENGLISH, NAMES
from tests.support import ROOT

PACKAGES = ("basics", "calibration", "companion", "firmware_bridge", "vision", "web")
METHODS = [("**.py", "python"), ("**.html", "jinja2")]
KEYWORDS = {"t": None, "tn": (1, 2), "_": None, "ngettext": (1, 2)}
TRANSLATED = sorted(NAMES.keys() - {ENGLISH})


def game_folders():
    """The built-in games, and the examples."""
    patterns = "companion/games/*/__init__.py", "examples/*/*/__init__.py"
    return sorted(file.parent for pattern in patterns for file in ROOT.glob(pattern))


def marked():
    """The messages that belong in each folder of catalogues: strings, or singulars and plurals."""
    games = game_folders()
    shared = set().union(*(_marked_in(ROOT / package, games) for package in PACKAGES))
    own = {game / "translations": _marked_in(game) - shared for game in games}
    return {CATALOGUES: shared, **own}


def _marked_in(folder, left_out=()):
    return {
        message
        for name, _, message, _, _ in extract_from_dir(folder, METHODS, keywords=KEYWORDS)
        if not any((folder / name).is_relative_to(other) for other in left_out)
    }


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def key_of(message):
    return message if isinstance(message, str) else message[0]


def update(code, new=()):
    """A message that has moved keeps its translation. `new` adds some, by English singular."""
    paths = {folder / f"{code}.po": messages for folder, messages in marked().items()}
    entries = (entry for path in paths if path.exists() for entry in read(path))
    known = {key_of(entry.id): entry.string for entry in entries if any(entry.string)} | dict(new)
    for path, messages in paths.items():
        catalogue, wanted = read(path if path.exists() else CATALOGUES / path.name), Catalog()
        for message in messages:
            wanted.add(message)
        catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        for entry in catalogue:
            if entry.id:
                entry.string = known.get(key_of(entry.id), entry.string)
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, 100, sort_output=True, ignore_obsolete=True)


if __name__ == "__main__":
    for code in TRANSLATED:
        update(code)
