"""A bot that searches waits for its machine code. The table does not."""

import pytest

from engine import Rules
from engine.code_cache import CompiledPart
from games.rooms import dealing, moves
from tests.games.rooms.helpers import make, room_with, seen_by


@pytest.fixture
def compiling(monkeypatch, clock):
    """Returns a function that ends it."""
    monkeypatch.setattr(CompiledPart, "is_being_compiled", True)

    def finish():
        monkeypatch.setattr(CompiledPart, "is_being_compiled", False)
        monkeypatch.setattr(CompiledPart, "compiled_at", clock.now)

    return finish


def up_to_a_bots_turn(anu):
    dealing.deal(by=anu)
    if (view := seen_by(anu))["turn"] == view["seat"]:
        make(anu)


@pytest.mark.parametrize("take_hand", ["off", "any_time"])
@pytest.mark.parametrize("bot", ["expert", "master"])
def test_cards_show_at_once_and_the_bot_then_plays_its_usual_moves(bot, take_hand, compiling):
    room, anu = room_with("Anu", seats=3, bots=[bot] * 2, rules=Rules(take_hand=take_hand))
    up_to_a_bots_turn(anu)
    waiting = seen_by(anu)
    assert waiting["hand"]
    assert waiting["waits_for_compiling"]
    position = moves.read_and_catch_up(room.code).after_offers.position

    compiling()
    view = seen_by(anu)
    assert (view["turn"], view["waits_for_compiling"]) == (view["seat"], False)
    made = moves.read_and_catch_up(room.code).moves[len(position.moves)]
    assert made.move == position.suggestion(bot)


def test_the_wait_is_not_charged_to_the_next_persons_clock(compiling, clock):
    _, anu = room_with("Anu", seats=3, bots=["master"] * 2, turn_seconds=30)
    up_to_a_bots_turn(anu)
    clock.passes(35)
    assert seen_by(anu)["waits_for_compiling"]
    compiling()
    view = seen_by(anu)
    assert (view["turn"], view["waited"]) == (view["seat"], 0)
    assert not view["people"][anu.pk]["is_absent"]


def test_a_hint_says_that_the_coach_is_not_ready(compiling, client):
    room, anu = room_with("Anu", seats=3, level="steady")
    dealing.deal(by=anu)
    seen_by(anu)
    client.cookies["getaway_seat"] = anu.key
    assert "getting ready" in client.get(f"{room.get_absolute_url()}hint/").json()["message"]
