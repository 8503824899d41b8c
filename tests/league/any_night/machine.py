"""All that a host and some phones can do to a night, each through the real service."""

import sys
from contextlib import ExitStack
from datetime import timedelta
from random import Random
from unittest.mock import patch
from uuid import uuid4

from django.db import transaction
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from league.common.errors import Refusal
from league.models import Deal, Merge, Night, Player, Report
from league.nights import night_state
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.knockout import services as knockout
from league.nights.knockout import stages
from league.nights.paper import typing_in
from league.nights.rounds import planning, seats
from league.nights.rounds import services as rounds
from league.nights.wishes import services as wishes
from league.players.merges import services as merges
from league.results import corrections, reports
from league.seating import Seating
from tests.league.any_night import checks
from tests.league.any_night.book import Book, Line, Page, Tap
from tests.league.helpers import FRIDAY, edit_night, lose, minutes_pass, open_night

HALLS = [("ABCD", "EFGH"), ("ABC", "DEF", "GHI"), ("ABC", "DEF"), ("ABCDE",), ("ABCD",)]
SET_UP = {
    "date": [FRIDAY + timedelta(days) for days in (-8, -7, 0)],
    "format": Night.Format.values,
    "ending": Night.Ending.values,
    "round_count": [1, 2, 3],
    "loss_limit": [1, 2],
    "deals_a_stage": [1, 2, 3],
    "deals_in_final": [1, 2, 3],
    "most_tables": [None, 1, 2],
    "most_chairs": [None, 3, 4],
}
# By name: when each can be taken, and how many of it are in a deck.
STEPS = {}
KNOCKOUT_STEPS = {"correct_an_earlier_stage", "rule_on_who_is_out", "play_off"}


def step(when=lambda self: True, *, copies=1):
    def register(action):
        STEPS[action.__name__] = when, copies
        return action

    return register


def is_open(machine):
    return not machine.hall.night.is_closed


def can_go_on(machine):
    return is_open(machine) and not machine.hall.round.is_final


def has_deals(machine):
    return any(line.night == machine.night_id for line in machine.book.lines.values())


def ids(players):
    return {player.pk for player in players}


