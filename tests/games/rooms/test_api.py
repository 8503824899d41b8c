import json
import random
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from engine import Deal, Rules
from engine.rules import CHOICES
from league.accounts import tokens
from tests.games.rooms.helpers import Program, api_room

# With the standard rules, these are all the choices that there are.
SECOND_CHOICES, LAST_CHOICES = ({name: each[n] for name, each in CHOICES.items()} for n in (1, -1))


def programs(seats=3, **options):
    code = api_room(seats=seats, pace="instant", **options)
    every = [Program(code, f"P{n}") for n in range(seats - len(options.get("bots", ())))]
    assert every[0].post("deals/").json() == {"deal": 1}
    return code, every


def play_at_random(every, chance):
    view = every[0].view()
    while view["loser"] is None:
        mover = every[view["turn"]]
        view = view if view["seat"] == mover.seat else mover.view()
        # Or takes would end most deals in their first trick.
        is_cautious = "decline" in view["legal_moves"] and chance.random() < 0.97
        move = "decline" if is_cautious else chance.choice(view["legal_moves"])
        assert mover.move(view, move).status_code == 201
        view = mover.view()
    return view


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seats", "rules"),
    [(3, SECOND_CHOICES), (3, LAST_CHOICES), (9, {}), (16, LAST_CHOICES)],
    ids=str,
)
def test_random_play_gives_a_record_that_verify_accepts(seats, rules, tmp_path):
    _, every = programs(seats, rules=rules, bots=["counter"] * (seats - 2))
    view = play_at_random(every, random.Random(seats))
    record = every[0].get("deals/1/").json()["record"]
    assert (record["loser"], record["away"]) == (view["loser"], view["away"])
    assert record["rules"] == Rules(**rules).to_dict()
    dealt = Deal.shuffled(seats, Rules(**rules), seed=int(record["seed"])).hands
    assert record["hands"] == [list(map(str, hand)) for hand in dealt]
    (file := tmp_path / "deal.jsonl").write_text(json.dumps(record))
    call_command("verify", file, stdout=(said := StringIO()))
    assert said.getvalue() == "Deals replayed: 1. All are legal.\n"


@pytest.mark.postgres
def test_a_move_counts_once_and_a_wrong_one_says_why():
    code, every = programs()
    mover = every[every[0].view()["turn"]]
    other, view = every[mover.seat - 1], mover.view()
    not_the_ace = next(card for card in view["hand"] if card != "AS")
    refused = [
        mover.move(view, not_the_ace),
        mover.move(view, "pile-1"),
        other.move(view, "AS"),
        mover.move(view | {"ply": 1}, "AS"),
        mover.move(view | {"deal": 2}, "AS"),
        Program(code).move(view, "AS"),
    ]
    assert [each.status_code for each in refused] == [400, 400, 409, 409, 409, 403]
    assert "must open with AS" in refused[0].text
    assert [mover.move(view, "AS").status_code for _ in range(2)] == [201, 200]
    assert [
        each.move(view, move).status_code for each, move in ((mover, not_the_ace), (other, "AS"))
    ] == [409, 409]
    assert (mover.view()["ply"], mover.view()["trick"]) == (1, [[mover.seat, "AS"]])


@pytest.mark.slow
@pytest.mark.postgres
def test_a_repeat_is_recognised_after_the_next_deal_has_begun():
    _, every = programs()
    mover = every[every[0].view()["turn"]]
    mover.move(first := mover.view(), "AS")
    play_at_random(every, random.Random(1))
    assert mover.post("deals/").json() == {"deal": 2}
    assert (mover.move(first, "AS").status_code, mover.view()["dealer"]) == (200, 1)


@pytest.mark.slow
def test_a_watcher_has_no_hand_and_the_record_waits_for_the_end():
    code, every = programs()
    watcher = Program(code)
    assert not {"hand", "legal_moves"} & set(watcher.view())
    assert sum(bool(each.view()["legal_moves"]) for each in every) == 1
    assert [watcher.get(f"deals/{n}/").status_code for n in (1, 2)] == [409, 404]
    assert [each.post("deals/").status_code for each in (watcher, every[0])] == [403, 409]
    assert Client(headers={"X-Seat-Key": "é"}).get(watcher.path).status_code == 403


@pytest.mark.slow
def test_a_key_opens_no_other_room():
    (_, (first, *_)), (other, _) = programs(), programs()
    first.path = Program(other).path
    assert first.get().status_code == 403


def test_a_program_is_asked_about_every_take():
    _, every = programs(rules={"take_hand": "before_trick"})
    for ply in range(3):
        view = every[every[0].view()["turn"]].view()
        assert (view["ply"], view["legal_moves"]) == (ply, ["decline", "take"])
        every[view["seat"]].move(view, "decline")
    assert every[every[0].view()["turn"]].view()["legal_moves"] == ["AS"]


def test_bots_fill_empty_seats_and_those_asked_for_keep_theirs():
    code = api_room(seats=4, bots=["expert"])
    assert [Program(code, name).seat for name in "ABC"] == [0, 1, 2]
    assert "All 4 seats are taken" in Program(code).post("seats/", name="D").text
    lone = Program(api_room(seats=5, pace="instant"), "A")
    lone.post("deals/")
    assert (len(lone.view()["hand_sizes"]), lone.view()["turn"]) == (5, 0)


def test_bots_pause_unless_the_pace_is_instant(clock):
    program = Program(api_room(seats=8), "A")
    program.post("deals/")
    assert (program.view()["ply"], program.view()["turn"] != 0) == (0, True)
    clock.passes(2.1)
    assert program.view()["ply"] == 1
    clock.passes(60)
    assert program.view()["turn"] == 0


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"seats": 2}, "seats"),
        ({"seats": 17}, "seats"),
        ({"seats": 3, "bots": ["steady"] * 3}, "bots"),
        ({"seats": 3, "bots": ["exec:rm"]}, "bots"),
        ({"seats": 3, "rules": {"trump": "hearts"}}, "rules.trump"),
        ({"seats": 3, "league": "family"}, "league"),
        ({"seats": 3, "turn_seconds": 1}, "turn_seconds"),
    ],
)
def test_a_room_that_cannot_be_names_the_field(client, league, body, field):
    answer = client.post("/api/v1/rooms/", body, "application/json")
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, field)


def test_only_an_organiser_seats_a_player_and_only_once(host, league, family):
    script = Client(headers={"Authorization": f"Bearer {tokens.create(account=host, name='x')}"})
    stranger = Program(api_room(script, seats=3, league=league.slug))
    assert stranger.post("seats/", player=family["A"].pk).status_code == 403
    stranger.client = script
    answers = [stranger.post("seats/", player=family["A"].pk) for _ in range(2)]
    assert [each.status_code for each in answers] == [201, 409]
    assert answers[0].json()["key"] not in answers[1].text
