"""What must hold of a night, whatever has been done to it."""

from collections import Counter

from django.forms import model_to_dict
from django.test import Client

from league.common.errors import Refusal
from league.live import snapshots
from league.models import Attendance, Deal, Hand, Merge, Report, Seat, Wish
from league.nights.rounds import planning, seats
from league.results import reports
from league.standings import services as standings

HOSTS_PAGES = ("", "seating/", "deals/", "deals/type-in/", "people/", "set-up/", "print/")


def everyone_still_in_has_one_seat(hall):
    placed = [player for table in hall.tables for player in table.seated] + hall.seating.sitting_out
    still_in = hall.night.attendances.filter(has_left=False, out_after=None)
    assert Counter(each.pk for each in placed) == Counter(each.player_id for each in still_in)
    assert not Attendance.objects.filter(player__merge__isnull=False), "An old name attends."


def the_deals_are_those_in_the_book(book):
    hands = {}
    for deal, player in Hand.objects.values_list("deal", "player"):
        hands.setdefault(deal, set()).add(player)
    stored = Deal.objects.values_list("pk", "size", "loser", "is_void")
    assert {pk: (hands[pk], *rest) for pk, *rest in stored} == {
        pk: (line.players, len(line.players), line.loser, line.is_void)
        for pk, line in book.lines.items()
    }
    assert all(line.loser in line.players for line in book.lines.values())


def every_tap_counts_once_or_waits(book):
    stored = list(Report.objects.all())
    assert {report.pk for report in stored} == set(book.taps)
    assert {report.pk for report in stored if report.status == "discarded"} == book.dropped
    in_the_way = set()
    for report in stored:
        sender = report.phone, report.table_id, report.round_id
        if report.status in Report.VOUCHING:
            assert report.deal_id in book.lines
        elif report.is_queued:
            assert sender in in_the_way, "A tap is stuck behind no question."
        elif report.status != "discarded":
            assert reports.answers_to(report, phone=None, is_host=True)
            if report.status != "disputed":
                in_the_way.add(sender)


def standings_equal_the_tally(hall, book):
    def figures(rows):
        return {row.who.pk: (row.deals, row.losses, row.expected) for row in rows}

    assert figures(hall.standings) == book.tally(hall.night.pk)
    cached = standings.of_league(hall.night.league)
    assert figures(cached) == book.tally()
    assert {row.who.pk: row.form for row in cached} == book.forms()


def the_plan_seats_the_next_players(hall):
    night = hall.night
    if not (planned := list(planning.rounds_to_come(night))):
        return
    first = hall.round.number + 1
    assert [round.number for round in planned] == list(range(first, first + len(planned)))
    due = planning.next_players(night)
    assert night.is_knockout or set(due) == set(night.present())
    for seating in map(seats.read, planned):
        assert seating.everyone == {player.pk for player in due}
        seats.check_playable(night, seating)


def a_knockout_is_fair(hall, book, overruled):
    """`overruled` are the stages and tables at which the host insisted on counting a tap."""
    quotas = dict(hall.night.rounds.values_list("number", "deals_a_table"))
    for stage, table in {(line.round, line.table) for line in book.lines.values()} - overruled:
        assert table is None or len(book.at(stage, table)) <= quotas[stage]
    if hall.ending:
        final = book.at(hall.round.number, hall.tables[0].table.pk).values()
        champions = {row.who.pk for row in hall.standings if row.rank == 1}
        assert champions <= {player for line in final for player in line.players}


def live_pages_keep_nothing_stale(hall, pads):
    """`pads` holds what each table's versions have stood for, since a phone keeps what it has."""
    night = hall.night
    tables = list(night.tables.all())
    kept = snapshots.NightSnapshot(
        league=night.league_id, night=night.pk, tables=[t.pk for t in tables]
    )
    assert _shown(kept.results) == _shown(hall)
    states = {} if night.is_closed else {state.table: state for state in hall.tables}
    lost = Counter(hall.seating.tallied().values_list("loser", flat=True))
    for table in tables:
        at = kept.at(table)
        assert at.state == states.get(table)
        assert at.undo_rights == reports.undo_rights(table)
        assert _taps(at.waiting) == _taps(Report.objects.waiting().filter(table=table))
        loser = at.state and at.state.last_deal and at.state.last_deal.loser_id
        tally = [at.losses[each.pk] for each in at.state.seated] if at.state else []
        assert not at.state or tally == [lost[each.pk] for each in at.state.seated]
        shown = at.state, loser, tally, _taps(at.waiting)
        assert pads.setdefault(str(kept.of_table(table)), shown) == shown


def the_pages_render(night, host_client):
    for page in HOSTS_PAGES:
        response = host_client.get(night.get_absolute_url() + page)
        assert response.status_code == 200, page
    assert host_client.get(night.league.get_absolute_url()).status_code == 200
    for table in night.tables.all():
        assert Client().get(table.get_absolute_url()).status_code == 200


def the_host_can_clear_every_tap(host):
    while report := Report.objects.waiting().exclude(status="queued").first():
        choices = reports.answers_to(report, phone=None, is_host=True)
        harmless = "discard" if "discard" in choices else "same"
        try:
            reports.answer(report=report, answer=harmless, phone=None, by=host)
        except Refusal as refusal:
            raise AssertionError(f"A tap is stuck: {refusal}") from None
    assert not Report.objects.waiting()


def all_that_a_merge_touches():
    """But for the rounds to come, which are planned again for whoever is then here."""
    rows = {}
    for seat in Seat.objects.filter(round__started_at__isnull=False):
        row = rows.setdefault((seat.round_id, seat.table_id), [])
        row.append((seat.player_id, seat.arrived_after))
    stored = {place: row if place[1] else sorted(row) for place, row in rows.items()}
    for each in Attendance.objects.all():
        stored["attends", each.night_id, each.player_id] = model_to_dict(each, exclude=["id"])
    for model in (Deal, Hand, Merge, Report, Wish):
        stored |= {(model.__name__, row["id"]): row for row in model.objects.values()}
    return stored


def _shown(tonight):
    return {
        "tables": tonight.tables,
        "sitting_out": tonight.seating.sitting_out,
        "night": model_to_dict(tonight.night),
        "round": model_to_dict(tonight.round, exclude=["started_at"]),
        "losers": [each.last_deal and each.last_deal.loser for each in tonight.tables],
        "waiting": _taps(tonight.waiting),
        "is_settled": tonight.is_settled,
        "standings": tonight.standings,
    }


def _taps(waiting):
    return [(report.pk, report.status, report.rival) for report in waiting]
