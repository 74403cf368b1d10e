"""English draughts: the board, the legal moves, and the fouls."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from companion.plugin import Action, Foul, Move, Rulebook, t

Square: TypeAlias = Annotated[int, Meta(ge=1, le=32)]
Path: TypeAlias = tuple[int, ...]
Piece: TypeAlias = Literal["white", "black", "white king", "black king"]
Board: TypeAlias = dict[int, Piece]

CELLS = {n + 1: (n // 4, n % 4 * 2 + 1 - n // 4 % 2) for n in range(32)}  # row and column
SQUARES = {cell: square for square, cell in CELLS.items()}
KINGS: dict[str, Piece] = {"white": "white king", "black": "black king"}
FORWARD = {"white": 1, "black": -1}
KING_ROW = {"white": 7, "black": 0}
MOVING, CAPTURING = t("Moving"), t("Capturing")


class MovePiece(Move, frozen=True, tag="move"):
    path: Annotated[tuple[Square, ...], Meta(min_length=2, max_length=13)]


class Resign(Move, frozen=True, tag="resign"):
    pass


class AgreeDraw(Action, frozen=True, tag="draw"):
    pass


class SetSquare(Action, frozen=True, tag="set-square"):
    square: Square
    piece: Piece | None = None


class Position(Struct, frozen=True):
    colours: dict[str, str]
    """By player."""
    board: Board
    to_move: tuple[str, ...]
    """Both players after a correction, which may stand for a move by either."""
    agreed_winners: tuple[str, ...] = ()

    def opponent(self, player: str) -> str:
        return next(other for other in self.colours if other != player)

    def squares_of(self, player: str) -> list[int]:
        return [n for n, piece in self.board.items() if colour(piece) == self.colours[player]]


def set_up(players: tuple[str, ...]) -> Position:
    board: Board = {n: "white" if n <= 12 else "black" for n in CELLS if not 12 < n < 21}
    return Position(dict(zip(players, FORWARD, strict=True)), board, players[:1])


def colour(piece: Piece) -> str:
    return piece.split()[0]


def legal_paths(position: Position, player: str) -> list[Path]:
    """A player who can capture must."""
    board, own = position.board, position.squares_of(player)
    jumps = [path for square in own for path in _jumps(board, (square,))]
    steps: list[Path] = [(n, to) for n in own for to in _reach(board[n], n, 1) if to not in board]
    return jumps or steps


def jumped(path: Path) -> list[int]:
    hops = zip(map(CELLS.__getitem__, path), map(CELLS.__getitem__, path[1:]), strict=False)
    over = (
        ((r + s) // 2, (c + d) // 2) for (r, c), (s, d) in hops if abs(r - s) == abs(c - d) == 2
    )
    return [SQUARES[cell] for cell in over]


def winners(position: Position) -> tuple[str, ...]:
    """A player who cannot move has lost."""
    if position.agreed_winners or any(legal_paths(position, p) for p in position.to_move):
        return position.agreed_winners
    return tuple(map(position.opponent, position.to_move))


def apply(position: Position, action: Action) -> Position:
    match action:
        case MovePiece(player, path):
            piece, theirs = position.board[path[0]], position.squares_of(position.opponent(player))
            lifted = {path[0], *(square for square in jumped(path) if square in theirs)}
            board = {n: other for n, other in position.board.items() if n not in lifted}
            board[path[-1]] = crowned(piece, path[-1])
            return replace(position, board=board, to_move=(position.opponent(player),))
        case SetSquare(square, put):
            board = {n: piece for n, piece in position.board.items() if n != square}
            board |= {square: crowned(put, square)} if put else {}
            return replace(position, board=board, to_move=(*position.colours,))
        case Resign(player):
            return replace(position, agreed_winners=(position.opponent(player),))
    return replace(position, agreed_winners=(*position.colours,))


def crowned(piece: Piece, square: int) -> Piece:
    return KINGS[colour(piece)] if CELLS[square][0] == KING_ROW[colour(piece)] else piece


def check(position: Position, action: Action) -> Foul | None:
    if not isinstance(action, MovePiece):
        return None
    who, path, board = action.player, action.path, position.board
    legal, may_stand = legal_paths(position, who), True
    if path[0] not in position.squares_of(who):
        rule, what = "piece", t("{name} has no piece on square {n}.", name=who, n=path[0])
        may_stand = False
    elif who not in position.to_move:
        rule, what = "turn", t("{name} moved out of turn.", name=who)
        may_stand = path in legal
    elif path in legal:
        return None
    elif any(whole[: len(path)] == path for whole in legal):
        rule, what = "capture", t("{name} must go on jumping from {n}.", name=who, n=path[-1])
    elif len(path) == 2 and path[1] in {*_reach(board[path[0]], path[0], 1)} - board.keys():
        rule, what = "capture", t("{name} must capture, from {n}.", name=who, n=legal[0][0])
    else:
        rule, what = (
            "move",
            t("{name} cannot move from {a} to {b}.", name=who, a=path[0], b=path[-1]),
        )
        may_stand = False
    section = CAPTURING if rule == "capture" else MOVING
    return Rulebook("draughts").foul(rule, section, who, what, may_stand=may_stand)


def _reach(piece: Piece, square: int, distance: int) -> list[int]:
    """The squares so far along each diagonal that the piece may take."""
    row, column = CELLS[square]
    ways = (1, -1) if piece in KINGS.values() else (FORWARD[piece],)
    cells = ((row + way * distance, column + side * distance) for way in ways for side in (-1, 1))
    return [SQUARES[cell] for cell in cells if cell in SQUARES]


def _jumps(board: Board, path: Path) -> Iterator[Path]:
    """Each way to go on jumping to the end. A man stays a man, so it stops on the king row."""
    piece, longer = board[path[0]], list[Path]()
    for landing in _reach(piece, path[-1], 2):
        (over,) = jumped((path[-1], landing))
        takes = over in board and colour(board[over]) != colour(piece) and over not in jumped(path)
        if takes and (landing not in board or landing == path[0]):
            longer += _jumps(board, (*path, landing))
    yield from longer or ([path] if path[1:] else [])
