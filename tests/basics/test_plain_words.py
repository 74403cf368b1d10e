"""The pages keep to words that players know. Files, commands and the docs may use the others."""

import re

from tests.support import ROOT

JARGON = re.compile(
    r"(?i)box data|stand-ins?\b|host’s key|\bdepths?\b|\bzones?\b|no board|squared|groups to go"
)
MESSAGE = re.compile(r"""\b(?:_|ngettext)\((?:"([^"]*)"|'([^']*)')""")


def test_no_page_uses_the_programs_own_words():
    pages = [*ROOT.glob("web/templates/**/*.html"), *ROOT.glob("companion/games/*/templates/*")]
    messages = [
        "".join(found) for page in pages for found in MESSAGE.findall(page.read_text("utf-8"))
    ]
    assert len(messages) > 200
    assert [message for message in messages if JARGON.search(message)] == []
