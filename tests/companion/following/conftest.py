import pytest

from companion.games import registry
from tests.companion.following.orchard import Orchard, Stall
from tests.companion.following.top import Top


@pytest.fixture
def top(referee):
    return Top(referee)


@pytest.fixture
def captured(top):
    top.each(top.cover)
    top.each(top.capture)
    return top


@pytest.fixture
def stall(monkeypatch):
    monkeypatch.setitem(registry.GAMES, "orchard", Orchard())
    stall = Stall()
    yield stall
    stall.journal.close()
