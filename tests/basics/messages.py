"""Brings the catalogues up to date with the source: python -m tests.basics.messages"""

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from basics.languages import CATALOGUES
from tests.support import ROOT

PACKAGES = ("basics", "calibration", "companion", "firmware_bridge", "vision", "web")
METHODS = [("**.py", "python"), ("**.html", "jinja2")]
KEYWORDS = {"t": None, "tn": (1, 2), "_": None, "ngettext": (1, 2)}


def marked():
    """Every message in the source: a string, or a singular and its plural."""
    found = (extract_from_dir(ROOT / package, METHODS, keywords=KEYWORDS) for package in PACKAGES)
    return [*dict.fromkeys(message for each in found for _, _, message, _, _ in each)]


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def update(path):
    catalog, wanted = read(path), Catalog()
    for message in marked():
        wanted.add(message)
    catalog.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        pofile.write_po(file, catalog, 100, sort_output=True, ignore_obsolete=True)


if __name__ == "__main__":
    for path in CATALOGUES.glob("*.po"):
        update(path)
