import pytest

from engine import Action, Card, Deal, IllegalError, Rules, UnreadableError
from tests.engine.helpers import cards, names, play, position


def test_the_top_card_picks_up_after_a_thulla_and_leads():
    deal = position("9D 2S", "KD 3S", "4D 4S", "QC 5S")
    play(deal, "9D KD 4D QC")
    assert sorted(deal.hands[1]) == sorted(cards("3S 9D KD 4D QC"))
    assert deal.turn == 1


def test_a_thulla_ends_the_trick_at_once():
    deal = position("9D 2S", "QC 3S", "KD 4S")
    play(deal, "9D QC")
    assert deal.view(0).hand_sizes == (3, 1, 2)


def test_when_the_last_two_run_out_together_the_top_card_loses():
    deal = position("AH", "2H", "")
    play(deal, "AH 2H")
    assert (deal.loser, deal.away) == (0, (2, 1))


def test_a_hundred_pick_ups_in_a_row_stall_the_deal():
    deal = position("JD 9D TS", "AS QC 3S", "3C 4C 9C")
    for _ in range(33):
        play(deal, "TS AS 3C 3C 4C 9D 9D JD TS")
    assert not deal.is_over
    play(deal, "TS AS 3C")
    assert deal.stalled
    # Seat 1 leads with five cards; seats 2 and 0 hold two each.
    assert (deal.away, deal.loser) == ((2, 0), 1)


def test_nobody_gets_away_before_the_trick_is_settled():
    deal = position("9D", "4D", "QC 5S")
    play(deal, "9D 4D")
    assert deal.away == ()
    play(deal, "QC")
    assert deal.away == (1,)


def test_of_two_equal_cards_the_first_is_top():
    deal = position("KD 2S", "KD 3S", "QC 4S", *[""] * 6)
    play(deal, "KD KD QC")
    assert names(deal.hands[0]) == ["2S", "KD", "KD", "QC"]


def test_a_drawer_cannot_draw_from_the_trick_just_played():
    deal = position("AH", "2H 3S", "3H 4S")
    play(deal, "AH 2H 3H")
    with pytest.raises(IllegalError, match="2H is not among the cards"):
        deal.draw(Card.parse("2H"))


def test_a_thulla_on_a_drawn_card_ends_a_shoot_out():
    deal = position("AH", "2H 3S 4S", "")
    play(deal, "AH 2H")
    deal.draw(Card.parse("9C"))
    play(deal, "9C 3S")
    assert deal.loser == 0


def test_with_take_card_there_is_no_shoot_out():
    deal = position("AH", "2H 9C 3S 4S", "", empty_lead="take_card")
    play(deal, "AH 2H")
    deal.draw(Card.parse("9C"))
    play(deal, "9C 3S")
    assert not deal.is_over


def test_taking_the_leaders_hand_takes_the_lead():
    deal = position("2S", "3S", "4S", "5S", take_hand="before_trick")
    for answer in [Action.DECLINE] * 3 + [Action.TAKE]:
        deal.play(answer)
    assert (deal.away, deal.view(3).leader, names(deal.hands[3])) == ((0,), 3, ["2S", "5S"])


def test_the_suit_that_was_not_followed_becomes_trump_and_tops_a_trick():
    deal = position("2C 9D", "7S 3C 4S", "KD 5H", "8S 6H", trump="unfollowed", leader=1)
    play(deal, "3C 5H")
    assert deal.view(0).trump == "C"
    play(deal, "7S KD")
    play(deal, "4S 8S 2C")
    assert deal.view(0).history[-1][:2] == ("discard", 0)


def test_the_top_trump_picks_up_after_a_thulla():
    deal = position("5C 9D", "2H 3D", "4C KH", "8S 6S", trump="thrown")
    play(deal, "5C 2H")
    play(deal, "9D 3D KH 6S")
    assert names(deal.hands[2]) == ["6S", "KH", "3D", "9D", "4C"]


@pytest.mark.parametrize("players", range(3, 17))
@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
def test_cards_are_dealt_from_the_player_after_the_dealer(players, direction):
    rules = Rules(direction=direction)
    deal = Deal.shuffled(players, rules, dealer=2, seed=players)
    expected = [0] * players
    for dealt in range(52 if players <= 8 else 104):
        expected[(2 + rules.step * (dealt + 1)) % players] += 1
    assert [len(hand) for hand in deal.hands] == expected
    assert names(deal.legal_moves) == ["AS"]


@pytest.mark.parametrize("players", range(3, 17))
def test_piles_are_rough_and_the_smallest_goes_first(players):
    pack = 52 if players <= 8 else 104
    seen = set()
    for number in range(30):
        deal = Deal.shuffled(
            players, Rules(deal="piles"), dealer=players - 1, seed=1, number=number
        )
        sizes = [len(hand) for hand in deal.hands]
        assert sizes == sorted(sizes)
        assert sum(sizes) == pack
        seen.update(size - pack // players for size in sizes)
    assert seen == {-2, -1, 0, 1, 2}


@pytest.mark.parametrize(
    ("move", "objection"),
    [
        (Card.parse("AS"), "does not hold AS"),
        (Card.parse("3S"), "must follow suit with one of KD"),
        (Action.TAKE, "cannot take now"),
    ],
)
def test_an_illegal_move_is_explained_and_changes_nothing(move, objection):
    deal = position("9D 2S", "KD 3S", "4D 4S")
    play(deal, "9D")
    before = deal.view(1)
    with pytest.raises(IllegalError, match=objection):
        deal.play(move)
    assert deal.view(1) == before


def test_text_is_not_a_move():
    with pytest.raises(UnreadableError, match="not a move"):
        position("9D", "KD", "4D").play("9D")


@pytest.mark.parametrize("players", [2, 17])
def test_a_table_seats_three_to_sixteen(players):
    with pytest.raises(IllegalError, match="3 to 16"):
        Deal.shuffled(players)
