"""Plays a script in front of the real referee, answers its questions, and marks the outcome."""

import time
from collections import Counter, deque
from contextlib import closing, suppress
from functools import reduce
from itertools import takewhile
from math import inf

from companion.captures.desk import Desk
from companion.engine.match import Match
from companion.following.notices import FALLEN_BEHIND
from companion.following.relay import Relay
from companion.following.replies import TAP_IT_IN
from companion.following.turns import AT_A_LOSS, ending
from companion.play.table import Fouled, Stale
from companion.play.tables import Tables
from companion.simulator.casts import CASTS
from companion.storage import records
from companion.storage.journal import Journal
from tests.companion.following.noisy import NoisyCamera
from tests.companion.following.recognisers import POOR

FRAME = 0.1  # seconds
PATIENCE = 12  # seconds that players wait for a referee that is a whole round behind
HEEDED = 2  # seconds
RECENT = 8  # actions, among which a question may have brought a tap into the record already


class Trial:
    """`camera` has `aim()` for a changed scene, and `see(seconds)` for each frame.

    Delays are on the frames' clock, plus the CPU time by which the referee has fallen behind it:
    its own, and the camera's `cost` for each frame.
    """

    def __init__(self, script, camera, log=lambda *words: None):
        self.counts, self.prompt_delays, self.call_delays = Counter(), [], []
        self._script, self._camera, self._log = script, camera, log
        self._frames, self._awaited, self._foul, self._standing = 0, [], None, None
        self._behind, self._agreed, self._taps = 0.0, 0.0, deque()
        self._plea = None, 0.0
        self._ready, self._content = False, 0.0
        self._desk = Desk(lambda: self.seconds)
        self.relay = Relay(self._desk, lambda: self.seconds)
        self.relay.look_again = getattr(camera, "look_again", self.relay.look_again)

    @property
    def seconds(self):
        return self._frames * FRAME

    def run(self, until=lambda match: False, before=(), seconds=inf):
        """`until` stops it early, once it holds of the record. The beats `before` set it up.

        A game that is cut off after `seconds` is right if its record has kept up.
        """
        script = self._script
        with closing(Journal(None)) as journal:
            self.table = Tables(journal).start(records.parse_header(script.header))
            for beat in before:
                self._camera.aim()
                self._wait(beat.seconds)
            self.set_up = [entry.action for entry in self.table.entries]
            for beat in beats_within(script, seconds):
                self._camera.aim()
                if beat.tap:
                    self._taps.append((records.parse_action(beat.tap, self.table.match), beat.foul))
                    self._tap()
                if beat.progress or not script.actions:  # hands have left
                    self._ready = (
                        script.match.game.camera_model.stage(script.match.position) != "choosing"
                    )
                if beat.progress:
                    self._awaited.append((beat.progress, self.seconds))
                if beat.foul:
                    self._foul = beat.foul, self.seconds
                    self.counts["planted"] += 1
                self._wait(beat.seconds)
                if beat.foul and self._foul:
                    self._log(self.seconds, "MISSED", beat.foul)
                self._foul = None
                if beat.progress and until(self.table.match):
                    return self
            self._wait(PATIENCE)
        right = self.table.match.over and self.table.match.result == script.match.result
        if seconds < inf and not script.match.over:
            right = not self._awaited and script.has_been(self.table.match)
        self.counts.update(games=1, right=right, moves=script.moves_shown)
        self.prompt_delays += [self.seconds - at for _, at in self._awaited]
        return self

    def _tap(self):
        """People can tap only what their phones offer, so a fair tap waits for the referee."""
        while self._taps:
            self._in_the_referees_order()
            (action, foul), match = self._taps[0], self.table.match
            if not foul and match.check(action) and action != ending(match):
                if all(action != entry.action for entry in self.table.entries[-RECENT:]):
                    return
            elif not self.relay.turns.holds(self.table, action):
                with suppress(Fouled):
                    self.table.act(action, with_forced=True)
            self._taps.popleft()

    def _in_the_referees_order(self):
        """Those who owe the same tap make it when their phone asks, whoever's turn it truly is."""
        match, kind = self.table.match, type(self._taps[0][0])
        alike = takewhile(lambda tap: type(tap[0]) is kind and not tap[1], self._taps)
        if not ending(match) and (due := next((t for t in alike if not match.check(t[0])), None)):
            self._taps.remove(due)
            self._taps.appendleft(due)

    def _wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self._tap()
            told, sightings = len(self.table.entries), [*self._camera.see(self.seconds)]
            cost = getattr(self._camera, "cost", 0) + self._show(sightings)
            self._desk.rule(self.table, self.seconds + FRAME / 1.5)
            self._behind = max(0, self._behind - FRAME) + cost
            for entry in self.table.entries[told:]:
                self._log(self.seconds, entry.action)
            self._mark()
            self._frames += 1

    def _show(self, sightings):
        """Gives the CPU time that the referee took."""
        if not sightings:
            return 0
        started = time.process_time()
        for seen in sightings:
            self.relay.see(self.table, seen)
        return time.process_time() - started

    def _mark(self):
        table, script = self.table, self._script
        progress, now = script.progress(table.match), self.seconds + self._behind
        while self._awaited and self._awaited[0][0] <= progress:
            self.prompt_delays.append(now - self._awaited.pop(0)[1])
        foul = table.call.foul if table.call and table.call.sensed else None
        if foul and foul != self._standing:
            fair = script.planted and (script.planted.player in foul.players or not foul.players)
            self.counts["false"] += not fair
            self._log(self.seconds, "call" if fair else "FALSE", foul.what, script.planted)
            if fair and self._foul:
                evidence = self.relay.following(table).whistle.evidence
                grace = evidence.charge.grace if evidence else 0
                self.call_delays.append(now - self._foul[1] - grace)
                self.counts.update(called=1, named=foul.rule.endswith(self._foul[0].rule))
                self._foul = None
        self._standing = foul
        if table.questions:
            self.counts["questions"] += 1
            self._answer(table.questions[0])
        self._begin()
        self._reconcile()
        self._help_out()

    def _begin(self):
        """A host who is told for long of a lack, at a table that is ready, says to begin."""
        follower = self.relay.following(self.table)
        lacks = self._ready and follower and follower.lacks
        if not lacks:
            self._content = self.seconds
        elif self.seconds - self._content >= HEEDED:
            self._log(self.seconds, "CORRECTED", "begin", *lacks)
            self.counts["questions"] += 1
            follower.begin()

    def _help_out(self):
        """A host whom the referee has asked for help taps in the move that it is waiting for."""
        table = self.table
        if table.notice in (TAP_IT_IN, FALLEN_BEHIND, AT_A_LOSS) and self._plea[0] != len(
            table.entries
        ):
            self._plea = len(table.entries), self.seconds
        length, since = self._plea
        if length == len(table.entries) and self.seconds - since >= HEEDED and not table.call:
            self._plea = length, self.seconds
            if action := self._script.overlooked(table.match):
                self._log(self.seconds, "CORRECTED", "tapped in", action)
                self.counts["questions"] += 1
                table.act(action)
                if (action, None) in self._taps:
                    self._taps.remove((action, None))

    def _reconcile(self):
        """A host who is told for long of a difference, and finds the record wrong, corrects it."""
        table, follower = self.table, self.relay.following(self.table)
        told = follower and any(each.grace for each in follower.differences)  # not a mere reading
        if not told or self._script.planted or table.call:
            self._agreed = self.seconds
        elif self.seconds - self._agreed >= HEEDED and not follower.seen.hidden:
            self._agreed = self.seconds
            if not self._script.has_been(table.match):
                self._log(self.seconds, "CORRECTED", *(d.what for d in follower.differences))
                self.counts["questions"] += 1
                with suppress(Fouled, Stale):
                    follower.accept_table()

    def _answer(self, question):
        table, first = self.table, question.rows[0].answers[0]
        if first.replaces is None:
            pick = self._script.answer(question, table.match)
        else:
            kept = table.after(len(table.entries) - first.replaces)
            pick = int(not self._script.has_been(reduce(Match.apply, first.actions, kept)))
        labels = [str(answer.label) for answer in question.rows[0].answers]
        self._log(self.seconds, "QUESTION", question.text, labels, labels[pick])
        self.table.answer([pick])


def beats_within(script, seconds):
    """The script's beats, up to the first move that is finished after so many seconds."""
    for beat in script.play():
        yield beat
        seconds -= beat.seconds
        if seconds < 0 and beat.progress and not script.planted:
            return


def noisy_trial(game, seed, noise=1.0, recogniser=POOR, **rest):
    script = CASTS[game].messy(seed)
    kinds = script.match.game.camera_model.kinds_in(script.match.position)
    camera = NoisyCamera(script.scene, kinds, seed, noise, recogniser)
    return Trial(script, camera, **rest).run()
