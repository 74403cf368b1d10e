"""English draughts, as a game from outside Table Referee."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from companion import plugin
from companion.plugin import Action, Choice, Field, Form, Foul, Prompt, Result, Sum, Tally, Text, t
from referee_draughts import rules
from referee_draughts.camera import KINDS, DraughtsCamera
from referee_draughts.guide import DraughtsManual
from referee_draughts.rules import AgreeDraw, MovePiece, Position, Resign, SetSquare

NAMES = KINDS | {"white king": t("White king"), "black king": t("Black king")}
PIECES = t("Pieces left")


class Count(Struct, forbid_unknown_fields=True):
    pieces: Annotated[int, Meta(ge=0, le=12)] = 0


class ScoreFile(Struct, forbid_unknown_fields=True):
    players: dict[str, Count]
    format: Literal[1] = 1
    game: Literal["draughts"] = "draughts"


class Draughts(plugin.Game[Position]):
    id = "draughts"
    title = t("Draughts")
    blurb = t("Jump, crown, and take the last piece.")
    icons = ("draughts-white", "draughts-black-king")
    player_counts = range(2, 3)
    moves = (MovePiece, Resign, AgreeDraw)
    corrections = (SetSquare,)
    manual = DraughtsManual()
    camera_model = DraughtsCamera()

    def set_up(self, players: tuple[str, ...], options: object) -> Position:
        return rules.set_up(players)

    def check(self, position: Position, action: Action) -> Foul | None:
        return rules.check(position, action)

    def apply(self, position: Position, action: Action) -> Position:
        return rules.apply(position, action)

    def prompt(self, position: Position) -> Prompt:
        who, *other = position.to_move
        text = t("Whoever is next: move.") if other else t("{name}: move a piece.", name=who)
        return Prompt(t("Moving"), position.to_move, text)

    def forms(self, position: Position, seat: str | None) -> tuple[Form, ...]:
        """A move is made on the screen's board, by tapping each square of its path."""
        forms, sure = [], t("End the game?")
        for player in position.to_move:
            for path in rules.legal_paths(position, player):
                line = {"do": "move", "player": player, "path": [*path]}
                forms.append(Form(t("Moving"), line, seats=(player,), spots=(*map(str, path),)))
        for player in position.colours:
            label, line = t("{name} resigns", name=player), {"do": "resign", "player": player}
            forms.append(Form(label, line, seats=(player,), aside=True, confirm=sure))
        return (*forms, Form(t("Agree a draw"), {"do": "draw"}, aside=True, confirm=sure))

    def correction_forms(self, position: Position) -> tuple[Form, ...]:
        square = Field("square", t("Square"), plugin.numbers(rules.CELLS))
        pieces = (Choice(key, name, _icon(key)) for key, name in NAMES.items())
        piece = Field("piece", t("What stands there"), (*pieces, Choice(None, t("No piece"))))
        return (Form(t("Set a square right"), {"do": "set-square"}, (square, piece)),)

    def view(self, position: Position, seat: str | None) -> object:
        """Draughts has no secrets."""
        pieces = {n: (_icon(piece), NAMES[piece]) for n, piece in position.board.items()}
        return {"cells": rules.CELLS, "pieces": pieces, "colours": position.colours}

    def tell(self, action: Action) -> Text:
        match action:
            case MovePiece(player, path):
                written = ("×" if rules.jumped(path) else "–").join(map(str, path))
                return t("{name} played {move}", name=player, move=written)
            case SetSquare(square):
                return t("Square {n} was set right", n=square)
            case Resign(player):
                return t("{name} resigns", name=player)
        return t("The players agreed a draw")

    def result(self, position: Position) -> Result:
        left = {player: len(position.squares_of(player)) for player in position.colours}
        return Result(_sums(left), rules.winners(position))

    def tallies(self, position: Position) -> tuple[Tally, ...]:
        return (Tally("pieces", PIECES, "star", 12, self.result(position).scores),)

    def score(self, table: object, position: Position | None = None) -> Result:
        """A game that is stopped early goes to whoever has more pieces."""
        counts = plugin.convert(table, ScoreFile).players
        players = plugin.seated(counts, self.player_counts)
        left = dict(zip(players, (count.pieces for count in counts.values()), strict=True))
        return Result(_sums(left), plugin.leaders(left))


def _sums(left: dict[str, int]) -> dict[str, tuple[Sum, ...]]:
    return {player: (Sum("pieces", PIECES, "star", PIECES, n),) for player, n in left.items()}


def _icon(piece: str) -> str:
    return f"draughts-{piece.replace(' ', '-')}"


GAME = Draughts()
