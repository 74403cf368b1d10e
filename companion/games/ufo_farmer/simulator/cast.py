"""UFO Farmer's simulated players."""

from companion.games.ufo_farmer.simulator.script import FOULS, UfoScript
from companion.simulator.cast import Cast

CAST = Cast(UfoScript, FOULS)
