"""Takes in what people have done since the last picture: undos, answers and dismissed calls."""

from collections.abc import Sequence

from basics.text import t
from companion.following.asking import Asked
from companion.following.misreadings import Misreadings
from companion.following.revision import Rereading
from companion.following.state import FollowerState, layout
from companion.play.questions import NoMove

TAP_IT_IN = t("If I have missed a move, tap it in.")


class Replies:
    """Used under the table's lock."""

    def __init__(self, state: FollowerState, misreadings: Misreadings) -> None:
        self._state, self._misreadings = state, misreadings
        self._undos = state.table.undos

    def take_in(self) -> Sequence[Rereading]:
        """Gives the readings that people were asked about in vain, so that they are asked again."""
        state = self._state
        asked = state.asker.settled()
        if state.table.undos != self._undos:
            self._note_undo(offered=asked is not None and not asked.explanations)
        elif asked:
            self._note_answer(asked)
        self._note_dismissed_call()
        return self._note_revision()

    def _note_undo(self, offered: bool) -> None:
        state = self._state
        self._undos = state.table.undos
        state.memory = state.memories.get(len(state.table.entries), state.memory)
        # What was undone is not to be done again from the same picture.
        state.overruled = layout(state.seen) if state.seen and not offered else None
        state.reviser.offer = None

    def _note_answer(self, asked: Asked) -> None:
        state, position = self._state, self._state.table.match.position
        state.reviser.forget()
        if chosen := [e for e in asked.explanations if e.match.position == position]:
            step, kinds = chosen[0].steps[-1], state.model.kinds_in(position)
            state.memory = step.memory
            for token in (piece for piece in step.pieces if piece.kind in kinds):
                state.readings.vouch(token, token.kind)
            if doubtful := [token for token in step.pieces if not token.sure and token.kind]:
                state.helpers.confirmed(doubtful)
            return
        state.asker.declined = asked.question
        if asked.explanations and state.seen:
            state.memory = state.model.declined(position, state.memory, state.seen)
        if asked.explanations and asked.length == len(state.table.entries):
            state.table.tell(TAP_IT_IN)

    def _note_dismissed_call(self) -> None:
        state, evidence = self._state, self._state.whistle.evidence
        if state.whistle.dismissed and state.seen:
            if evidence and evidence.charge.call.action == NoMove():
                state.excuse(state.seen)
            state.reviser.forget()
            state.whistle.waive()

    def _note_revision(self) -> Sequence[Rereading]:
        table, reviser = self._state.table, self._state.reviser
        offer = reviser.offer
        if offer is None or offer.question in table.questions:
            return ()
        reviser.offer, revision = None, offer.revision
        if table.match.position == revision.end.match.position:
            reviser.adopt(revision)
            self._misreadings.adopt(revision, vouched=True)
        elif table.match is offer.match:
            reviser.forget()
        else:
            return revision.changes  # a move took the question away
        return ()
