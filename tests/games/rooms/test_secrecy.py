"""Two deals that differ only in cards that a seat cannot see must look the same from that seat."""

import logging
import os
import re
from itertools import count

import pytest
from django.db import transaction
from django.middleware import csrf
from django.test import Client

from engine import Deal, Rules
from games.rooms import dealing, moves, position, table_json
from games.rooms import services as rooms
from games.rooms.position import Position
from getaway.logs import RedactingFormatter
from getaway.serving.room_streams import _Viewer
from league.realtime import subscriptions
from tests.games.rooms.helpers import browser_of, make, room_with, seen_by

ADDRESS = "/play/secret/"
# The table is compared at every move, and whole responses this many moves apart.
PLIES_APART = int(os.environ.get("TEST_SECRECY_PLIES_APART", 13))


def a_deal_and_its_twin(rules):
    """Its moves for as long as both allow them, once two of the others' cards are swapped."""
    for seed in count():
        deal = Deal.shuffled(4, rules, seed=seed)
        hands, opener = list(map(list, deal.hands)), deal.turn
        hands[1][0], hands[2][-1] = hands[2][-1], hands[1][0]
        twins = deal, Deal.from_hands(hands, rules, dealer=0, opener=opener, seed=seed)
        first, second = (each.copy() for each in twins)
        played = []
        while (move := first.suggest("steady")) in second.legal_moves and first.turn == second.turn:
            played += [(first.turn, str(move))] * (move != "decline")
            first.play(move)
            second.play(move)
            if first.is_over:
                break
        if not first.is_over and sum(each.kind == "pick_up" for each in first.history) >= 3:
            return twins, played
    raise AssertionError


def table_sent_to(participant):
    """By a page's stream, and by the API."""
    key = participant.key if participant else ""
    for_program = table_json.for_program(moves.read_and_catch_up("secret"), participant)
    scope = {"headers": [(b"cookie", f"getaway_seat={key}".encode())]}
    return [_Viewer("secret", scope).read_table({}), for_program]


def responses_sent_to(participant, hidden):
    """By a page's first load and its fetches, by the API, and as errors."""
    key = participant.key if participant else ""
    browser = browser_of(participant) if participant else Client()
    script = Client(headers={"X-Seat-Key": key} if key else {})
    ply = browser.get(f"{ADDRESS}state/").json()["ply"]
    answers = [browser.get(ADDRESS + route) for route in ("", "state/", "deals/1/record.jsonl")]
    answers += [script.get(f"/api/v1/rooms/secret/{route}") for route in ("", "deals/1/")]
    for card in hidden:
        move = {"deal": 1, "ply": ply, "move": card}
        answers.append(browser.post(f"{ADDRESS}moves/", move))
        answers.append(script.post("/api/v1/rooms/secret/moves/", move, "application/json"))
    sent = [(each.status_code, each.serialize_headers(), each.content) for each in answers]
    # The one header that tells the time.
    return [(status, re.sub(rb"Expires: .*", b"", head), body) for status, head, body in sent]


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(take_hand="any_time", trump="thrown")], ids=["standard", "house"]
)
@pytest.mark.slow
def test_a_seat_and_a_watcher_get_the_same_bytes_whatever_is_hidden(rules, monkeypatch, caplog):
    twins, played = a_deal_and_its_twin(rules)
    hidden = sorted(map(str, set(twins[0].hands[1]) ^ set(twins[1].hands[1])))
    monkeypatch.setattr(rooms, "new_token", lambda length: "secret")
    monkeypatch.setattr(csrf, "_get_new_csrf_string", lambda: "a" * 32)
    monkeypatch.setattr(subscriptions.signing.TimestampSigner, "timestamp", lambda self: "0")
    room, *participants = room_with("Anu", "Bilal", "Chandra", "Dev", rules=rules)
    caplog.set_level(logging.DEBUG)

    def sent_to(participant, ply):
        responses = responses_sent_to(participant, hidden) if ply % PLIES_APART == 0 else []
        return [*table_sent_to(participant), *responses]

    def transcripts(deal):
        monkeypatch.setattr(position, "_initial_position", lambda setup: Position(setup, (), deal))
        monkeypatch.setattr(position, "_position_cache", lambda setup: [])
        told = []
        with transaction.atomic():
            dealing.deal(by=participants[0])
            for ply, (seat, move) in enumerate(played):
                told.append([sent_to(each, ply) for each in (participants[0], None)])
                told[-1].append(seen_by(participants[1]))
                make(participants[seat], move)
            seed = room.deals.get().seed
            transaction.set_rollback(True)
        assert seed not in caplog.text + str(told)
        return list(zip(*told, strict=True))

    (seat, watcher, holder), (twins_seat, twins_watcher, twins_holder) = map(transcripts, twins)
    assert len(seat) > 15
    assert (seat, watcher) == (twins_seat, twins_watcher)
    # So the two did differ, and the comparison can tell.
    assert holder[0] != twins_holder[0]
    assert not any(card in caplog.text for card in hidden)


def test_one_who_takes_a_bots_seat_during_a_deal_does_not_get_its_hand():
    room, anu = room_with("Anu", seats=3)
    dealing.deal(by=anu)
    browser = Client()
    browser.post(room.get_absolute_url(), {"name": "Bilal"})
    view = browser.get(f"{room.get_absolute_url()}state/").json()
    assert (view["seat"], view["hand"], view["legal_moves"]) == (1, [], [])


def test_nobody_sees_a_card_until_all_the_piles_are_picked():
    _, *people = room_with("Anu", "Bilal", "Chandra", "Dev", rules=Rules(deal="piles"))
    dealing.deal(by=people[0])
    for picker in people[1:]:
        assert [seen_by(each)["hand"] for each in people] == [[]] * 4
        make(picker)
    assert sum(len(seen_by(each)["hand"]) for each in people) == 52


def test_the_log_keeps_a_rooms_code_to_itself():
    paths = "/play/abcdef/moves/ and /api/v1/rooms/abcdef/"
    assert "abcdef" not in RedactingFormatter().format(logging.makeLogRecord({"msg": paths}))
