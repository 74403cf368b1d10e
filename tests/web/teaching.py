"""An owner at the step that teaches the pieces, in a browser."""

from playwright.sync_api import expect

from companion.demo.owner import Owner
from companion.setup.teaching.draft import NO_PIECE, Found
from companion.setup.teaching.plans import lots_of
from companion.simulator.scene import HEIGHT, WIDTH

LEARNING = 400_000  # ms, on a busy machine

_PIECES = """() => [...document.querySelectorAll("[data-piece]")].map((button) => {
  const box = document.querySelector(`[data-box="${button.dataset.piece}"]`);
  const group = button.closest("li"), whole = document.getElementById("boxes").viewBox.baseVal;
  const [x, y, w, h] = ["x", "y", "width", "height"].map((name) => box?.[name].baseVal.value);
  return {
    number: button.dataset.piece, kind: group.dataset.group,
    group: [...group.parentNode.children].indexOf(group),
    box: box && [x / whole.width, y / whole.height, (x + w) / whole.width, (y + h) / whole.height],
    chosen: button.getAttribute("aria-pressed") == "true",
  };
})"""


def teach(page, tap, show, script, film=None, tidy=True, learn=True):
    """Lays out what the page asks for, mends wrong names, and has the pieces learned.

    `tap(locator)` and `tap(x, y)` tap. `show(scene)` returns once the camera sees the scene,
    through `film` if there is one. The camera should begin on `untidy.bare(script)`.
    """
    owner, lots = Owner(script, film, tidy=tidy), lots_of(script.match)
    page.locator(".plan").first.wait_for()
    # The owner reads the page, which meanwhile looks at the table.
    expect(page.locator("[data-before]")).to_have_count(0, timeout=120_000)
    while page.locator("#take.go").count():
        assert len(owner.truths) < 4, page.locator("#status").inner_text()
        rows = page.locator(".plan").first.locator("li").all()
        asked = ([x.get_attribute("data-lot") for x in row.locator(".lot").all()] for row in rows)
        show(owner.lay_out(tuple(tuple(lots[kind] for kind in row) for row in asked)))
        with page.expect_navigation(timeout=120_000):
            tap(page.locator("#take.go"))
        page.locator(".zoom").wait_for()
        tapped = set()
        while _mend(page, tap, owner, tapped):
            expect(page.locator("body.busy")).to_have_count(0, timeout=60_000)
    if learn:
        with page.expect_navigation(timeout=LEARNING):
            tap(page.locator("#learn"))


def _mend(page, tap, owner, tapped):
    """Puts one thing right. False if nothing is wrong."""
    pieces, shot = page.evaluate(_PIECES), len(owner.truths) - 1
    for piece in (piece for piece in pieces if piece["box"]):
        left, top, right, bottom = (
            round(part * side) for part, side in zip(piece["box"], (WIDTH, HEIGHT) * 2, strict=True)
        )
        piece["label"] = owner.truth(Found(shot, ((left, top), (right - 1, bottom - 1))))
        piece["truth"] = piece["label"].kind if piece["label"] else NO_PIECE
    asking = page.locator("[data-naming]").count()
    wrong = [
        piece
        for piece in pieces
        if piece["box"] and piece["truth"] != piece["kind"]
        if piece["kind"] or piece["truth"] != NO_PIECE or asking
    ]
    if wrong:
        group, truth = wrong[0]["group"], wrong[0]["truth"]
        same = [piece for piece in wrong if (piece["group"], piece["truth"]) == (group, truth)]
        if same == [piece for piece in pieces if piece["chosen"]]:
            pass
        elif same == [piece for piece in pieces if piece["group"] == group]:
            tap(page.locator("#groups .name").nth(group))
        else:
            for piece in same:
                tap(page.locator(f"[data-piece='{piece['number']}']"))
        tap(page.locator(f"#options [data-kind='{truth}']"))
        return True
    earlier = {label for labels in owner.truths[:shot] for label in labels}
    found = {piece.get("label") for piece in pieces} | earlier | tapped
    if label := next((label for label in owner.truths[shot] if label not in found), None):
        tapped.add(label)
        page.locator("#canvas").evaluate("canvas => canvas.scrollIntoView()")
        canvas, (x, y, w, h) = page.locator("#canvas").bounding_box(), label.box
        across, down = (
            (x + w / 2) / WIDTH * canvas["width"],
            (y + h / 2) / HEIGHT * canvas["height"],
        )
        tap(canvas["x"] + across, canvas["y"] + down)
    return bool(label)
