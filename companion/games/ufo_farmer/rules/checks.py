"""UFO Farmer's fouls. None of them names an animal that is still covered."""

from collections import Counter

from basics.text import Text, t, tn
from companion.engine.actions import Action, Move
from companion.engine.fouls import Foul
from companion.engine.leaving import Leave, check_leave, has_left
from companion.games.ufo_farmer.guide.prompts import prize_advice, whose_move
from companion.games.ufo_farmer.rules.actions import Capture, Cover, Keep, Reveal, SetBase, Settle
from companion.games.ufo_farmer.rules.pieces import ANY_PRIZE, NAMES, Animal, in_words, prizes
from companion.games.ufo_farmer.rules.position import Position, unwatched

_TRACKING = t("Tracking Animals")
_CAPTURING = t("Capturing the Animals")
_BASES = t("Animals to the Bases!")


def check(position: Position, action: Action) -> Foul | None:
    match action:
        case Leave():
            return check_leave("ufo-farmer", position, action, _before_leaving(position))
        case SetBase():
            return _set_base(position, action)
        case Move(player) if player in position.left:
            return has_left("ufo-farmer", player)
        case Cover():
            return _cover(position, action)
        case Capture():
            return _capture(position, action)
        case Reveal():
            return _reveal(unwatched(position) if action.unwatched else position, action)
        case Keep():
            return _keep(position, action)
        case Settle():
            return _settle(position, action)
    return None


def _before_leaving(position: Position) -> Text | None:
    """A guided table knows best whether its round is over."""
    if position.phase == "over":
        return t("The game is over.")
    if position.between_rounds or position.guide_step is not None:
        return None
    return t("Finish this round first.")


def _cover(position: Position, move: Cover) -> Foul | None:
    phase, who = position.awaited
    fix = t("Take the ship back. {next}", next=whose_move(position))
    if phase != "cover" or position.turns[move.player].covered >= position.ships_each:
        what = t("{name} has no ship left to cover with this round.", name=move.player)
        return _foul("phase", _TRACKING, move, what, fix)
    if move.ship not in position.free_ships:
        what = t("{name} used a ship that is already in use.", name=move.player)
        return _foul("ship-in-use", _TRACKING, move, what, t("Use a ship that is still free."))
    if move.animal and position.uncovered(move.animal) <= 0:
        what = t("{name} chose an animal of which none lies uncovered.", name=move.player)
        return _foul("none-uncovered", _TRACKING, move, what, t("Cover one that lies face up."))
    if move.player != who:
        what = t("{name} covered an animal out of turn.", name=move.player)
        return _foul("turn", _TRACKING, move, what, fix, may_stand=True)
    return None


def _capture(position: Position, move: Capture) -> Foul | None:
    phase, who = position.awaited
    fix = t("Slide the ship back without lifting it. {next}", next=whose_move(position))
    room = position.turns[move.player].captured < position.ships_each
    on_table = move.ship in position.ships_on_table
    if phase == "cover":
        what = t("{name} captured a ship before all were placed.", name=move.player)
        return _foul("phase", _CAPTURING, move, what, fix, may_stand=room and on_table)
    if not room:
        what = t("{name} already has {n} ships.", name=move.player, n=position.ships_each)
        return _foul("phase", _CAPTURING, move, what, fix)
    if not on_table:
        what = t("{name} took a ship that is not on the table.", name=move.player)
        return _foul("no-such-ship", _CAPTURING, move, what, t("Take one from the table."))
    if move.player != who:
        what = t("{name} captured a ship out of turn.", name=move.player)
        return _foul("turn", _CAPTURING, move, what, fix, may_stand=True)
    return None


