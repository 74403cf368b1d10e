"""Most of a screen is the same pictures and forms as a move ago, so their HTML is remembered."""

from collections.abc import Callable
from typing import Any

import msgspec
from jinja2 import Template
from jinja2.environment import TemplateModule

from basics.text import reader

PURE = {"parts/art.html": ("icon", "icons", "card"), "parts/forms.html": ("picker",)}
"""Macros whose HTML follows from their arguments and the language alone."""
MOST_REMEMBERED = 4 * 2**20  # characters of each macro


class CachingTemplate(Template):
    def make_module(self, *args: Any, **kwargs: Any) -> TemplateModule:
        module = super().make_module(*args, **kwargs)
        for name in PURE.get(self.name or "", ()):
            setattr(module, name, _cached(getattr(module, name)))
        return module


def _cached(macro: Callable[..., str]) -> Callable[..., str]:
    known: dict[object, str] = {}
    size = 0

    def call(*args: object, **kwargs: object) -> str:
        nonlocal size
        try:
            key = reader.get(), msgspec.msgpack.encode((args, kwargs))
        except (TypeError, OverflowError):  # not plain values
            return macro(*args, **kwargs)
        if (html := known.get(key)) is None:
            if size > MOST_REMEMBERED:
                known.clear()
                size = 0
            html = known[key] = macro(*args, **kwargs)
            size += len(html)
        return html

    return call
