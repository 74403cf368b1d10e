"""What the table is told of an action, and what one viewer can tell of a match."""

from companion.storage import records


def came_of(match, line):
    action = records.parse_action(line, match)
    assert match.check(action) is None
    return [*map(str, match.consequences(action, match.apply(action)))]


def doubt_of(match, players=None):
    doubt = match.doubt(records.parse_action({"do": "final", "players": players}, match))
    return doubt and str(doubt)


def as_stored_earlier(match, *lines):
    """As the first release played these lines."""
    for line in lines:
        action = match.as_it_was_played(records.parse_action(line, match))
        assert match.check(action) is None, "its exported record must replay"
        match = match.apply(action)
    return match


def known_to(seat, match, actions, tries):
    """All that the rules give that seat after these actions, with its refusals of `tries`."""
    *earlier, last = actions
    before = match
    for action in earlier:
        before = before.apply(action)
    match = before.apply(last)
    return (
        match.game.view(match.position, seat),
        match.forms(seat),
        match.game.correction_forms(match.position),
        match.prompt,
        match.result,
        match.tell(last),
        before.consequences(last, match),
        match.without_secrets(actions),
        [match.check(action) for action in tries],
    )
