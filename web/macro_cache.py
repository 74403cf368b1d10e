"""Caches the HTML of macros: most of a screen is the same pictures and forms as a move ago."""

from collections.abc import Callable
from threading import Lock
from typing import Any

import msgspec
from cachetools import LRUCache, cached
from jinja2 import Template
from jinja2.environment import TemplateModule

from basics.text import reader

PURE = {"parts/art.html": ("icon", "icons", "card"), "parts/forms.html": ("picker",)}
"""Macros whose HTML follows from their arguments and the language alone."""
CACHE_SIZE = 4 * 2**20  # characters, for each macro


class CachingTemplate(Template):
    def make_module(self, *args: Any, **kwargs: Any) -> TemplateModule:
        module = super().make_module(*args, **kwargs)
        for name in PURE.get(self.name or "", ()):
            macro: Callable[..., str] = getattr(module, name)
            remember = cached(LRUCache(CACHE_SIZE, len), _key, Lock())
            setattr(module, name, remember(macro))
        return module


def _key(*args: object, **kwargs: object) -> object:
    try:
        return reader.get(), msgspec.msgpack.encode((args, kwargs))
    except (TypeError, OverflowError):  # not plain values: a new key, which no later call has
        return object()
