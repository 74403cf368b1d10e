"""The capture game's fouls. None of them says which cards are activated."""

from basics.text import Text, t
from companion.engine.actions import Action, Move
from companion.engine.fouls import Foul
from companion.engine.leaving import Leave, check_leave, has_left
from companion.games.reflex_capture.guide.prompts import whose_move
from companion.games.reflex_capture.rules.actions import (
    Capture,
    Deal,
    Draw,
    Drop,
    EndRound,
    Forfeit,
    RemoveCard,
    Reread,
    Roll,
    SetCards,
    SetRoll,
    Waive,
    animal_name,
)
from companion.games.reflex_capture.rules.position import Position

_PLAY = t("Game Play")
_CAPTURING = t("Capturing")
_ERRORS = t("Errors")


def check(position: Position, action: Action) -> Foul | None:
    match action:
        case Leave(player):
            return check_leave(
                "reflex-capture", position, action, _before_leaving(position, player)
            )
        case Move(player) if player in position.left and not isinstance(action, SetCards):
            return has_left("reflex-capture", player)
        case Draw():
            return _draw(position, action)
        case Roll():
            return _roll(position, action)
        case Deal():  # one that can be carried out is never judged: its moves are
            what = t("There is nothing for the screen to deal here.")
            return _foul("deal", _PLAY, (), what, whose_move(position))
        case Capture():
            return _capture(position, action)
        case Drop(player, animal) if position.held.get(animal) != player:
            what = t("{name} does not hold the {animal}.", name=player, animal=animal_name(animal))
            return _foul("not-held", _CAPTURING, (player,), what, whose_move(position))
        case EndRound() if position.phase != "capture":
            what = t("No round is open.")
            return _foul("phase", _PLAY, (position.farmer,), what, whose_move(position))
        case SetRoll() if position.phase != "capture":
            what = t("No round is open.")
            fix = t("Undo the end of the round first, to correct its roll.")
            return _foul("phase", _PLAY, (), what, fix)
        case Waive(player) if player not in position.owed:
            what = t("{name} owes no card.", name=player)
            return _foul("nothing-owed", _ERRORS, (), what, whose_move(position))
        case Forfeit():
            return _forfeit(position, action)
        case RemoveCard(card) | Reread(card) if card not in position.circle:
            what = t("That card is not in the circle.")
            return _foul("no-such-card", _PLAY, (), what, t("Pick one that is."))
    return None


def _before_leaving(position: Position, player: str) -> Text | None:
    """A guided table knows best whether its round is over."""
    if position.phase == "over":
        return t("The game is over.")
    if position.guided:
        return None
    if position.phase == "capture":
        return t("Finish this round first.")
    return t("{name} must first put back a card.", name=player) if player in position.owed else None


def _draw(position: Position, move: Draw) -> Foul | None:
    who, fix = (move.player,), t("Put the card back. {next}", next=whose_move(position))
    if position.phase == "forfeit":
        what = t("{name} drew before every penalty was paid.", name=move.player)
        return _foul("penalty-unpaid", _ERRORS, (*who, *position.owed), what, fix, may_stand=True)
    if position.phase != "draw":
        what = t("{name} drew a card before this round was over.", name=move.player)
        return _foul("phase", _PLAY, who, what, fix)
    if move.player != position.farmer and position.main_scores is None:
        what = t("{name} drew, but the Farmer is {farmer}.", name=who, farmer=position.farmer)
        return _foul("farmer", _PLAY, who, what, fix, may_stand=True)
    return None


def _roll(position: Position, move: Roll) -> Foul | None:
    who = (move.player or position.roller,)
    if position.phase == "capture" and move.unseen:
        return None  # it puts right a roll that was misread
    if position.phase == "capture":
        what, fix = t("The dice were already rolled this round."), t("The first roll counts.")
        return _foul("second-roll", _PLAY, who, what, fix, may_stand=True)
    if position.phase != "roll":
        what = t("The dice were rolled before a card was drawn.")
        return _foul("phase", _PLAY, who, what, whose_move(position))
    if move.player not in (None, position.farmer) and position.main_scores is None:
        what = t("{name} rolled, but the Farmer is {farmer}.", name=who, farmer=position.farmer)
        return _foul("farmer", _PLAY, who, what, whose_move(position), may_stand=True)
    return None


def _capture(position: Position, move: Capture) -> Foul | None:
    who, animal = (move.player,), animal_name(move.animal)
    fix = t("Put it back in the circle. There is no penalty.")
    if position.guided and position.only_the_count_is_left:
        what = t("No round is open.")
        return _foul("phase", _PLAY, who, what, fix)
    if position.phase != "capture" and not position.guided:
        what = t("{name} took the {animal} before the roll.", name=who, animal=animal)
        return _foul("false-start", _CAPTURING, who, what, fix)
    if move.player not in position.racers:
        what = t("{name} took the {animal}, but is not in the tie-break.", name=who, animal=animal)
        return _foul("not-tied", t("End of the Game"), who, what, fix)
    holder = position.held.get(move.animal)
    if holder == move.player:
        what = t("{name} already holds the {animal}.", name=who, animal=animal)
        return _foul("already-held", _CAPTURING, who, what, t("It counts once."))
    if holder:
        what = t(
            "{name} took the {animal}, which {holder} already holds.",
            name=who,
            animal=animal,
            holder=holder,
        )
        fix = t("Give it back to {holder}. There is no penalty.", holder=holder)
        return _foul("already-held", _CAPTURING, (*who, holder), what, fix, may_stand=True)
    return None


def _forfeit(position: Position, move: Forfeit) -> Foul | None:
    who, earlier = (move.player,), position.forfeitable(move.player)
    if move.player not in position.owed:
        what = t("{name} owes no card.", name=who)
        fix = t("Take the card back. {next}", next=whose_move(position))
        return _foul("nothing-owed", _ERRORS, who, what, fix)
    if move.card not in earlier and None not in earlier:
        what = t("That is not a card that {name} won in an earlier round.", name=who)
        fix = t("Draw one at random from those; cards just won are safe.")
        return _foul("wrong-forfeit", _ERRORS, who, what, fix, may_stand=True)
    return None


def _foul(
    rule: str, section: Text, who: tuple[str, ...], what: Text, fix: Text, may_stand: bool = False
) -> Foul:
    return Foul(f"reflex-capture.{rule}", section, who, what, fix, may_stand)
