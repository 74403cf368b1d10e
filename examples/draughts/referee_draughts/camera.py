"""What the camera should see, and which moves could explain a change."""

from collections.abc import Iterator, Sequence

from companion.plugin import Action, Slot, SlotModel, Text, Token, t
from referee_draughts import rules
from referee_draughts.rules import MovePiece, Piece, Position, SetSquare

KINDS = {"white": t("White piece"), "black": t("Black piece")}


class DraughtsCamera(SlotModel[Position]):
    """A king looks like a man from above, so only the rules know which pieces are kings."""

    kinds = KINDS
    boards = True

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        return {str(square): t("Square {n}", n=square) for square in rules.CELLS}

    def expected(self, position: Position) -> list[Slot]:
        return [Slot(str(square), rules.colour(piece)) for square, piece in position.board.items()]

    def moves(
        self, position: Position, gone: Sequence[Slot], come: Sequence[Token]
    ) -> Iterator[Action]:
        """Every legal move, and whatever else takes a piece that has gone to where one has come."""
        for player, colour in position.colours.items():
            legal = rules.legal_paths(position, player) if player in position.to_move else []
            paths = {path[:n] for path in legal for n in range(2, len(path) + 1)}
            starts = [int(slot.zone) for slot in gone if slot.kind == colour]
            ends = [int(token.zone) for token in come if token.zone and token.kind == colour]
            paths |= {(start, end) for start in starts for end in ends if end not in position.board}
            yield from (MovePiece(player, path) for path in sorted(paths))

    def after(self, position: Position, action: Action) -> Position:
        return rules.apply(position, action)

    def corrections(
        self, position: Position, gone: Sequence[Slot], come: Sequence[Token]
    ) -> Iterator[Action]:
        """A piece that has come is taken for one of its colour that has gone, so kings stay so."""
        lifted = [position.board[int(slot.zone)] for slot in gone]
        yield from (SetSquare(int(slot.zone)) for slot in gone)
        for token in come:
            piece: Piece = "white" if token.kind == "white" else "black"
            if same := [old for old in lifted if rules.colour(old) == piece]:
                lifted.remove(piece := same[0])
            yield SetSquare(int(token.zone or 0), piece)
