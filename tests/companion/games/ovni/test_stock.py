from collections import Counter

import pytest

from companion.games.ovni.camera.stock import Ledger, take_stock
from vision.sighting import Token

SLOT = "city 6", "ufo eris"


def ufo(x, sure=True):
    return Token(x, "ufo eris", "city 6", x, 0, 30, sure)


def test_a_doubtful_piece_gives_way_to_a_plain_one_and_is_the_one_left_over():
    doubtful, plain = ufo(0, sure=False), ufo(100)
    after = take_stock(Counter([SLOT]), [doubtful, plain], Ledger({doubtful: SLOT}, {SLOT: 1}))
    assert (after.come, after.ledger.pins) == ([doubtful], {plain: SLOT})


@pytest.mark.parametrize("x", [3, 100])
def test_a_doubtful_new_ufo_does_not_hide_that_one_has_gone(x):
    ledger = take_stock(Counter([SLOT]), [ufo(0)], Ledger()).ledger
    stock = take_stock(Counter([SLOT]), [print_ := ufo(x, sure=False)], ledger)
    assert (stock.come, stock.gone) == ([print_], Counter([SLOT]))


def test_a_nudged_piece_is_no_news_and_a_lifted_one_is():
    ledger = take_stock(Counter([SLOT]), [ufo(0)], Ledger()).ledger
    nudged, lifted = (take_stock(Counter([SLOT]), seen, ledger) for seen in ([ufo(9)], []))
    assert (nudged.come, nudged.gone, lifted.gone) == ([], Counter(), Counter([SLOT]))
