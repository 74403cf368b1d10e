"""A capture game with a real bridge's board, judge and table, on a clock that the test moves."""

from companion.referee import Referee
from companion.rules import records
from companion.table import UNGUARDED
from firmware_bridge.board import Board
from tests.support import draw


class Race:
    def __init__(self, judge="grab-first", players=("red", "blue", "green"), folder=None):
        self.now = 100.0
        self.referee = Referee(folder, clock=lambda: self.now)
        header = {"game": "reflex-capture", "players": players, "options": {"judge": judge}}
        self.table = self.referee.new_game(records.parse_header(header))
        self.board = Board()
        self.tap(draw(players[0]))

    def tap(self, line):
        self.referee.act(self.table, records.parse_action(line, self.table.match), UNGUARDED)

    def say(self, *lines, then=0.06):
        self.feed("".join(f"{line}\n" for line in lines).encode())
        self.wait(then)

    def feed(self, chunk):
        for event in self.board.feed(chunk, self.now):
            self.referee.boards.hear(event)

    def wait(self, seconds):
        self.now += seconds
        self.referee.desk.rule(self.table, self.now)

    def answer(self, *labels):
        rows = zip(self.table.questions[0].rows, labels, strict=True)
        self.table.answer([[str(a.label) for a in row.answers].index(x) for row, x in rows])
        self.wait(0)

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
