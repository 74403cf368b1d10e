"""axe, on a page as it stands."""

from urllib.parse import urljoin, urlsplit

from axe_playwright_python.sync_playwright import Axe

from tests.web.pages import fits

AXE = Axe().axe_script
RUN = """async () => {
    document.querySelectorAll("details").forEach((each) => { each.name = ""; each.open = true; });
    document.getAnimations().forEach((animation) => animation.finish());
    const {violations} = await axe.run({resultTypes: ["violations"]});
    return violations.flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`));
}"""


def audit(page, path=None):
    """Also that the page asked nothing of any other host."""
    if path:
        page.goto(urljoin(page.url, path))
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    assert page.evaluate(RUN) == [], page.url
    assert fits(page), page.url
    asked = "performance.getEntriesByType('resource').map(({name}) => new URL(name).host)"
    assert set(page.evaluate(asked)) == {urlsplit(page.url).netloc}
