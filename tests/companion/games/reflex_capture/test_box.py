"""The owner's cards: learned from a game with the box, and dealt by the screen."""

from collections import Counter

from companion.games.reflex_capture.rules.actions import Box, Card, Options
from companion.games.reflex_capture.rules.box import whole_deck
from tests.support import END, capture, draw, roll

OFFER = "Remember 2 cards of this game"


def start(host, **options):
    header = {"game": "reflex-capture", "players": ["red", "blue"], "options": options}
    return f"/games/{host.post('/api/games', json=header).json['id']}"


def play(host, page, *lines):
    for line in lines:
        assert host.post(f"/api{page}/actions", json=line).status_code == 200


def test_the_deck_is_the_owners_cards_made_up_to_four_of_each_animal():
    animals = ("goat", "cow", "hen", "dog", "cat", "duck")
    own = (Card("goat", 6, 6), Card("goat", 6, 6), Card("cow", 2, 3))
    deck = whole_deck(Options(animals, box=Box(cards=(*own, Card("pig", 1, 1)))))
    assert Counter(own) <= deck and deck[Card("cow", 2, 3)] == 1
    assert Counter(card.animal for card in deck.elements()) == dict.fromkeys(animals, 4)


def test_the_faces_of_a_game_are_offered_at_its_end_and_dealt_in_the_next(host, referee):
    page = start(host)
    play(host, page, draw("red", "pig", 6, 6), roll(6, 1), capture("red", "pig"), END)
    play(host, page, draw("blue", "cow", 5, 5), roll(1, 1), END, {"do": "set-deck", "cards": 0})
    assert OFFER in host.get(page).text
    for _ in range(2):
        host.post(f"{page}/box", json={"learn": True})
    assert referee.boxes.load("reflex-capture").cards == (Card("cow", 5, 5), Card("pig", 6, 6))
    assert "Remember" not in host.get(page).text
    page = start(host, deck="screen")
    play(host, page, *[{"do": "deal"}] * 24)
    assert '{"animal": "pig", "white": 6, "black": 6}}' in host.get(f"/api{page}/record").text
    host.post(f"{page}/box", json={"learn": True})  # made-up cards are not the owner's
    assert len(referee.boxes.load("reflex-capture").cards) == 2


def test_cards_are_added_and_removed_by_hand_up_to_the_boxs_24(host, referee):
    page, card = start(host), {"animal": "Hen", "white": 1, "black": 2}
    statuses = [host.post(f"{page}/box", json={"card": card}).status_code for _ in range(25)]
    assert statuses == [200] * 24 + [400]
    host.post(f"{page}/box", json={"remove": card | {"animal": "hen"}})
    assert referee.boxes.load("reflex-capture").cards == (Card("hen", 1, 2),) * 23
    assert "23 of 24" in host.get(f"{page}/box").text
