"""All that a host and some phones can do to a night, each through the real service."""

from contextlib import ExitStack
from datetime import timedelta
from random import Random
from unittest.mock import patch

from django.db import transaction

from league.common.errors import Refusal
from league.live.snapshots import NightResults
from league.models import Merge, Night, Player, Report
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.knockout import services as knockout
from league.nights.knockout import stages
from league.nights.night_state import CurrentSeating
from league.nights.rounds import planning, seats
from league.nights.rounds import services as rounds
from league.nights.wishes import services as wishes
from league.players.merges import services as merges
from league.seating import Seating
from tests.league.any_night import checks
from tests.league.any_night.book import Book, Line
from tests.league.any_night.phones import PhoneSteps
from tests.league.any_night.results import ResultSteps
from tests.league.any_night.steps import STEPS, can_go_on, ids, is_open, step
from tests.league.helpers import FRIDAY, edit_night, lose, open_night, planned_night, start_round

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
MOST_TRIES_AT_A_STEP = 4


class AnyNight(PhoneSteps, ResultSteps):
    """It prints every step and choice, which a failed test shows."""

    steps = STEPS

    def __init__(self, format, seed, host, host_client, happened):
        self.format, self.host, self.host_client = format, host, host_client
        self.dice, self.happened = Random(seed), happened
        self.book, self.hall, self.deck = Book(), None, []
        self.phones, self.pages, self.pads, self.overruled = {}, {}, {}, set()
        self.afterwards = ExitStack()

    def play(self, random_steps, aims):
        """After its random steps, it heads for those in `aims` that have not yet happened."""
        with self.afterwards, transaction.atomic():
            # Many steps cannot be taken in a final, so a night that only has aims starts early.
            self.open_the_night(rounds_played=self.dice.randint(0, 2) if random_steps else 0)
            self.check()
            for _ in range(random_steps):
                self.take(self._step_from_the_deck())
            for name in self.dice.sample(list(self.steps), len(self.steps)):
                if name in aims:
                    self._head_for(name)
            # The end is slow, and a night that has only made up for missed steps needs none.
            if random_steps or aims - set(self.happened):
                self.check_at_the_end()
            transaction.set_rollback(True)

    def open_the_night(self, rounds_played):
        dice, seed = self.dice, self.dice.getrandbits(16)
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
        self.hall = self.read_the_hall()
        # Few runs would get as far as a final, or a second round, by chance alone.
        for _ in range(rounds_played):
            self._play_every_table()
            if not self.hall.round.is_final:
                self._start_next_round()
            self.hall = self.read_the_hall()

    def open_tonight(self, family, tables, **set_up):
        night = self.plan_tonight(family, "".join(tables), **set_up)
        start_round(night, family, *tables)
        return night

    def plan_tonight(self, family, who, **set_up):
        return planned_night(family, who, format=self.format, **set_up)

    def take(self, name):
        print(f"{name}:")
        try:
            getattr(self, name)()
        except Refusal as refusal:
            print(f"  Refused: {refusal}")
        else:
            self.happened[name] += 1
        self.check()

    def _head_for(self, aim):
        for _ in range(MOST_TRIES_AT_A_STEP):
            if self.happened[aim]:
                return
            name = aim if is_open(self) else "reopen"
            while is_open(self) and name and not self.steps[name].can_be_taken(self):
                name = self.steps[name].after
            if name:
                self.take(name)

    def _step_from_the_deck(self):
        """Steps come from a shuffled deck, where each waits until it can be taken."""
        while True:
            for name in self.deck:
                if self.steps[name].can_be_taken(self):
                    self.deck.remove(name)
                    return name
            more = [
                name
                for name, each in self.steps.items()
                for _ in range(each.copies_in_a_deck)
                if name not in self.deck
            ]
            self.deck += self.dice.sample(more, len(more))

    def check(self):
        self._write_down_new_deals()
        self.hall = now = self.read_the_hall()
        checks.everyone_still_in_has_one_seat(now)
        checks.every_tap_counts_once_or_waits(self.book)
        checks.the_deals_are_those_in_the_book(self.book)
        checks.standings_equal_the_tally(now, self.book)
        checks.the_plan_seats_the_next_players(now)
        checks.live_pages_keep_nothing_stale(now, self.pads)
        if now.night.is_knockout:
            checks.a_knockout_is_fair(now, self.book, self.overruled)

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

    @step(
        lambda self: any(each.is_too_small or each.joining for each in self.hall.tables),
        after="arrive",
    )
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

    @step(lambda self: Merge.objects.exists(), after="merge")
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

    # The night

    @step(
        lambda self: stages.elimination_conflict(self.hall.night), after="correct_an_earlier_stage"
    )
    def rule_on_who_is_out(self):
        knockout.resolve_conflict(night=self.night, follow_results=self.dice.random() < 0.7)

    @step(
        lambda self: is_open(self) and self.hall.round.is_final,
        copies=2,
        after="play_on_to_the_next_round",
    )
    def play_off(self):
        self._finish_any_stage()
        knockout.play_off(night=self.night)

    @step()
    def change_the_set_up(self):
        edits = {name: self.any_of(SET_UP[name]) for name in self.dice.sample(sorted(SET_UP), 2)}
        print(f"  {edits}")
        edit_night(self.night, **edits)
        self.book.dates[self.night_id] = edits.get("date", self.book.dates[self.night_id])

    @step(is_open)
    def close(self):
        nights.close(night=self.night, confirmed=self.dice.random() < 0.7)

    @step(lambda self: not is_open(self) and self.dice.random() < 0.3, copies=2, after="close")
    def reopen(self):
        nights.reopen(night=self.night)

    # Choosing, and what several steps share

    @property
    def night(self):
        """Read afresh, as each request does."""
        return Night.objects.get(pk=self.night_id)

    def read_the_hall(self):
        """As the live pages do, but past their caches."""
        return NightResults(CurrentSeating.of(self.night))

    def any_of(self, things):
        if not (things := list(things)):
            raise Refusal("There is nothing to choose from.")
        chosen = self.dice.choice(things)
        print(f"  {chosen}")
        return chosen

    def any_two_people(self):
        first = self.any_of(Player.objects.people())
        return first, self.any_of(Player.objects.people().exclude(pk=first.pk))

    def some_people(self):
        return list(dict.fromkeys(self.any_of(Player.objects.people()) for _ in range(4)))

    def _finish_any_stage(self):
        """A knockout goes no further while a tap waits or a table has deals to play."""
        if not self.hall.night.is_knockout:
            return
        while Report.objects.waiting().exists():
            self._answer(by=self.host)
            self._write_down_new_deals()
        self.hall = self.read_the_hall()
        self._play_every_table()

    def _start_next_round(self):
        if not planning.rounds_to_come(self.night):
            rounds.propose(night=self.night)
        rounds.start(round=self.night.planned_rounds().first())
