"""Gives the app the templates and static files that each game keeps in its own folder."""

from flask import Flask
from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader
from werkzeug.middleware.shared_data import SharedDataMiddleware

from companion.games.registry import GAMES


def add_game_files(app: Flask) -> None:
    """A game's templates are named `ID/NAME`, and its static files are at `/static/games/ID/`."""
    templates = {id: FileSystemLoader(game.folder / "templates") for id, game in GAMES.items()}
    app.jinja_env.loader = ChoiceLoader([app.create_global_jinja_loader(), PrefixLoader(templates)])
    app.jinja_env.globals["installed_games"] = GAMES
    static = {f"/static/games/{id}": str(game.folder / "static") for id, game in GAMES.items()}
    app.wsgi_app = SharedDataMiddleware(app.wsgi_app, static, cache_timeout=0)  # type: ignore[method-assign]
