"""A whole camera model for a game that is played in the open, from what it expects on the table."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text
from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.differences import described
from companion.engine.matcher import Matching, Pair, Slot, match
from companion.engine.opening import Opening, Stage, lacks_of, take_inventory
from companion.engine.places import near
from companion.engine.senses import CameraModel, Candidate, Difference
from vision.sighting import Sighting, Token

P = TypeVar("P")

MOVE = costs.one_in(3)  # the prior of a move, unless the game gives its own
UNSEEN_POSITION = costs.one_in(10)  # no picture was taken between two moves
AT_REST = 1.0  # seconds, after which what hides a zone is not the hand that is moving a piece


class Proposal(Struct, frozen=True):
    """A move that is rarer or commoner than most."""

    action: Action
    prior: float = MOVE


class SlotMemory(Struct, frozen=True):
    pairs: tuple[Pair, ...] = ()
    """Of the last picture in which the whole table was in sight."""
    absent: tuple[Slot, ...] = ()
    """Pieces that people have said are there, though the camera does not see them."""
    ignored: tuple[Token, ...] = ()
    """Things that people have said are no pieces."""


class SlotModel(CameraModel[P, SlotMemory]):
    """A game supplies `kinds`, `zones`, `expected`, `moves`, `after` and `corrections`."""

    blank = SlotMemory()
    moves_at_once = 2
    """How many moves are tried together, where the first alone does not explain a picture."""

    @abstractmethod
    def expected(self, position: P) -> Iterable[Slot]:
        """One slot for each piece that should be on the table."""

    @abstractmethod
    def moves(
        self, position: P, gone: Sequence[Slot], come: Sequence[Token]
    ) -> Iterable[Action | Proposal]:
        """The next moves that could have to do with this change, illegal ones too.

        It is safe to offer too many: each is weighed by how well the table fits its outcome.
        """

    @abstractmethod
    def after(self, position: P, action: Action) -> P:
        """The position after any of `moves`, whether or not it is legal."""

    @abstractmethod
    def corrections(
        self, position: P, gone: Sequence[Slot], come: Sequence[Token]
    ) -> Iterable[Action]:
        """The host's actions that take these pieces out of the record, and put those into it."""

    def zone_name(self, position: P, zone: str) -> Text | str:
        """For messages. A game whose zones depend on its players overrides this."""
        return self._shared_zones.get(zone, zone)

    def stage(self, position: P) -> Stage:
        return "opening"  # so a game begins whenever the table is as the record has it

    def opening(self, position: P, seen: Sighting, last: Opening) -> Opening:
        wanted = Counter((s.zone, s.kind) for s in self.expected(position) if s.missed)
        inventory = take_inventory(wanted, seen.tokens)
        lacks = lacks_of(inventory, lambda zone: self.zone_name(position, zone), self._kind_name)
        return Opening(tuple(lacks), inventory.off, inventory.spare)

    def propose(
        self, position: P, memory: SlotMemory, seen: Sighting
    ) -> Iterator[Candidate[SlotMemory]]:
        if seen.hidden and seen.lasted < AT_REST:  # the move may be half made
            return
        now = self._match(position, memory, seen)
        for (first, *rest), prior, end in self._sequences(position, memory, seen, now, 1):
            if (cost := prior + end.cost - now.cost) < costs.MARGIN:
                moved = (replace(t, kind=slot.kind) for slot, t in end.pairs if t in now.come)
                yield Candidate(first, memory, cost=cost, pieces=(*moved,), then=(*rest,))

    def remember(self, position: P, memory: SlotMemory, seen: Sighting) -> SlotMemory:
        if seen.hidden:
            return memory
        whole = match(self.expected(position), seen.tokens, earlier=memory.pairs)
        absent = Counter(memory.absent) & Counter(whole.gone)
        ignored = (token for token in whole.come if near(token, memory.ignored))
        return SlotMemory(whole.pairs, tuple(absent.elements()), tuple(ignored))

    def differences(self, position: P, memory: SlotMemory, seen: Sighting) -> Iterator[Difference]:
        now = self._match(position, memory, seen)
        come = (token for token in now.come if token.zone not in seen.hidden)
        return described(now.gone, come, lambda z: self.zone_name(position, z), self._kind_name)

    def misfit(self, position: P, memory: SlotMemory, seen: Sighting) -> float:
        return self._match(position, memory, seen).cost

    def accept(self, position: P, memory: SlotMemory, seen: Sighting) -> Iterable[Action]:
        now = self._match(position, memory, seen)
        return self.corrections(position, now.gone, [t for t in now.come if t.sure and t.zone])

    def excuse(self, position: P, memory: SlotMemory, seen: Sighting) -> SlotMemory:
        whole = match(self.expected(position), seen.tokens, earlier=memory.pairs)
        return SlotMemory(whole.pairs, tuple(whole.gone), tuple(whole.come))

    def _sequences(
        self, position: P, memory: SlotMemory, seen: Sighting, now: Matching, length: int
    ) -> Iterator[tuple[tuple[Action, ...], float, Matching]]:
        """Each run of moves from here, with its prior and the matching after it."""
        for move in self.moves(position, now.gone, now.come) if now.gone or now.come else ():
            proposal = move if isinstance(move, Proposal) else Proposal(move)
            later = self.after(position, proposal.action)
            then = self._match(later, memory, seen)
            if _hidden_slots(then) != _hidden_slots(now):
                continue  # only what is in sight can tell one move from another
            yield (proposal.action,), proposal.prior, then
            if length < self.moves_at_once:
                for rest, prior, end in self._sequences(later, memory, seen, then, length + 1):
                    yield (proposal.action, *rest), proposal.prior + UNSEEN_POSITION + prior, end

    def _match(self, position: P, memory: SlotMemory, seen: Sighting) -> Matching:
        expected = Counter(self.expected(position))
        excused = expected & Counter(memory.absent)
        optional = (slot._replace(missed=costs.COVERED) for slot in excused.elements())
        tokens = (token for token in seen.tokens if not near(token, memory.ignored))
        slots = [*(expected - excused).elements(), *optional]
        return match(slots, tokens, seen.hidden, memory.pairs)

    @cached_property
    def _shared_zones(self) -> dict[str, Text]:
        return self.zones(())

    def _kind_name(self, kind: str) -> Text | str:
        return self.kinds.get(kind, kind)


def _hidden_slots(matching: Matching) -> Counter[Slot]:
    slots = (*(slot for slot, _ in matching.pairs), *matching.empty)
    return Counter(slot for slot in slots if slot.zone in matching.hidden)