def _reveal(position: Position, move: Reveal) -> Foul | None:
    phase, who = position.awaited
    fix = t("Cover the animals again. {next}", next=whose_move(position))
    if phase in ("cover", "capture"):
        what = t("{name} lifted ships before all were captured.", name=move.player)
        return _foul("phase", _BASES, move, what, fix)
    if position.turns[move.player].revealed:
        what = t("{name} has already revealed this round.", name=move.player)
        return _foul("phase", _BASES, move, what, whose_move(position))
    if move.player != who:
        # Before anything that rests on a secret, so that a guess out of turn learns nothing.
        what = t("{name} revealed out of turn.", name=move.player)
        return _foul("turn", _BASES, move, what, fix, may_stand=True)
    fix = t("Look again at the three animals. If they are right, the host can let it stand.")
    shown = {p: Counter(turn.revealed) for p, turn in position.turns.items()}
    shown[move.player] = Counter(move.animals)
    if _too_many(position, shown, move):
        what = t("{name} revealed more of a species than was on the table.", name=move.player)
        return _foul("not-on-table", _BASES, move, what, fix, may_stand=True)
    at_least = {p: animals | position.known_under(p) for p, animals in shown.items()}
    if at_least[move.player].total() > position.ships_each or _too_many(position, at_least, move):
        what = t("What {name} revealed is not what those ships covered.", name=move.player)
        return _foul("not-covered", _BASES, move, what, fix, may_stand=True)
    return None


def _too_many(position: Position, hauls: dict[str, Counter[Animal]], move: Reveal) -> bool:
    """Only of this reveal's species: another's that the host let stand is not this one's fault."""
    surplus = sum(hauls.values(), Counter()) - position.table_at_start
    return any(animal in surplus for animal in move.animals)


def _keep(position: Position, move: Keep) -> Foul | None:
    turn = position.turns[move.player]
    if not turn.revealed or turn.kept is not None:
        what = t("{name} has no prize to take now.", name=move.player)
        fix = t("Put it back on the table. {next}", next=whose_move(position))
        return _foul("phase", _BASES, move, what, fix if move.animals else whose_move(position))
    revealed = move.revealed or turn.revealed
    if move.revealed and Counter(move.revealed) - position.table:
        what = t("{name} revealed more of a species than was on the table.", name=move.player)
        return _foul("not-on-table", _BASES, move, what, whose_move(position))
    fix = prize_advice(revealed)
    if "wolf" in move.animals:
        what = t("{name} cannot keep a wolf: it always escapes.", name=move.player)
        return _foul("wolf", t("Wolf Tokens"), move, what, fix)
    if extra := Counter(move.animals) - Counter(revealed):
        what = t(
            "{name} kept more than was revealed: {animals}.",
            name=move.player,
            animals=in_words(extra.elements()),
        )
        return _foul("not-revealed", _BASES, move, what, fix)
    due = len(prizes(revealed)[0])
    if len(move.animals) > due:
        what = t("{name} kept too many animals.", name=move.player)
        return _foul("too-many", _BASES, move, what, fix, may_stand=True)
    if len(move.animals) < due:
        what = t("Don’t forget your prize, {name}!", name=move.player)
        return _foul("too-few", _BASES, move, what, fix, may_stand=True)
    return None


def _settle(position: Position, move: Settle) -> Foul | None:
    left = position.table
    for player, prize in move.prizes.items():
        if prize and player in position.left:
            return has_left("ufo-farmer", player)
        left.subtract(prize)
        twice = prize and position.turns[player].kept is not None
        if twice or prize not in ANY_PRIZE or min(left.values()) < 0:
            what = t("{name} kept too many animals.", name=player)
            fix = t("A round wins one animal, or two alike, and never a wolf.")
            return _foul("too-many", _BASES, Keep(player, prize), what, fix)
    return None


def _set_base(position: Position, move: SetBase) -> Foul | None:
    """Animals that lie revealed before a player may yet be that player's prize."""
    revealed = (turn.revealed for turn in position.turns.values() if turn.kept is None)
    free = position.table[move.animal] - sum(animals.count(move.animal) for animals in revealed)
    most = max(0, free) + position.bases[move.player].count(move.animal)
    if move.count <= most:
        return None
    what = tn(
        "{name} can have at most {n} {animal} token.",
        "{name} can have at most {n} {animal} tokens.",
        most,
        name=move.player,
        animal=NAMES[move.animal],
    )
    return _foul("supply", t("Game Preparation"), move, what, t("Lower another base first."))


def _foul(
    rule: str, section: Text, move: Move, what: Text, fix: Text, may_stand: bool = False
) -> Foul:
    return Foul(f"ufo-farmer.{rule}", section, (move.player,), what, fix, may_stand)
