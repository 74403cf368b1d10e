"""Sightings straight from a simulated scene, with the mistakes of a recogniser."""

import random
from itertools import count
from math import dist

import numpy as np
from msgspec.structs import replace

from calibration.zones import parse_zones
from companion.simulator.scene import PALM
from tests.companion.following.recognisers import POOR, Glance
from vision.sighting import (
    DICE_ZONE,
    SURE,
    Die,
    Face,
    Sighting,
    Throw,
    Tile,
    Token,
    bordered,
)

SETTLE, REPEAT = 0.19, 0.25  # seconds, as the tracker has them
HIDES = 20  # pixels between the centres of a piece and one on top of it

UNASKED = 2  # further looks that the tracker gives a doubtful piece
LOOKS_A_FRAME = 4

RESTART = 0.002  # at each change: everything is read again, under new ids
ROLL_UNSURE = 0.01
ROLL_MISSED = 0.005


class NoisyCamera:
    def __init__(self, scene, kinds, seed, noise=1.0, recogniser=POOR):
        self._scene, self._kinds, self._noise = scene, list(kinds), noise
        self._taught = set(kinds)
        self._random, self._ids = random.Random(seed), count(1)
        self._recogniser, self._asked, self._glances = recogniser, [], {}
        self._later = random.Random(f"later looks {seed}")  # so that they change no first look
        self._zones = parse_zones({"zones": scene.zones()})
        self._probes = {
            name: [(x, y) for x in range(a, c + 1, 40) for y in range(b, d + 1, 40)]
            for name, (a, b, c, d) in scene.mats.items()
        }
        self._read, self._arms, self._phantoms, self._touched = {}, [], (), {}
        self._dice, self._last, self._visible, self._since = {}, None, set(), {}
        self._lying, self._on_top, self._pieces, self._settled_at = None, set(), set(), 0.0
        looks = sorted({look for _, look in scene.tiles.values()})
        self._random.shuffle(looks)
        self._tiles = tuple(
            Tile(c, *at, looks.index(look)) for c, (at, look) in scene.tiles.items()
        )

    def aim(self):
        """The scene has changed."""
        things = [thing for thing in self._scene.things if min(thing.at) > 0]
        lying = [(thing, thing.at, thing.kind) for thing in things]
        if lying != self._lying:
            places = np.array([complex(*thing.at) for thing in things])
            close = np.argwhere(np.triu(abs(places[:, None] - places) < HIDES, 1)).tolist()
            under = {things[a] for a, b in close if things[b].scale >= things[a].scale}
            self._lying, self._on_top = lying, {seen for seen in lying if seen[0] not in under}
        self._visible = self._on_top.copy()

    def look_again(self, places):
        self._asked += [place for place in places if place not in self._asked]

    def see(self, seconds):
        self._arms = [(arm, at) for arm, at in self._arms if seconds - at < SETTLE]
        self._arms += [(arm, seconds) for arm in self._scene.arms]
        arms = {arm for arm, _ in self._arms}
        hidden = frozenset().union(*map(self._zones_under, arms))
        yield from self._throws(seconds)
        looked = self._look_again(arms)
        came = seconds if self._last else -SETTLE
        if self._since.keys() != self._visible:
            self._since = {seen: self._since.get(seen, came) for seen in self._visible}
            self._settled_at = seconds + 2 * SETTLE
        if seconds <= self._settled_at:
            settled = (seen for seen, since in self._since.items() if seconds - since >= SETTLE)
            self._pieces = {seen for seen in settled if seen[0].name in self._taught}
        pieces = self._pieces
        changed = [
            seen
            for seen in sorted(pieces ^ self._read.keys(), key=lambda seen: seen[1:])
            if not any(arm.covers(seen[1], 30) for arm in arms)
        ]
        if changed and not arms and self._chance(RESTART):
            self._ids, self._read, self._phantoms = count(1), {}, ()
            changed = sorted(pieces, key=lambda seen: seen[1:])
        for seen in changed:
            if self._read.pop(seen, None) is None:
                self._read[seen] = self._reading(seen[0])
        if changed and self._chance(self._recogniser.phantom):
            at = self._random.uniform(0, 1280), self._random.uniform(0, 720)
            glance = self._recogniser.phantom_glance(self._kinds, self._random)
            self._phantoms = (self._first_look(glance, at, 44),)
        elif changed and self._random.random() < 0.1:
            self._phantoms = ()
        tokens = (*(token for token, _ in self._read.values()), *self._phantoms)
        faces = tuple(face for _, face in self._read.values() if face)
        last = self._last
        lying = last.dice if last else ()
        if DICE_ZONE not in hidden:
            dice = sorted((kind.split(), at) for _, at, kind in self._dice)
            lying = tuple(Die(int(n), c, (*map(round, at), 21, 21), True) for (c, n), at in dice)
        same = last and (last.tokens, last.hidden, last.faces) == (tokens, hidden, faces)
        if looked or not same or seconds - last.seconds >= REPEAT:
            same = same or (
                last and last.hidden == hidden and _plain(last.tokens) == _plain(tokens)
            )
            since = last.since if same else max(seconds - SETTLE, last.seconds if last else 0)
            self._last = Sighting(
                seconds, since, tokens, hidden, faces, lying, tiles=self._tiles, looked=looked
            )
            yield self._last

    def _look_again(self, arms):
        """Gives those of the places asked for that it has now looked at."""
        due = [(seen, token) for seen, (token, _) in self._read.items()]
        due += [(None, token) for token in self._phantoms]
        unasked = [(t.x, t.y) for _, t in due if not t.sure and t.looks <= UNASKED]
        places = dict.fromkeys((*self._asked, *unasked))
        places = [p for p in places if not any(arm.covers(p, 30) for arm in arms)][:LOOKS_A_FRAME]
        for place in places:
            seen, token = min(due, key=lambda d: dist(place, (d[1].x, d[1].y)), default=(0, None))
            if token is None or dist(place, (token.x, token.y)) > token.size / 2:
                continue
            if seen is None:
                self._phantoms = self._phantom_again(token)
            elif seen in self._visible:
                (token, face) = self._read[seen]
                token = self._later_look(token, seen[0].name)
                self._read[seen] = token, face and replace(face, token=token)
        looked = tuple(place for place in self._asked if place in places)
        self._asked = [place for place in self._asked if place not in places]
        return looked

    def _first_look(self, glance, at, size):
        token = self._token(glance.kind, at, size, glance.sure)
        self._glances[token.id] = [glance]
        return replace(token, odds=self._recogniser.odds([glance], self._kinds))

    def _later_look(self, token, truth):
        glances = self._glances[token.id]
        glance = self._recogniser.again(glances[-1], truth, self._kinds, self._later, self._noise)
        return self._pooled(token, [*glances, glance])

    def _phantom_again(self, token):
        glances = self._glances[token.id]
        glance = self._recogniser.phantom_again(glances[-1], self._later)
        return (self._pooled(token, [*glances, glance]),) if glance else ()

    def _pooled(self, token, glances):
        odds = self._recogniser.odds(glances, self._kinds)
        best = next((guess for guess in odds if guess.kind), None)
        kind, sure = (best.kind, best.probability >= SURE) if best else ("", False)
        number = token.id if kind == token.kind else next(self._ids)
        self._glances[number] = glances
        return replace(token, id=number, kind=kind, sure=sure, odds=odds, looks=len(glances))

    def _throws(self, seconds):
        dice = {seen for seen in self._visible if seen[2].startswith(("white ", "black "))}
        still = dice & self._dice.keys()
        fresh = len(still) == 2 and not any(self._dice[seen] for seen in still)
        fresh &= not any(arm.covers(at, 10) for arm in self._scene.arms for _, at, _ in dice)
        self._dice = {seen: fresh or self._dice.get(seen, False) for seen in dice}
        inside = all(self._zones.at(*at) == DICE_ZONE for _, at, _ in dice)
        if fresh and inside and not self._chance(ROLL_MISSED):
            faces = sorted(kind.split() for *_, kind in dice)
            yield Throw(tuple(self._die(*face, ROLL_UNSURE / 2) for face in faces), seconds - 0.1)

    def _reading(self, thing):
        glance = self._recogniser.glance(thing.name, self._kinds, self._random, self._noise)
        size = sum(thing.box[2:]) / 2 * self._random.gauss(1, 0.05) if glance.kind else 50
        token = self._first_look(glance, thing.at, size)
        if "card" not in thing.kind or token.zone not in ("circle", DICE_ZONE):
            return token, None
        pips = zip(("white", "black"), thing.kind.split()[2:], strict=True)
        box = round(token.x), round(token.y), 21, 21
        dice = (replace(self._die(*die, ROLL_UNSURE / 2), box=box) for die in pips)
        return token, Face(token, tuple(dice))

    def _die(self, colour, value, odds):
        if self._chance(odds):
            guess = self._random.choice((int(value), self._random.randint(1, 6)))
            return Die(guess, colour, (0, 0, 21, 21), False)
        return Die(int(value), colour, (0, 0, 21, 21), True)

    def _token(self, kind, at, size, sure):
        x, y = (self._random.gauss(value, 1.5) for value in at)
        token = Token(next(self._ids), kind, self._zones.at(x, y), x, y, size, sure)
        return bordered(token, self._zones)

    def _zones_under(self, arm):
        if arm not in self._touched:
            (x, y), reach = arm.palm, max(arm.width, PALM) / 2 + 20
            left, right = min(x, arm.shoulder[0]) - reach, max(x, arm.shoulder[0]) + reach
            top, bottom = min(y, arm.shoulder[1]) - reach, max(y, arm.shoulder[1]) + reach
            self._touched[arm] = {
                name
                for name, probes in self._probes.items()
                if any(
                    left <= a <= right and top <= b <= bottom and arm.covers((a, b), 20)
                    for a, b in probes
                )
            }
        return self._touched[arm]

    def _chance(self, odds):
        return self._random.random() < odds * self._noise


