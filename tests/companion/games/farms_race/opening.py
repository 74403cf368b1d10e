"""A game of Farms Race, set up for the tests of its pages."""

from tests.companion.games.farms_race.lands import MAPS, do

OPENING = [do("map", map=MAPS["Clover"])]


def cards(player, *kinds):
    return [do("set-hand", player, resource=kind, by=1) for kind in kinds]
