"""Puts a touch or a frame that a browser stamped onto the host's clock."""

from collections.abc import Sequence
from typing import TypeAlias

from firmware_bridge.events import Stamp

Trip: TypeAlias = tuple[float, float, float]
"""Seconds: sent by the browser's clock, answered by the host's, received by the browser's."""

TOUCH_SLACK = 0.004  # seconds: a touch screen is read 120 times a second at best
QUICKEST = 5  # trips each way whose spread shows how well the quickest is known
UNMEASURED_SLACK = 0.15  # seconds, for a browser that has made no trip yet
BEHIND_ITS_TRIPS = 1.0  # seconds: a touch is stamped after its trips, so this is a clock at fault
SLOWEST = 1.0  # seconds on its way, beyond which a touch may be late or its stamp may be wrong


def offset(trips: Sequence[Trip]) -> float:
    """What to add to a time on the browser's clock, to have it on the host's.

    A message cannot arrive before it is sent, so the quickest trip out and the quickest trip back
    bound the offset from both sides; its middle is right if the network's best is alike both ways.
    """
    out = min(answered - sent for sent, answered, _ in trips)
    back = min(received - answered for _, answered, received in trips)
    return (out - back) / 2


def stamp(clock: str, touched: float, trips: Sequence[Trip], arrived: float) -> Stamp:
    """Stamps of one browser are compared directly, and others' within their `slack`."""
    out = sorted(answered - sent for sent, answered, _ in trips)
    back = sorted(received - answered for _, answered, received in trips)
    at, slack = arrived - UNMEASURED_SLACK, UNMEASURED_SLACK
    if trips and touched > max(received for _, _, received in trips) - BEHIND_ITS_TRIPS:
        claimed = touched + offset(trips)
        if arrived - claimed > SLOWEST:  # it beats nobody, and is level with whoever it would have
            slack = arrived - claimed
        else:
            at, slack = claimed, abs(out[0] + back[0]) / 2
            if len(trips) >= 4 * QUICKEST:
                slack = min(slack, max(out[QUICKEST] - out[0], back[QUICKEST] - back[0]) / 2)
    return Stamp(
        f"phone {clock}",
        round(touched * 1e6),
        min(at, arrived),
        arrived,
        blur=round(TOUCH_SLACK * 1e6),
        slack=slack + TOUCH_SLACK,
    )
