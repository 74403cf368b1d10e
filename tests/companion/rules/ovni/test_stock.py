from collections import Counter

from companion.rules.ovni.seeing.stock import Ledger, take_stock
from vision.sighting import Token

SLOT = "city 6", "ufo eris"


def ufo(x, sure=True):
    return Token(x, "ufo eris", "city 6", x, 0, 30, sure)


def test_a_doubtful_piece_gives_way_to_a_plain_one_and_is_the_one_left_over():
    doubtful, plain = ufo(0, sure=False), ufo(100)
    before = take_stock(Counter([SLOT]), [doubtful], Ledger())
    assert (before.come, before.gone) == ([], Counter())
    after = take_stock(Counter([SLOT]), [doubtful, plain], before.ledger)
    assert (after.come, after.ledger.pins) == ([doubtful], {plain: SLOT})


def test_a_nudged_piece_is_no_news_and_a_lifted_one_is():
    ledger = take_stock(Counter([SLOT]), [ufo(0)], Ledger()).ledger
    nudged, lifted = (take_stock(Counter([SLOT]), seen, ledger) for seen in ([ufo(9)], []))
    assert (nudged.come, nudged.gone, lifted.gone) == ([], Counter(), Counter([SLOT]))
