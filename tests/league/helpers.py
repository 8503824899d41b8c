from dataclasses import replace
from datetime import date, timedelta
from itertools import groupby
from uuid import uuid4

from bs4 import BeautifulSoup
from django.db.models import F

from league.leagues import services as leagues
from league.leagues.seasons import services as seasons
from league.models import Attendance, Deal, FormerSeat, Night, Report, Round, Season, Seat
from league.nights import night_state
from league.nights import services as nights
from league.nights.changing import changing
from league.nights.rounds import planning, seats
from league.nights.rounds import services as rounds
from league.nights.wishes import services as wishes
from league.players import services as players
from league.results import recording, reports
from league.results.validation import NewDeal
from league.seating import Seating
from league.standings import services as standings

FRIDAY = date(2026, 1, 16)


def some(family, initials):
    return [family[initial] for initial in initials]


def initials(people):
    return "".join(player.name[0] for player in people)


def new_league(name, organiser=None, **settings):
    usual = leagues.LeagueSettings.usual(name)
    return leagues.create(settings=replace(usual, **settings), organiser=organiser)


def edit_league(league, **settings):
    leagues.update(league=league, settings=replace(leagues.LeagueSettings.of(league), **settings))


def new_season(league, name, starts_on, ends_on, **terms):
    details = seasons.SeasonDetails(name=name, starts_on=starts_on, ends_on=ends_on, **terms)
    return seasons.save(season=Season(league=league), details=details)


def edit_player(player, **details):
    players.update(player=player, details=replace(players.PlayerDetails.of(player), **details))


def new_night(league, **set_up):
    """With nobody ticked, and no wishes."""
    usual = nights.SetUp.for_tonight(league)
    return nights.create(league=league, set_up=replace(usual, **set_up), carry_over=False)


def edit_night(night, **set_up):
    nights.update(night=night, set_up=replace(nights.SetUp.of(night), **set_up))


def wish(night, family, kind, player, other=None, **chair):
    return wishes.add(
        night=night, kind=kind, player=family[player], other=family.get(other), **chair
    )


def planned_night(family, who, date=FRIDAY, **set_up):
    """With these players ticked. Hundreds of tests begin here, so the rows are inserted at once."""
    league = family["A"].league
    with changing(league):
        night = new_night(league, date=date, **set_up)
        Attendance.objects.bulk_create(Attendance(night=night, player=family[each]) for each in who)
    return night


def start_round(night, family, *tables):
    """As if the host had seated the next round by hand, and started it."""
    seating = Seating(tuple(tuple(player.pk for player in some(family, each)) for each in tables))
    with changing(night):
        seats.check_playable(night, seating)
        number = night.started_rounds().count() + 1
        (round,) = planning.store(night, {number: (seating, Round.MadeBy.HAND)})
        rounds.start(round=round)
    return round


def open_night(family, *tables, **set_up):
    """Such as `open_night(family, "ABCD", "EFG")`."""
    night = planned_night(family, "".join(tables), **set_up)
    start_round(night, family, *tables)
    return night


def seated(night, round=None):
    rows = seats.by_table(round or night.current_round()).values()
    return [initials(seat.player for seat in row) for row in rows]


def lose(night, family, losers):
    """Record a deal for each initial, at whichever table that player is. Return the last."""
    round = night.current_round()
    table_of = {
        seat.player_id: table for table, row in seats.by_table(round).items() for seat in row
    }
    for table, at_table in groupby(some(family, losers), lambda loser: table_of[loser.pk]):
        first, *others = at_table
        # Latecomers join after the first. The others have the same players, so go in together.
        for batch in filter(None, ([first], others)):
            playing = seats.in_play(round, table)
            *_, pk = recording.record(
                [NewDeal(playing, each, table, round) for each in batch], by=None
            )
    night.refresh_from_db()
    return Deal.objects.get(pk=pk)


def tally(night):
    return {row.who.name[0]: (row.losses, row.deals) for row in standings.of_night(night)}


def losers(night):
    return initials(deal.loser for deal in night.deals.counted().in_order_of_play())


def minutes_pass(minutes=10):
    earlier = timedelta(minutes=minutes)
    Round.objects.update(started_at=F("started_at") - earlier)
    Deal.objects.update(recorded_at=F("recorded_at") - earlier, played_at=F("played_at") - earlier)
    Seat.objects.update(arrived_at=F("arrived_at") - earlier)
    FormerSeat.objects.update(left_at=F("left_at") - earlier)
    times = ("received_at", "tapped_at", "reconsidered_at")
    Report.objects.update(**{name: F(name) - earlier for name in times})


class Phone:
    """A phone at a table. It taps on what it last looked at, as a real one does."""

    def __init__(self, night, table=1):
        self.id, self.night_id, self.table_number = uuid4(), night.pk, table
        self.look()

    def look(self):
        tables = night_state.of(Night.objects.get(pk=self.night_id)).tables
        self.page = next(each for each in tables if each.table.number == self.table_number)
        return self

    def tap(self, initial, id=None, **flags):
        night = Night.objects.get(pk=self.night_id)
        return reports.submit(
            id=id or uuid4(),
            phone=self.id,
            table=night.tables.get(number=self.table_number),
            round=self.page.round,
            last_seen=self.page.last_number,
            players=self.page.players,
            loser=next(player for player in self.page.players if player.name[0] == initial),
            **flags,
        )

    def answer(self, report, answer):
        report.refresh_from_db()
        reports.answer(report=report, answer=answer, phone=self.id, by=None)
        return report

    def undo(self, report):
        return reports.undo(deal=report.deal, phone=self.id, by=None)


def words(response):
    """A page as it reads."""
    assert response.status_code == 200
    page = BeautifulSoup(response.text, "html.parser")
    return " ".join((page.main or page).get_text().split())


def played_night(family, who, losers, **set_up):
    """At one table, and closed."""
    night = open_night(family, who, **set_up)
    lose(night, family, losers)
    nights.close(night=night)
    return night