class AnyNight(RuleBasedStateMachine):
    def __init__(self, format, salt, host, host_client, happened):
        """Without `salt`, Hypothesis's first run, of all zeros, would never differ."""
        super().__init__()
        self.format, self.host, self.host_client = format, host, host_client
        self.happened, self.book, self.hall, self.deck = happened, Book(), None, []
        self.dice = Random(salt)
        self.phones, self.pages, self.pads, self.overruled = {}, {}, {}, set()
        self.afterwards = ExitStack()
        self.afterwards.enter_context(transaction.atomic())
        self.afterwards.callback(transaction.set_rollback, True)

    @initialize(seed=st.integers(0, 2**16))
    def open_the_night(self, seed):
        self.dice = dice = Random(f"{seed} {self.dice.random()}")
        self.afterwards.enter_context(
            patch("league.nights.rounds.planner_input.randbits", lambda _: seed)
        )
        family = {player.name[0]: player for player in Player.objects.all()}

        last_week = open_night(family, "AJK", date=FRIDAY - timedelta(7))
        for loser in "AK":
            deal = lose(last_week, family, loser)
            self.book.lines[deal.pk] = Line(last_week.pk, 1, None, ids(deal.players), deal.loser_id)
        nights.close(night=last_week)

        counts = {name: dice.randint(1, 2) for name in ("deals_a_stage", "deals_in_final")}
        night = self.open_tonight(family, dice.choice(HALLS), loss_limit=1, round_count=3, **counts)
        self.night_id, self.book.dates = night.pk, {last_week.pk: last_week.date, night.pk: FRIDAY}
        self.hall = night_state.of(self.night)
        # Few runs would get as far as a final, or a second round, by chance alone.
        for _ in range(dice.randint(0, 2)):
            self._play_every_table()
            if not self.hall.round.is_final:
                self._start_next_round()
            self.hall = night_state.of(self.night)

    def open_tonight(self, family, tables, **set_up):
        return open_night(family, *tables, format=self.format, **set_up)

    @rule(seed=st.integers(0, 255))
    def take_a_step(self, seed):
        """Steps come from a shuffled deck, where each waits until it can be taken.

        With a rule for each, Hypothesis leaves half of them out of a run, and needs ten times as
        many steps to reach the rare ones.
        """
        self.dice = Random(f"{seed} {self.dice.random()}")
        while not (name := next((each for each in self.deck if STEPS[each][0](self)), None)):
            more = [
                each
                for each, (_, copies) in STEPS.items()
                for _ in range(copies)
                if each not in self.deck
            ]
            self.deck += self.dice.sample(more, len(more))
        self.deck.remove(name)
        note(f"# {name}:")
        try:
            getattr(self, name)()
        except Refusal as refusal:
            note(f"#   Refused: {refusal}")
        else:
            self.happened[name] += 1

    @invariant()
    def all_is_well(self):
        self._write_down_counted_taps()
        self.hall = now = night_state.of(self.night)
        checks.everyone_still_in_has_one_seat(now)
        checks.every_tap_counts_once_or_waits(self.book)
        checks.the_deals_are_those_in_the_book(self.book)
        checks.standings_equal_the_tally(now, self.book)
        checks.the_plan_seats_the_next_players(now)
        checks.live_pages_keep_nothing_stale(now, self.pads)
        if now.night.is_knockout:
            checks.a_knockout_is_fair(now, self.book, self.overruled)

    def teardown(self):
        with self.afterwards:
            # Or a second failure would hide the first.
            if self.hall and sys.exception() is None:
                self.check_at_the_end()
                self.happened["the_end"] += 1

    def check_at_the_end(self):
        checks.the_pages_render(self.night, self.host_client)
        checks.the_host_can_clear_every_tap(self.host)

    # People

    @step(is_open, copies=2)
    def arrive(self):
        player = self.any_of(Player.objects.active().exclude(pk__in=self.night.present()))
        table = self.any_of([None, None, *self.night.tables.all()])
        attendance.arrive(night=self.night, players=[player], table=table)
        assert player in self.night.still_in()

    @step(is_open)
    def leave(self):
        player = self.any_of(self.night.present())
        attendance.leave(night=self.night, players=[player])
        assert player not in self.night.present()

    @step(lambda self: any(each.is_too_small or each.joining for each in self.hall.tables))
    def see_to_a_table(self):
        state = self.any_of(each for each in self.hall.tables if each.is_too_small or each.joining)
        action = attendance.deal_in_now if state.joining else attendance.merge_table
        action(table=self.night.tables.get(pk=state.table.pk))

    @step(is_open)
    def wish(self):
        player, other = self.any_two_people()
        wishes.add(night=self.night, kind="apart", player=player, other=other)

    @step()
    def merge(self):
        source, target = self.any_two_people()
        merges.merge(source=source, target=target)
        self.book.merge(source.pk, target.pk)

    @step(lambda self: Merge.objects.exists())
    def undo_a_merge(self):
        merge = self.any_of(Merge.objects.order_by("pk"))
        merges.undo(merge=merge)
        self.book.undo_merge(merge.source_id)

    @step()
    def merge_and_undo_at_once(self):
        before, (source, target) = checks.all_that_a_merge_touches(), self.any_two_people()
        merge = merges.merge(source=source, target=target)
        try:
            merges.undo(merge=Merge.objects.get(pk=merge.pk))
        except Refusal as refusal:
            raise AssertionError(refusal) from None
        assert checks.all_that_a_merge_touches() == before

    # Rounds

    @step(can_go_on)
    def propose(self):
        self._finish_any_stage()
        if self.dice.random() < 0.3:
            rounds.propose_in_order(night=self.night)
        else:
            rounds.propose(night=self.night, confirmed=self.dice.random() < 0.5)

    @step(can_go_on, copies=2)
    def play_on_to_the_next_round(self):
        self._finish_any_stage()
        self._start_next_round()

    @step(is_open)
    def swap(self):
        round = self.any_of([self.night.current_round(), *planning.rounds_to_come(self.night)])
        first, second = (self.any_of(round.seats.all()).player for _ in range(2))
        before = seats.read(round)
        rounds.swap(round=round, first=first, second=second)
        assert seats.read(round).in_use == before.swapped(first.pk, second.pk).in_use

    @step(is_open)
    def seat_by_hand(self):
        round = self.any_of([self.night.current_round(), *planning.rounds_to_come(self.night)[:1]])
        before = seats.read(round)
        people = self.dice.sample(sorted(before.everyone), len(before.everyone))
        count = self.dice.randint(1, max(len(people) // 3, 1))
        seating = Seating(tuple(tuple(people[index::count]) for index in range(count)))
        correct_deals = self.dice.random() < 0.5
        waiting = ids(seat.player for seat in seats.waiting(round))
        rounds.seat_by_hand(round=round, seating=seating, correct_deals=correct_deals, by=self.host)
        if not correct_deals:
            return
        tables = {table.pk: table.number - 1 for table in self.night.tables.all()}
        lines = {table: self.book.at(round.number, table).values() for table in tables}
        played = {table: {who for line in lines[table] for who in line.players} for table in tables}
        for table, index in tables.items():
            if row := set(seating.in_use.get(index, ())):
                moved = row - set(before.in_use.get(index, ())) - waiting
                incomers = (moved | row & set().union(*played.values())) - played[table]
                for line in lines[table]:
                    line.players = line.players - (before.everyone - row) | incomers

    # Phones

    @step(copies=2)
    def tap(self):
        self._tap(*self.any_phone())

    @step(copies=2)
    def tap_on_several_phones(self):
        table, _ = self.any_phone()
        for _ in range(3):
            self._tap(table, self.dice.choice(self.phones[table]))

    @step()
    def tap_and_take_it_back_unsent(self):
        self._tap(*self.any_phone(), withdrawn=True)

    @step(lambda self: self.book.taps)
    def send_a_tap_again(self):
        self._send(self.any_of(self.book.taps.values()))

    @step(lambda self: self.book.taps)
    def withdraw_a_tap(self):
        tap = self.any_of(list(self.book.taps.values())[-4:])
        report = Report.objects.get(pk=tap.id)
        vouching = self._vouching(report.deal_id) if report.status in Report.VOUCHING else {}
        self._send(tap, withdrawn=True)
        self._take_back(report.deal_id, vouching, tap.phone)
        self.book.dropped.add(tap.id)

    @step(lambda self: Report.objects.waiting().exists(), copies=2)
    def answer_on_the_phone(self):
        self._answer(by=None)

    @step(lambda self: Report.objects.waiting().exists(), copies=2)
    def answer_as_the_host(self):
        self._answer(by=self.host)

    @step(has_deals)
    def undo_a_tap(self):
        report = self.any_of(list(Report.objects.vouching())[-2:])
        by, vouching = self.any_of([None, None, self.host]), self._vouching(report.deal_id)
        reports.undo(deal=report.deal, phone=report.phone, by=by)
        self._take_back(report.deal_id, vouching, None if by else report.phone)

    # The host's results

    @step(copies=2)
    def type_in_a_sheet(self):
        night = self.night
        round = self.any_of(night.started_rounds())
        table = self.any_of([*seats.by_table(round), None])
        players = typing_in.sat_at(round, table) if table else self.some_people()
        losers = [self.any_of(players) for _ in range(self.dice.randint(1, 2))]
        sheet = {"players": players, "losers": losers, "round": table and round, "table": table}
        try:
            typing_in.type_in(night=night, by=self.host, **sheet)
        except typing_in.MayBeThereAlready as asked:
            typing_in.type_in(night=night, by=self.host, similar_deals_seen=asked.count, **sheet)
        number = (round if table else self.hall.round).number
        new = night.deals.exclude(pk__in=self.book.lines)
        for deal, loser in zip(new, losers, strict=True):
            line = Line(night.pk, number, table and table.pk, ids(players), loser.pk)
            self.book.lines[deal.pk] = line

    @step(has_deals)
    def correct_the_loser(self):
        self._correct_a_loser(self.night.deals.all())

    @step(lambda self: self.hall.night.is_knockout and self.hall.round.number > 1, copies=2)
    def correct_an_earlier_stage(self):
        self._correct_a_loser(self.night.deals.filter(round__number__lt=self.hall.round.number))

    @step(has_deals)
    def correct_the_players(self):
        deal = self.any_of(self.night.deals.all())
        players = self.dice.sample(deal.players, deal.size)[self.dice.randint(0, 1) :]
        players = list(dict.fromkeys([*players, self.any_of(Player.objects.people())]))
        self._correct_players(deal, players, whole_round=self.dice.random() < 0.5)

    @step(has_deals)
    def correct_the_seats(self):
        deal = self.any_of(self.night.deals.all())
        players = self.dice.sample(deal.players, deal.size)
        self._correct_players(deal, players, whole_round=True)
        assert Deal.objects.get(pk=deal.pk).players == players

    @step(has_deals)
    def void(self):
        self._set_void(True)

    @step(lambda self: any(line.is_void for line in self.book.lines.values()))
    def restore(self):
        self._set_void(False)

    # The night

    @step(lambda self: stages.elimination_conflict(self.hall.night))
    def rule_on_who_is_out(self):
        knockout.resolve_conflict(night=self.night, follow_results=self.dice.random() < 0.7)

    @step(lambda self: is_open(self) and self.hall.round.is_final, copies=2)
    def play_off(self):
        self._finish_any_stage()
        knockout.play_off(night=self.night)

    @step()
    def change_the_set_up(self):
        edits = {name: self.any_of(SET_UP[name]) for name in self.dice.sample(sorted(SET_UP), 2)}
        note(f"#   {edits}")
        edit_night(self.night, **edits)
        self.book.dates[self.night_id] = edits.get("date", self.book.dates[self.night_id])

    @step(is_open)
    def close(self):
        nights.close(night=self.night, confirmed=self.dice.random() < 0.7)

    @step(lambda self: not is_open(self) and self.dice.random() < 0.3, copies=2)
    def reopen(self):
        nights.reopen(night=self.night)

    # Choosing, and what several steps share

    @property
    def night(self):
        """Read afresh, as each request does."""
        return Night.objects.get(pk=self.night_id)

    def any_of(self, things):
        if not (things := list(things)):
            raise Refusal("There is nothing to choose from.")
        chosen = self.dice.choice(things)
        note(f"#   {chosen}")
        return chosen

    def any_two_people(self):
        first = self.any_of(Player.objects.people())
        return first, self.any_of(Player.objects.people().exclude(pk=first.pk))

    def some_people(self):
        return list(dict.fromkeys(self.any_of(Player.objects.people()) for _ in range(4)))

    def any_phone(self):
        """Every table that has been in use has three, which keep their pages until they look."""
        for state in self.hall.tables:
            for phone in self.phones.setdefault(state.table.pk, [uuid4() for _ in range(3)]):
                if phone not in self.pages or self.dice.random() < 0.5:
                    self.pages[phone] = _page(state)
        table = self.any_of(self.phones)
        return table, self.dice.choice(self.phones[table])

    def _tap(self, table, phone, *, withdrawn=False):
        if self.dice.random() < 0.5:
            minutes_pass()
        page = self.pages[phone]
        tap = Tap(uuid4(), phone, page, self.any_of(page.players))
        own = Report.objects.filter(phone=phone).values("deal")
        unseen = Deal.objects.filter(pk__in=self.book.at(page.round, table))
        unseen = list(
            unseen.filter(number__gt=page.last_seen).exclude(pk__in=own.exclude(deal=None))
        )
        report = self._send(tap, withdrawn=withdrawn)
        assert not (unseen and report.status == "counted"), "Nobody was asked about an overlap."
        if withdrawn:
            self.book.dropped.add(tap.id)

    def _send(self, tap, *, withdrawn=False):
        night, people = self.night, Player.objects.in_bulk()
        report = reports.submit(
            id=tap.id,
            phone=tap.phone,
            table=night.tables.get(pk=tap.page.table),
            round=night.rounds.get(pk=tap.page.round_id),
            last_seen=tap.page.last_seen,
            players=[people[pk] for pk in tap.page.players],
            loser=people[tap.loser],
            withdrawn=withdrawn,
        )
        note(f"#   {report}: {report.status}")
        self.book.taps[tap.id] = tap
        self._write_down_counted_taps()
        return report

    def _write_down_counted_taps(self):
        for pk, deal in Report.objects.filter(status="counted").values_list("pk", "deal"):
            if self.book.became.get(pk) != deal:
                self.book.count(self.book.taps[pk], deal, self.night_id)

    def _answer(self, by):
        report = self.any_of(Report.objects.waiting().exclude(status="queued"))
        tap, rival, vouching = self.book.taps[report.pk], report.rival, self._vouching(report.deal)
        phone = None if by else tap.phone
        answer = self.any_of(reports.answers_to(report, phone=phone, is_host=bool(by)))
        reports.answer(report=report, answer=answer, phone=phone, by=by)
        if answer == "discard":
            self.book.dropped.add(tap.id)
        elif answer == "correct":
            self.book.lines[rival.pk].loser = self.book.person(tap.loser)
            self.book.dropped.update(vouching)
        elif answer == "count":
            assert report.status == "counted"
            if by:
                self.overruled.add((tap.page.round, tap.page.table))

    def _vouching(self, deal):
        return dict(Report.objects.vouching().filter(deal=deal).values_list("pk", "phone"))

    def _take_back(self, deal, vouching, phone):
        """A deal stands while another phone vouches for it. With no phone, it is the host."""
        if vouching and not self.book.lines[deal].is_void:
            taken = {tap for tap, sender in vouching.items() if phone in (None, sender)}
            self.book.dropped |= taken
            self.book.lines[deal].is_void = taken == set(vouching)

    def _correct_a_loser(self, deals):
        deal = self.any_of(deals)
        loser = self.any_of(deal.players)
        corrections.correct(deal=deal, loser=loser, by=self.host)
        self.book.lines[deal.pk].loser = loser.pk

    def _correct_players(self, deal, players, *, whole_round):
        corrections.correct(deal=deal, players=players, whole_round=whole_round, by=self.host)
        line = self.book.lines[deal.pk]
        were = line.players
        for each in self.book.at(line.round, line.table).values():
            if whole_round and line.table:
                each.reseat(were, ids(players))
        line.players = ids(players)

    def _set_void(self, is_void):
        deal = self.any_of(self.night.deals.exclude(is_void=is_void))
        corrections.correct(deal=deal, is_void=is_void, by=self.host)
        self.book.lines[deal.pk].is_void = is_void

    def _play_every_table(self):
        for state in self.hall.tables:
            phone, page = uuid4(), _page(state)
            minutes_pass()
            for _ in range(
                0 if state.is_too_small else (state.round.deals_a_table or 1) - state.played
            ):
                self._send(Tap(uuid4(), phone, page, self.any_of(page.players)))

    def _finish_any_stage(self):
        """A knockout goes no further while a tap waits or a table has deals to play."""
        if not self.hall.night.is_knockout:
            return
        while Report.objects.waiting().exists():
            self._answer(by=self.host)
            self._write_down_counted_taps()
        self.hall = night_state.of(self.night)
        self._play_every_table()

    def _start_next_round(self):
        if not planning.rounds_to_come(self.night):
            rounds.propose(night=self.night)
        rounds.start(round=self.night.planned_rounds().first())


def _page(state):
    players = tuple(player.pk for player in state.players)
    return Page(state.table.pk, state.round.pk, state.round.number, state.last_number, players)
