"""A capture game with a real bridge's board, judge and table, on a clock that the test moves."""

from companion.captures import phones
from companion.captures.signals import Signal
from companion.play.table import UNGUARDED
from companion.referee import Referee
from companion.storage import records
from firmware_bridge.board import Board
from tests.support import draw

DOWNTIME = 1.0  # seconds


class Race:
    def __init__(
        self,
        judge="grab-first",
        players=("red", "blue", "green"),
        folder=None,
        depth="referee",
        **options,
    ):
        """With the box's cards at Referee depth, the first card has been drawn."""
        self.now, self.booted, self.folder = 100.0, 0.0, folder
        self.referee = Referee(folder, clock=self.clock)
        header = {"game": "reflex-capture", "players": players, "depth": depth}
        header["options"] = {"judge": judge, **options}
        self.table = self.referee.new_game(records.parse_header(header))
        self.board = Board()
        if depth == "referee" and "deck" not in options:
            self.tap(draw(players[0]))

    def clock(self):
        """The host's, which begins again when the machine does."""
        return self.now - self.booted

    def restart(self, how="stop"):
        """After a `stop`, a `kill`, which leaves no time to save anything, or a `reboot`."""
        if how == "kill":
            self.referee.journal.close()
        self.referee.close()
        self.now += DOWNTIME
        self.booted = self.now if how == "reboot" else self.booted
        self.referee, self.board = Referee(self.folder, clock=self.clock), Board()
        self.table = self.referee.tables.get(self.table.id)

    def tap(self, line, request=UNGUARDED):
        action = records.parse_action(line, self.table.match)
        self.referee.act(self.table, action, request, with_forced=True)

    def say(self, *lines, then=0.06):
        self.feed("".join(f"{line}\n" for line in lines).encode())
        self.wait(then)

    def feed(self, chunk):
        for event in self.board.feed(chunk, self.clock()):
            self.referee.boards.hear(event)

    def touch(self, player, animal="", at=None):
        """On a phone whose clock keeps the test's time. With no animal, it is “Rolled!”."""
        at, trip = at or self.now, (self.now - 0.002, self.clock() - 0.001, self.now)
        stamp = phones.stamp(player, at, [trip], self.clock())
        signal = Signal("pick" if animal else "rolled", stamp, player, animal)
        self.referee.desk.hear(self.table, signal, keep=True)

    def wait(self, seconds):
        self.now += seconds
        self.referee.desk.rule(self.table, self.clock())

    def answer(self, *labels):
        rows = zip(self.table.questions[0].rows, labels, strict=True)
        self.table.answer([[str(a.label) for a in row.answers].index(x) for row, x in rows])
        self.wait(0)

    def undo(self, times=1):
        for _ in range(times):
            self.table.undo()

    @property
    def held(self):
        return self.table.match.position.held

    @property
    def question(self):
        return str(self.table.questions[0].text) if self.table.questions else None

    @property
    def finish(self):
        return self.referee.desk.finish(self.table)

    @property
    def headlines(self):
        return [*map(str, self.finish.headlines)]
