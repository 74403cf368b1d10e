"""Every game's screens at their fullest, in Portuguese, on a small phone and on both TVs."""

from contextlib import suppress
from urllib.error import HTTPError
from urllib.parse import urljoin

import pytest

from companion.engine.actions import as_json
from companion.games.registry import GAMES
from tests.web.pages import SIDEWAYS, SMALL_PHONE, SMALL_TV, TV, badly_set
from tests.web.scenes import crowded_header, longest_foul, moments, random_play

pytestmark = pytest.mark.slow

NO_STREAM = "window.EventSource = class { addEventListener() {} close() {} }"
NEXT_STEP_IS_HIDDEN = """() => {
    if (document.querySelector(".alerts .alert")) return false;  // reading that is the next step
    if (document.querySelector(".dock .go")) return false;
    const steps = [...document.querySelectorAll(".lit, .onward button, .asks [data-value]")];
    const foot = document.querySelector(".dock").getBoundingClientRect().top;
    return steps.length > 0 && steps.every((step) => step.getBoundingClientRect().bottom > foot);
}"""
BOARD_IS_SMALL = """() => [...document.querySelectorAll(".world")].some(
    (board) => board.clientWidth < innerWidth / 2 || board.clientHeight < innerHeight * 0.9
)"""


def faults_of(page, address, tvs):
    for path, sizes in (("/tv", tvs), ("", (SMALL_PHONE, SIDEWAYS))):
        for size in sizes:
            page.set_viewport_size(size)
            if size is sizes[0]:
                page.goto(address + path)
            faults = badly_set(page)
            if path and page.evaluate(BOARD_IS_SMALL):
                faults.append("the board is small")
            if size is SMALL_PHONE and page.evaluate(NEXT_STEP_IS_HIDDEN):
                faults.append("the next step is out of sight")
            if faults:
                yield f"{size['width']} wide: {faults[:6]}"


@pytest.mark.parametrize("name", GAMES)
def test_no_word_is_broken_cut_or_covered_and_what_matters_is_in_sight(served, screen, name):
    header = crowded_header(GAMES[name])
    steps = [*random_play(header)]
    actions = [action for action, _ in steps]
    game = served.call("/api/games", header.as_json())["id"]
    page = screen(served, "/players", locale="pt-BR")
    page.add_init_script(NO_STREAM)  # or every move would be drawn
    address, found = urljoin(page.url, f"/games/{game}"), []

    def look(scene, *lines, tvs=(SMALL_TV, TV)):
        for line in lines:
            served.act(game, line)
        found.extend(f"{scene}, {faults}" for faults in faults_of(page, address, tvs))

    done = 0
    for upto, kind in sorted(moments(header, steps).items()):
        look(kind, *map(as_json, actions[done:upto]), tvs=(SMALL_TV,))  # the tighter of the two
        done = upto
    with suppress(HTTPError):
        served.act(game, as_json(longest_foul(steps[-1][1], actions[-40:])))
    look("a foul")
    assert page.locator(".foul").count() == 1
    look("the guide", {"do": "depth", "depth": "guide"})
    look("the count", {"do": "depth", "depth": "score"})
    look("the result", {"do": "final"})
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("html", "faults"),
    [
        ('<p style="width: 99px">well set words</p>', []),
        ('<p style="width: 50px; overflow-wrap: anywhere">Regenerative</p>', ["broken"]),
        ('<p style="width: 30px; overflow: hidden">plutonium</p>', ["cut off"]),
        ('<p>one</p><p style="margin-top: -2em">two</p>', ["covered", "covered"]),
        ('<svg><text y="20">a2</text><rect width="40" height="40"/></svg>', ["covered"]),
    ],
)
def test_the_check_tells_good_type_from_bad(browser, html, faults):
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(f"<main>{html}</main>")
        assert [fault.partition(":")[0] for fault in badly_set(page)] == faults
