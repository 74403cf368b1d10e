"""Words for what a matching leaves over."""

from collections import Counter
from collections.abc import Iterable, Iterator

from basics.text import t, tn
from companion.engine.matcher import Slot
from companion.engine.opening import Name
from companion.engine.senses import Difference
from vision.sighting import Token


def described(
    gone: Iterable[Slot], come: Iterable[Token], place: Name, piece: Name
) -> Iterator[Difference]:
    """One difference for each kind that a zone lacks, and one for each sure token too many."""
    for (zone, kind), n in Counter((slot.zone, slot.kind) for slot in gone).items():
        what = tn(
            "{place}: I miss {n} piece ({piece}).",
            "{place}: I miss {n} pieces ({piece}).",
            n,
            place=place(zone),
            piece=piece(kind),
        )
        yield Difference(what, missing=(kind,) * n)
    for token in come:
        if token.sure and token.zone:
            what = t(
                "{place}: I see a piece that the record lacks ({piece}).",
                place=place(token.zone),
                piece=piece(token.kind),
            )
            yield Difference(what, (token,))
