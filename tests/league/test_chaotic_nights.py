"""Seeded nights in which hosts and phones do anything, in any order, on stale pages."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from django.forms import model_to_dict

from league.attendance import services as attendance
from league.common.errors import Refusal
from league.live import snapshots as live
from league.live import versions
from league.models import Merge, Night, Report
from league.nights import hall as room
from league.nights import knockout
from league.nights import services as nights
from league.players import merging
from league.results import deals, reports
from league.rounds import services as rounds
from tests.league.helpers import Phone, open_night

pytestmark = pytest.mark.django_db

STEPS = 70


class Chaos:
    def __init__(self, night, host, seed):
        self.night, self.host, self.chance = night, host, random.Random(seed)
        self.phones = [Phone(night, table) for table in (1, 1, 2, 2)]

    def any_of(self, things):
        if not (things := list(things)):
            raise Refusal("There is nothing to choose from.")
        return self.chance.choice(things)

    def person(self):
        return self.any_of(self.night.league.players.people())

    def tap(self):
        phone = self.any_of(self.phones)
        with suppress(StopIteration):  # its table is not in use
            if self.chance.random() < 0.7:
                phone.look()
        phone.tap(self.any_of(phone.page.players).name[0], withdrawn=self.chance.random() < 0.05)

    def answer(self):
        report = self.any_of(each for each in Report.objects.waiting() if not each.is_queued)
        by = self.any_of([None, self.host])
        choice = self.any_of(reports.answers_to(report, phone=report.phone, is_host=bool(by)))
        reports.answer(report=report, answer=choice, phone=report.phone, by=by)

    def undo(self):
        report = self.any_of(list(Report.objects.standing())[-2:])
        reports.undo(deal=report.deal, phone=report.phone, by=None)

    def come_or_go(self):
        with rounds.keeping_a_proposal(self.night):
            self.any_of([attendance.arrive, attendance.leave])(
                night=self.night, players=[self.person()]
            )

    def merge_table(self):
        attendance.merge_table(table=self.any_of(self.night.tables.all()))

    def next_round(self):
        rounds.propose(night=self.night)
        rounds.start(round=self.night.planned_rounds().first())

    def correct(self):
        deal = self.any_of(self.night.deals.all())
        deals.correct(deal=deal, loser=self.any_of(deal.players), by=self.host)
        deals.set_void(deal=deal, is_void=self.chance.random() < 0.2, by=self.host)
        knockout.settle_doubt(night=self.night, follow_results=self.chance.random() < 0.5)

    def merge_players(self):
        if self.chance.random() < 0.5:
            merging.undo(merge=self.any_of(Merge.objects.all()))
        else:
            merging.merge(source=self.person(), target=self.person())

    def close_or_reopen(self):
        (nights.reopen if self.night.is_closed else nights.close)(night=self.night)

    def step(self):
        actions = [self.tap] * 8 + [self.answer] * 6 + [self.come_or_go, self.next_round] * 2
        actions += [self.undo, self.merge_table, self.correct, self.merge_players]
        actions += [self.close_or_reopen] * (8 if self.night.is_closed else 1)
        with suppress(Refusal):
            self.any_of(actions)()
        self.night = Night.objects.get(pk=self.night.pk)


def check(night):
    counted = list(night.deals.counted().prefetch_related("hands__player"))
    state = room.of(night)
    played = Counter(player for deal in counted for player in deal.players)
    lost = Counter(deal.loser for deal in counted)
    assert {row.who: (row.losses, row.deals) for row in state.standings} == {
        player: (lost[player], deals_played) for player, deals_played in played.items()
    }
    assert all(deal.loser in deal.players and deal.size == len(deal.players) for deal in counted)

    # What live pages keep from one version to the next is what they would work out afresh.
    kept = live.as_of(versions.of(night)).room
    assert kept == state
    assert model_to_dict(kept.night) | {"version": 0} == model_to_dict(night) | {"version": 0}

    # No tap is stuck behind a question that has been answered, and none makes two deals.
    for queued in Report.objects.filter(status="queued"):
        ahead = Report.objects.waiting().filter(phone=queued.phone).exclude(status="queued")
        assert ahead.exists()
    assert night.deals.count() <= Report.objects.count()

    placed = [player for table in state.tables for player in table.seated] + state.sitting_out
    still_in = night.attendances.filter(has_left=False, out_after=None)
    assert Counter(placed) == Counter(each.player for each in still_in)


@pytest.mark.parametrize("format", Night.Format.values)
@pytest.mark.parametrize("seed", [10, 18])
def test_a_night_stays_sound_whatever_is_done_to_it(
    family, host, host_client, client, format, seed
):
    set_up = {"format": format, "loss_limit": 1, "deals_a_stage": 2, "round_count": 2}
    chaos = Chaos(open_night(family, "ABCD", "EFGH", **set_up), host, seed)
    for _ in range(STEPS):
        chaos.step()
        check(chaos.night)
    for page in ("", "seating/", "deals/", "people/", "print/"):
        assert host_client.get(chaos.night.get_absolute_url() + page).status_code == 200
    for table in chaos.night.tables.all():
        assert client.get(table.get_absolute_url()).status_code == 200
