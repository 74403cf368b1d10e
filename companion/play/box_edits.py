"""Where the edits of a game's box data fall among its moves. They are no moves themselves."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from companion.engine.actions import Action
from companion.engine.box_changes import EditBox
from companion.engine.match import Match


class BoxEdits(Struct, frozen=True):
    made: tuple[tuple[int, EditBox], ...] = ()
    """Each edit, oldest first, with the number of actions in force that came before it."""

    def plus(self, actions: int, edit: EditBox) -> BoxEdits:
        return BoxEdits((*self.made, (actions, edit)))

    def carried_back(self, match: Match, actions: int) -> Match:
        """The match after that many actions, with the edits that were made later."""
        for before, edit in self.made:
            if before > actions:
                match = match.apply(edit)
        return match

    def undone_to(self, actions: int) -> BoxEdits:
        return BoxEdits(tuple((min(before, actions), edit) for before, edit in self.made))

    def among(self, actions: Sequence[Action]) -> list[Action]:
        """The lines of a record: each move is judged by the box data of its time."""
        lines: list[Action] = []
        told = 0
        for before, edit in self.made:
            lines += [*actions[told:before], edit]
            told = before
        return [*lines, *actions[told:]]
