"""Server-sent events. Each open stream costs a thread, so they are counted, and checked on."""

import json
import threading
from collections.abc import Callable, Iterator

from flask import Response, stream_with_context

from basics.text import t
from companion.play.table import Table
from web.access import Refused

MAX_STREAMS = 256
HEARTBEAT = 2.0  # seconds

_places = threading.BoundedSemaphore(MAX_STREAMS)


def event_stream(
    current: Callable[[], object],
    wait: Callable[[], object],
    version: Callable[[], object] = object,
    keep_alive: str = ": alive\n\n",
) -> Response:
    """Sends `current()` at once, and again whenever it differs after a `wait()`.

    It is not even worked out while `version()` stays the same.
    """
    if not _places.acquire(blocking=False):
        raise Refused(503, t("Too many screens are open: close one."))

    def events() -> Iterator[str]:
        sent = state = seen = None
        while True:  # until a heartbeat cannot be delivered
            if (now := version()) != seen or state is None:
                seen, state = now, json.dumps(current())
            yield keep_alive if state == sent else f"data: {state}\n\n"
            sent = state
            wait()

    response = Response(stream_with_context(events()), mimetype="text/event-stream")
    response.call_on_close(_places.release)
    return response


def page_stream(
    current: Callable[[], object],
    wait: Callable[[], object],
    version: Callable[[], object] = object,
) -> Response:
    """For a page, which cannot see comments but needs to know that the line is still alive."""
    return event_stream(current, wait, version, "event: alive\ndata:\n\n")


def go_to(address: str) -> dict[str, str]:
    """The event that sends a page elsewhere."""
    return {"go": address}


def last_event(event: object) -> Response:
    """A stream that ends at once, and so holds no thread."""
    return Response(f"data: {json.dumps(event)}\n\n", mimetype="text/event-stream")


def changes(table: Table) -> Callable[[], None]:
    """A `wait` that misses no change made while the last state was being sent."""
    seen = table.tick

    def next_change() -> None:
        nonlocal seen
        table.wait(seen, HEARTBEAT)
        seen = table.tick

    return next_change
