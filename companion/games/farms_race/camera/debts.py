"""Whether the table has made up a step that the record took at once. Any doubt counts as paid."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.memory import Debt

if TYPE_CHECKING:
    from companion.games.farms_race.camera.look import Look


def left_of(look: Look, debt: Debt) -> Debt | None:
    patch, recorded = look.patches.get(debt.place), look.record[debt.place][debt.kind]
    if patch is None:
        return debt
    if debt.by < 0:
        lies = any(t.sure and t.kind == look.raw[t].kind == debt.kind for t in patch.tokens)
        return debt if lies and not recorded else None
    bought = (kinds.NUKE, kinds.SPENT) if debt.kind == kinds.PRIZE else ()  # it is asked about
    paid = any(
        t.kind == debt.kind or not (t.sure or t.kind in bought) for t in look.extra(debt.place)
    )
    if debt.kind.endswith(" herd"):
        paid = _herd_came(look, debt, paid)
    return None if paid or not recorded else _unless_stacked(look, debt)


def _herd_came(look: Look, debt: Debt, there: bool) -> bool:
    """A herd that walks in from another region pays nothing. A new one may have walked on."""
    patches = [look.patches[place] for place in look.position.regions]
    sides = debt.kind, debt.kind.replace(" herd", " injured")
    around = look.position.map.neighbours(debt.place)
    doubtful = {t for place in (debt.place, *around) for t in look.extra(place) if not t.sure}
    come = len(doubtful) + sum(t.sure and t.kind in sides for p in patches for t in p.spare)
    gone = sum(patch.missing[kind] for patch in patches for kind in sides)
    walked = any(look.spare(place, debt.kind) for place in around)
    owed_there = any(d.place in around and look.spare(d.place, d.kind) for d in look.memory.debts)
    return come > gone and (there or (walked and not owed_there))


def _unless_stacked(look: Look, debt: Debt) -> Debt:
    """Nobody is accused if the piece may lie on top of another, or beside its zone."""
    memory, tokens = look.memory, look.patches[debt.place].tokens
    if not debt.rule:
        return debt
    if debt.kind == kinds.PRIZE:
        others = {t for t, kind in memory.counted.items() if kind != debt.kind} | memory.old
        new = [t for t in look.seen.tokens if t.kind == debt.kind and t not in others]
        start = memory.start.count(debt.player, "conquests") if memory.start else 0
        more = sum(look.raw[t].kind == debt.kind for t in tokens) - start
        stacked = len(new) > (max(0, more) if debt.player == look.who else 0)
    else:
        alike = (token for token in tokens if token.kind == debt.kind and look.fresh(token))
        under = (old for token in alike if (old := look.replaces(token)) != look.raw[token])
        stacked = any(old and (old.kind == debt.kind or not old.sure) for old in under)
    return replace(debt, rule="") if stacked and not look.read_afresh else debt
