import pytest

from tests.companion.following.top import Top


@pytest.fixture
def top(referee):
    return Top(referee)


@pytest.fixture
def captured(top):
    top.each(top.cover)
    top.each(top.capture)
    return top
