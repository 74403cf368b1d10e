"""All that the TV view loads must run on a television of 2021, which is Chrome 76.

The lists name what came later and is tempting, after MDN's compatibility tables. Two newer things
have stand-ins: `gap` in flex boxes (old-browser.js) and `:has()` (contents.js).
"""

import posixpath
import re

import pytest
import tinycss2
from playwright.sync_api import expect

from companion.games.registry import GAMES
from companion.storage.records import parse_header
from tests.support import KEY
from tests.web.pages import PHONE, TV

NEWER_SCRIPT = re.compile(
    r"\?\.(?!\d)|\?\?|\|\|=|&&=|(?<![\w$])#[a-z]|^await |^(const|let) [^=]+= await |import\.meta\.r"
    r"|\.(at|findLast|findLastIndex|replaceAll|replaceChildren|toSorted|toReversed|toSpliced|with"
    r"|throwIfAborted|getAnimations|checkVisibility|showPopover|randomUUID|groupBy|hasOwn"
    r"|withResolvers|fromAsync|union|intersection|difference|isSubsetOf)\("
    r"|\b(structuredClone|reportError|WeakRef|Promise\.any|URL\.(canParse|parse))\b"
    r"|(?<!\? )AbortSignal\.(timeout|any|abort)\(",
    re.MULTILINE,
)
NEWER_SELECTOR = re.compile(
    r":(has|is|where|modal|user-invalid|popover-open)\b|::marker|:not\([^()]*[, >]| of |&"
)
NEWER_PROPERTY = re.compile(
    r"inset(-.*)?|(margin|padding|border)-(block|inline)|scale|translate|rotate|accent-color"
)
NEWER_VALUE = re.compile(
    r"(?<![\w-])(min|max|clamp|round|color-mix|oklch|light-dark)\(|\d([dsl]v[hw]|cq[a-z]+|lh)\b"
    r'|\bsubgrid\b|\banywhere\b|\bclip\b|" / "'
)
NEWER_AT_RULE = re.compile(r"@(container|layer|scope|property|starting-style)|@media.*[<>]")
COMMENT_OR_STRING = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


def loaded(host, page):
    """The text of each script and style sheet, with all that they import."""
    files, waiting = {}, re.findall(r'"(/static/[^"?]+\.(?:js|css))', host.get(page).text)
    while waiting:
        if (path := waiting.pop()) not in files:
            with host.get(path) as answer:
                files[path] = answer.text
            imported = re.findall(r'(?:import|from) ?\(?"(\.[^"]+)"', files[path])
            waiting += [posixpath.normpath(f"{path}/../{name}") for name in imported]
    return files


def too_new_in_script(text):
    strings = [found for found in COMMENT_OR_STRING.findall(text) if found[0] != "/"]
    yield from (found for found in strings if re.search(r":(has|is|where)\(", found))
    code = COMMENT_OR_STRING.sub('""', text)
    yield from (found[0] for found in NEWER_SCRIPT.finditer(code))


def too_new_in_rules(rules):
    for rule in rules:
        head = " ".join(tinycss2.serialize(rule.prelude).split())
        if rule.type == "at-rule":
            yield from NEWER_AT_RULE.findall(f"@{rule.at_keyword} {head}") and [head]
            yield from too_new_in_rules(tinycss2.parse_rule_list(rule.content or [], True, True))
            continue
        selectors = head.split(", ")
        # One unknown selector takes the whole rule with it.
        if NEWER_SELECTOR.search(head) or len({":focus-visible" in s for s in selectors}) > 1:
            yield head
        if not all(selector.startswith(".hand ") for selector in selectors):  # never on a TV
            yield from (f"{head} {{ {found} }}" for found in too_new_in_declarations(rule))


def too_new_in_declarations(rule):
    """A newer value may follow an older one, unless it holds a `var()`, which hides it too long."""
    has_older = set()
    for each in tinycss2.parse_blocks_contents(rule.content, True, True):
        if each.type != "declaration" or NEWER_PROPERTY.fullmatch(each.name):
            yield each.serialize()
        elif not NEWER_VALUE.search(value := tinycss2.serialize(each.value)):
            has_older.add(each.name)
        elif each.name not in has_older or "var(" in value:
            yield each.serialize()


def too_new(path, text):
    if path.endswith(".js"):
        return [*too_new_in_script(text)]
    return [*too_new_in_rules(tinycss2.parse_stylesheet(text, True, True))]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_tv_view_loads_nothing_that_chrome_76_lacks(referee, host, game):
    table = referee.new_game(parse_header({"game": game, "players": ["red", "blue", "green"]}))
    files = loaded(host, f"/games/{table.id}/tv")
    assert {"/static/js/announcer.js", "/static/css/game.css"} <= files.keys()
    assert {path: found for path, text in files.items() if (found := too_new(path, text))} == {}


def test_neither_does_the_code_for_pairing_nor_the_lobby(app, host):
    for client, script in ((app.test_client(), "pairing"), (host, "lobby")):
        files = loaded(client, "/tv")
        assert {f"/static/js/{script}.js", "/static/css/lobby.css"} <= files.keys()
        assert [
            (path, *too_new(path, text)) for path, text in files.items() if too_new(path, text)
        ] == []


@pytest.mark.parametrize(
    ("name", "text", "passes"),
    [
        ("a.js", "a ??= b;", False),
        ("a.js", "`${a?.b}`", False),
        ("a.js", "list.at(-1);", False),
        ("a.js", 'find(":is(a, b)");', False),
        ("a.js", 'say("what??", a ?.5 : 1); // a?.b', True),
        ("a.css", "a:has(b) { top: 0 }", False),
        ("a.css", "a:not(.b, .c) { top: 0 }", False),
        ("a.css", "@media (min-width: 1px) { a { height: 9dvh } }", False),
        ("a.css", "a { inset: 0 }", False),
        ("a.css", "a { height: 9vh; height: 9dvh; grid: minmax(0, 1fr) }", True),
    ],
)
def test_the_scan_tells_new_from_old(name, text, passes):
    assert (too_new(name, text) == []) == passes


@pytest.mark.parametrize("lacks", ["", "delete Promise.allSettled"])
def test_only_an_older_browser_is_told_so(browser, served, lacks):
    with browser.new_context(viewport=TV) as context:
        context.add_init_script(lacks)
        page = context.new_page()
        page.goto(f"{served.url}/games/{served.new_game('ufo-farmer')}/tv?key={KEY}")
        expect(page.locator("#too-old")).to_be_visible(visible=bool(lacks))


@pytest.mark.parametrize("can_mix", [False, True])
def test_keeping_an_iphone_awake_does_not_stop_its_music(browser, served, can_mix):
    """Safari stops other sound for any video that is not muted, unless the session is ambient."""
    with browser.new_context(viewport=PHONE, has_touch=True) as context:
        context.add_init_script("delete window.chrome; delete Navigator.prototype.wakeLock;")
        context.add_init_script("navigator.audioSession = { type: 'auto' }" if can_mix else "")
        page = context.new_page()
        page.goto(f"{served.url}/games/{served.new_game('ufo-farmer')}?key={KEY}")
        page.locator("h1").click()
        page.wait_for_function("() => !awake.paused")
        heard = page.evaluate("awake.muted ? 'muted' : navigator.audioSession.type")
        assert heard == ("ambient" if can_mix else "muted")
