"""Every route of the app, so that a test of all of them covers a new one too."""

import re


def routes(app, game):
    """Each one's endpoint, method and an address. A part that is not the game is given as 1."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "1", rule.rule.replace("<game>", game))
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield rule.endpoint, method, path


def answer(client, method, path, **more):
    """Its status and type. The body is left unread, since it may be a stream."""
    with client.open(path, method=method, **more) as response:
        return response.status_code, response.mimetype


def pages(app, host, game):
    """The routes that answer with a page in this game, each as its endpoint and address."""
    return [
        (endpoint, path)
        for endpoint, method, path in routes(app, game)
        if method == "GET" and answer(host, method, path) == (200, "text/html")
    ]
