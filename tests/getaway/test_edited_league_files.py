"""An edited league file is refused with its cause, or else is a league whose pages all open.

To hunt for longer, name other seeds: `TEST_FILE_SEEDS=100-199 pytest -k any_edits`.
"""

import copy
import gzip
import json
import os
import random
from contextlib import suppress
from operator import itemgetter

import pytest
from django.db import transaction

from getaway.moving import unpacking
from league.common.errors import Refusal
from league.merges import services as merges
from league.models import Merge, Report
from league.nights import services as nights
from league.players import services as players
from league.rounds import services as rounds
from league.sheets import undoing
from tests.getaway.test_moving import VERSION_1, lived_in, packed  # noqa: F401
from tests.league.conftest import repeatable_seatings  # noqa: F401

pytestmark = pytest.mark.django_db

EDITS_A_FILE = 30
NUMBERS = [0, 1, 2, 3, 17, 99, 400, 32_767, 2**31 - 1, 2**40]
TEXTS = ["", " ", "\u3164", "a\nb", "<b>", "=1", "\ud800", "x" * 20, "Anonymous 1", "()"]
DATES = ["0001-01-01", "1900-01-01", "2200-12-31", "9999-12-31"]
CHOICES = [
    ["planned", "open", "closed"],
    ["mixer", "swiss", "knockout"],
    ["host", "rounds", "losses"],
    ["never", "weekly", "monthly", "month_end"],
    ["apart", "beside", "chair"],
    ["planner", "hand", "over_hand", "nobody"],
    Report.Status.values,
]


class File:
    def __init__(self, content):
        self.head, *self.pieces = map(json.loads, gzip.decompress(content).splitlines())

    def part(self, name):
        return next(each for each in self.pieces if each["part"] == name)

    def rows(self, name):
        piece = self.part(name)
        return [dict(zip(piece["columns"], row, strict=True)) for row in piece["rows"]]

    def change(self, name, index, **values):
        piece = self.part(name)
        for column, value in values.items():
            piece["rows"][index][piece["columns"].index(column)] = value
        return self

    def add(self, name, like, **values):
        self.part(name)["rows"].append(list(self.part(name)["rows"][like]))
        return self.change(name, -1, **values)

    def packed(self):
        return gzip.compress("\n".join(map(json.dumps, [self.head, *self.pieces])).encode())

    def load(self, organiser=None):
        return unpacking.load(content=self.packed(), organiser=organiser)


def another_value(value, neighbours, chance):
    """Mostly of the right type, since the wrong type is refused at once."""
    if chance.random() < 0.4:
        return chance.choice([None, *neighbours])
    match value:
        case bool():
            return not value
        case int():
            return chance.choice([*NUMBERS, value - 1, value + 1])
        case str() if value[:4].isdecimal():
            return chance.choice(DATES) + value[10:]
        case str():
            return chance.choice(next((each for each in CHOICES if value in each), TEXTS))
        case [first, *rest]:
            changed = another_value(first, rest, chance)
            return chance.choice([[], rest, [first, *value], [changed, *rest]])
        case dict() if value:
            key = chance.choice(list(value))
            return value | {key: another_value(value[key], [], chance)}
    return chance.choice([*NUMBERS[:4], "2026-01-16", "2026-01-16 20:00:00+00:00", *neighbours])


def edit(file, chance):
    (piece,) = chance.choices(file.pieces, [len(each["columns"]) for each in file.pieces])
    rows, column = piece["rows"], chance.randrange(len(piece["columns"]))
    if not rows:
        return "nothing"
    index = chance.randrange(len(rows))
    where, kind = f"{piece['part']}[{index}]", chance.random()
    if kind < 0.1:
        del rows[index]
        return f"{where} deleted"
    if kind < 0.2:
        rows.append(copy.deepcopy(rows[index]))
        where, index = f"a copy of {where}", -1
        if piece["columns"][0] == "id":
            rows[index][0] = chance.randrange(10**6, 10**7)
    value = another_value(rows[index][column], [row[column] for row in rows], chance)
    rows[index][column] = value
    return f"{where}.{piece['columns'][column]} = {value!a:.200}"


def loads(file):
    with suppress(Refusal), transaction.atomic():
        file.load()
        transaction.set_rollback(True)
        return True
    return False


def paths_in(league):
    home = league.get_absolute_url()
    pages = "?figures luck/ stories/ nights/ nights/new/ players/ imports/ settings/ tonight/"
    files = "keepsake.html calendar.ics deals.csv deals.xlsx standings.csv whole.getaway"
    yield from (home + each for each in ["", *pages.split(), *files.split()])
    api = f"/api/v1/leagues/{league.slug}/"
    yield from (api + each for each in ("players/", "nights/", "deals/", "standings/", "merges/"))
    for season in league.seasons.all():
        yield from (season.get_absolute_url(), f"{home}seasons/{season.pk}/recap/")
    for night in league.nights.all():
        pages = "deals/ deals/type-in/ seating/ wishes/ people/ print/ links/ set-up/"
        yield from (night.get_absolute_url() + each for each in ["", *pages.split()])
        yield from (f"{home}?night={night.pk}", f"/tv/{night.tv_token}/")
        parts = ["", "rounds/", "reports/", "wishes/"]
        yield from (f"{api}nights/{night.pk}/{each}" for each in parts)
        yield from (table.get_absolute_url() for table in night.tables.all())
    for player in league.players.all():
        yield from (player.get_absolute_url(), player.personal_link())
    yield from (each.get_absolute_url() for each in (*league.deals.all(), *league.imports.all()))


def things_to_do(league):
    yield lambda: players.create(league=league, details=players.PlayerDetails(name="Newcomer"))
    for merge in Merge.objects.filter(source__league=league):
        yield lambda merge=merge: merges.undo(merge=merge)
    for record in league.imports.all():
        yield lambda record=record: undoing.undo(record=record)
    for night in league.nights.all():
        yield lambda night=night: nights.reopen(night=night)
        yield lambda night=night: rounds.start(round=rounds.propose_in_order(night=night))
        yield lambda night=night: nights.close(night=night, confirmed=True)


def seeds_asked_for():
    first, _, last = os.environ.get("TEST_FILE_SEEDS", "0-2").partition("-")
    return range(int(first), int(last or first) + 1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds_asked_for())
def test_any_edits_that_load_leave_a_league_that_works(lived_in, host, host_client, seed):  # noqa: F811
    chance, file, kept = random.Random(seed), File(packed(lived_in)), 0
    reports = file.part("reports")  # they come in the order of their random ids
    reports["rows"].sort(key=itemgetter(reports["columns"].index("received_at")))
    for _ in range(20 * EDITS_A_FILE):
        edited = copy.deepcopy(file)
        what = edit(edited, chance)
        if edited.pieces != file.pieces and loads(edited):
            print(what)
            file, kept = edited, kept + 1
        if kept == EDITS_A_FILE:
            break
    assert kept == EDITS_A_FILE
    league = file.load(host)
    statuses = {path: host_client.get(path, follow=True).status_code for path in paths_in(league)}
    assert {path: status for path, status in statuses.items() if status >= 500} == {}
    assert list(statuses.values()).count(200) > 100
    for action in things_to_do(league):
        with suppress(Refusal):
            action()
