import pytest

from engine import Action, Card, Deal, Rules
from games.narration import Narrator, Words
from games.rooms import dealing, seating
from tests.games.rooms.helpers import make, on_turn, room_with, seen_by

WORDS = Words(["Anu", "Bilal", "Chandra"], "tochoo")


def after(hands, moves, **rules):
    cards = [list(map(Card.parse, hand.split())) for hand in hands]
    deal = Deal.from_position(cards, Rules(**rules), leader=0, seed=1)
    for move in moves.split():
        deal.play(Card.parse(move) if len(move) == 2 else Action(move))
    return deal


@pytest.mark.parametrize(
    ("you", "told"),
    [
        (
            None,
            "Tochoo! Bilal throws the two of hearts. Anu’s king of clubs was highest, and Bilal "
            "had no clubs. Anu picks up 2 cards. Bilal gets away!",
        ),
        (
            0,
            "Tochoo! Bilal throws the two of hearts. Your king of clubs was highest, and Bilal "
            "had no clubs. You pick up 2 cards. Bilal gets away!",
        ),
        (
            1,
            "Tochoo! You throw the two of hearts. Anu’s king of clubs was highest, and you "
            "had no clubs. Anu picks up 2 cards. You get away!",
        ),
    ],
)
def test_each_reader_is_told_of_their_own_seat_as_you(you, told):
    deal = after(["KC 3S", "2H", "4C 5S"], "KC 2H")
    assert Narrator(WORDS, you).last_move(deal) == told


def test_the_screen_explains_a_pick_up_and_no_ordinary_card():
    hands, moves = ["4S 3C", "TS 5C", "2H 3H"], ["4S", "4S TS", "4S TS 2H"]
    told = [Narrator(WORDS, you=1).explanation(after(hands, each)) for each in moves]
    assert told == ["", "", "Your 10♠\ufe0e was highest, and Chandra had no spades."]


def test_the_leagues_loser_is_not_said_to_get_away():
    deal = after(["KC 3S", "2H", "4C 5S"], "KC 2H")
    assert Narrator(WORDS, league_loser=1).last_move(deal).endswith("Anu picks up 2 cards.")


def test_the_last_trick_is_told_until_the_next_has_ended():
    hands = ["4S 3C 9D", "TS 5C 8D", "2S 3H 4H"]
    moves = ["4S TS", "4S TS 2S", "4S TS 2S 5C", "4S TS 2S 5C 3H", "4S TS 2S 5C 3H 8D"]
    assert [Narrator(WORDS, you=1).last_trick(after(hands, each)) for each in moves] == [
        "",
        *["Your card was highest. The cards were thrown away."] * 2,
        *["Chandra threw a tochoo. You picked up 2 cards."] * 2,
    ]


def test_nobody_picks_up_the_trick_of_a_shoot_out():
    deal = after(["KC", "2C 3H", "4C"], "KC 2C 4C draw")
    deal.play(deal.legal_moves[0])
    deal.play(Card.parse("3H"))
    assert deal.ended_in_shoot_out
    assert Narrator(WORDS).last_trick(deal) == "Bilal threw a tochoo."


def test_trumps_are_announced_only_by_the_card_that_sets_them():
    hands, moves = ["KC 3S", "2H 3D 4D", "4C 5S"], ["KC", "KC 2H", "KC 2H 3S", "KC 2H 3S 3D"]
    told = [Narrator(WORDS).last_move(after(hands, each, trump="thrown")) for each in moves]
    assert ["Hearts are now trumps." in each for each in told] == [False, True, False, False]


def test_a_take_is_told_to_the_seat_that_loses_its_hand():
    deal = after(["KC 3S", "2H", "4C 5S"], "take", take_hand="before_trick")
    assert Narrator(WORDS, you=1).last_move(deal) == "Anu takes your hand. You get away!"
    assert Narrator(WORDS, you=2).last_move(deal) == "Anu takes Bilal’s hand. Bilal gets away!"


@pytest.mark.django_db
def test_the_table_does_not_say_you_of_a_seat_that_a_bot_plays():
    room, anu, *_ = room_with("Anu", "Bilal", "Chandra")
    dealing.deal(by=anu)
    assert seen_by(anu)["news"] == ""
    make(opener := on_turn(room))
    assert seen_by(opener)["news"] == "You lead the ace of spades."
    seating.step_away(participant=opener)
    assert seen_by(opener)["news"] == f"\u2068{opener}\u2069 leads the ace of spades."
