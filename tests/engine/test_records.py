import json

import pytest

from engine import IllegalError, Record, UnreadableError, replay
from tests.engine.helpers import SAMPLES

LINES = SAMPLES.read_text().splitlines()


def changed(line=0, **fields):
    return json.dumps(json.loads(LINES[line]) | fields)


def moves_of(line=0):
    return json.loads(LINES[line])["moves"]


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_a_sample_replays_and_is_written_back_the_same(line):
    record, fields = Record.from_json(line), json.loads(line)
    assert replay(record).loser == fields["loser"]
    assert json.loads(record.to_json()) == fields


def test_missing_rules_have_their_defaults_and_unknown_keys_are_ignored():
    assert Record.from_json(changed(rules={}, comment="?")) == Record.from_json(LINES[0])


def test_a_forfeit_cuts_a_deal_short():
    text = changed(moves=moves_of()[:6], away=[], loser=0, forfeit={"seat": 0, "reason": "crash"})
    record = Record.from_json(text)
    assert not replay(record).is_over
    assert Record.from_json(record.to_json()) == record


@pytest.mark.parametrize(
    ("text", "objection"),
    [
        (changed(moves=[[2, "play", "QS"]]), "Move 1, .*must open with AS"),
        (changed(moves=[[2, "play", "AS"], [0, "play", "3S"]]), "Move 2, .*seat 3's turn"),
        (changed(moves=[[2, "play", "AS"], [3, "play", "4H"]]), "Move 2, .*must follow suit"),
        (changed(moves=[[2, "take"]]), "Move 1, .*may not take"),
        (changed(moves=[[2, "draw", "AS"]]), "Move 1, .*cannot draw"),
        (changed(6, moves=[[99, "take"]]), "Move 1, .*may not take"),
        (changed(moves=moves_of()[:-1]), "Move 90 is missing"),
        (changed(moves=[*moves_of(), [0, "play", "2C"]]), "Move 91, .*already over"),
        (changed(loser=1), '"loser" is 1, but the moves give 0'),
        (changed(away=[1, 2, 3]), '"away"'),
        (changed(11, stalled=False), '"stalled"'),
        (changed(opener=0), "not dealt AS"),
        (changed(dealer=4), "dealer must be a seat from 0 to 3"),
        (changed(1, dealer=0), "Seat 1 holds 17 cards, but is due 18"),
        (changed(3, rules={"direction": "anticlockwise"}), "Seat 1 holds 12 cards"),
        (changed(seats=["one"]), "1 seats but 4 hands"),
        (LINES[0].replace('"5D"', '"8S"', 1), "8S 2 times"),
        (LINES[0].replace('"5D",', "", 1), "5D is missing"),
        (changed(forfeit={"seat": 0, "reason": ""}), "played to its end"),
        (changed(moves=[], away=[], forfeit={"seat": 1, "reason": ""}), '"loser" is 0'),
    ],
    ids=lambda value: value[:30],
)
def test_an_illegal_record_is_refused_with_the_cause(text, objection):
    with pytest.raises(IllegalError, match=objection):
        replay(Record.from_json(text))


@pytest.mark.parametrize(
    ("text", "objection"),
    [
        (LINES[0][:100], "not JSON"),
        ("[" * 100_000, "too deep"),
        ("[]", "must be an object"),
        ("{}", '"format" is missing'),
        (changed(format=2), "Format 2 is unknown"),
        (changed(dealer=True), '"dealer" must be a whole number'),
        (changed(rules={"trumps": "none"}), "no rule called 'trumps'"),
        (changed(rules={"trump": ["none"]}), "Choose from: none, unfollowed, thrown"),
        (changed(moves=[[2, "play", "10S"]]), "Move 1, .*'10S' is not a card"),
        (changed(moves=[[2, "play"]]), "Move 1, .*Write a move as"),
    ],
    ids=lambda value: value[:30],
)
def test_an_unreadable_record_is_refused_with_the_cause(text, objection):
    with pytest.raises(UnreadableError, match=objection):
        Record.from_json(text)