def _plain(tokens):
    """What a sighting's `since` goes by."""
    return [(token.id, token.sure) for token in tokens]


class Overlooking(NoisyCamera):
    """Perfect, but blind to one thing for as long as it stays where it is."""

    def __init__(self, script, which):
        super().__init__(script.scene, script.match.game.camera_model.kinds, 0, noise=0)
        self._which, self._unseen = which, None

    def aim(self):
        super().aim()
        picked = (seen for seen in self._visible if self._which(seen[2], self._zones.at(*seen[1])))
        self._unseen = self._unseen or min(picked, key=lambda seen: seen[1], default=None)
        self._visible.discard(self._unseen)


class Misreading(NoisyCamera):
    """Perfect, but for the first pieces that `which` picks. If `stubborn`, at every look."""

    def __init__(self, script, which, kind, sure=True, times=1, stubborn=True):
        super().__init__(script.scene, script.match.game.camera_model.kinds, 0, noise=0)
        self._which, self._wrong, self._times = which, {"kind": kind, "sure": sure}, times
        self._stubborn, self._misread = stubborn, set()

    @property
    def done(self):
        return not self._times

    def _reading(self, thing):
        token, face = super()._reading(thing)
        if self._times and token.zone and self._which(token):
            self._times -= 1
            token = replace(token, **self._wrong, **({} if self._wrong["kind"] else {"size": 30}))
            glances = self._glances[token.id] = [Glance(token.kind, token.sure)]
            token = replace(token, odds=self._recogniser.odds(glances, self._kinds))
            self._misread.add(token.id)
        return token, face

    def _later_look(self, token, truth):
        if self._stubborn and token.id in self._misread:
            return replace(token, looks=token.looks + 1)
        return super()._later_look(token, truth)
