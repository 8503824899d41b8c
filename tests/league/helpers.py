from datetime import date, timedelta
from uuid import uuid4

from django.db.models import F

from league.attendance import services as attendance
from league.models import Deal, Night
from league.nights import hall as room
from league.nights import seats
from league.nights import services as nights
from league.results import deals, reports
from league.rounds import services as rounds
from league.seating import Seating
from league.standings import services as standings

FRIDAY = date(2026, 1, 16)


def some(family, initials):
    return [family[initial] for initial in initials]


def initials(players):
    return "".join(player.name[0] for player in players)


def planned_night(family, who, date=FRIDAY, **set_up):
    night = nights.create(league=family["A"].league, date=date, **set_up)
    attendance.tick(night=night, players=some(family, who))
    return night


def start_round(night, family, *tables):
    round = rounds.propose_in_order(night=night)
    seating = Seating(tuple(tuple(player.pk for player in some(family, each)) for each in tables))
    rounds.seat_by_hand(round=round, seating=seating)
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
    """Record a deal for each initial, at whichever table that player is."""
    round = night.current_round()
    for loser in some(family, losers):
        table = round.seats.get(player=loser).table
        players = seats.in_play(round, table)
        with nights.changing(night):
            deal = deals.record(
                night=night, round=round, table=table, players=players, loser=loser, by=None
            )
    return deal


def tally(night):
    return {row.who.name[0]: (row.losses, row.deals) for row in standings.of_night(night)}


def losers(night):
    return initials(deal.loser for deal in night.deals.counted())


def minutes_pass(minutes=10):
    Deal.objects.update(recorded_at=F("recorded_at") - timedelta(minutes=minutes))


class Phone:
    """A phone at a table. It taps on what it last looked at, as a real one does."""

    def __init__(self, night, table=1):
        self.id, self.night_id, self.table_number = uuid4(), night.pk, table
        self.look()

    def look(self):
        tables = room.of(Night.objects.get(pk=self.night_id)).tables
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
