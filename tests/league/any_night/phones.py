"""The steps that phones take: tapping, sending again, answering and undoing."""

from uuid import uuid4

from league.models import Deal, Player, Report
from league.results import reports
from tests.league.any_night.book import Page, Tap
from tests.league.any_night.steps import has_deals, step
from tests.league.helpers import minutes_pass


class PhoneSteps:
    """A part of `AnyNight`."""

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

    @step(lambda self: self.book.taps, after="tap")
    def send_a_tap_again(self):
        self._send(self.any_of(self.book.taps.values()))

    @step(lambda self: self.book.taps, after="tap")
    def withdraw_a_tap(self):
        tap = self.any_of(list(self.book.taps.values())[-4:])
        report = Report.objects.get(pk=tap.id)
        vouching = self._vouching(report.deal_id) if report.status in Report.VOUCHING else {}
        self._send(tap, withdrawn=True)
        self._take_back(report.deal_id, vouching, tap.phone)
        self.book.dropped.add(tap.id)

    @step(lambda self: Report.objects.waiting().exists(), copies=2, after="tap_on_several_phones")
    def answer_on_the_phone(self):
        self._answer(by=None)

    @step(lambda self: Report.objects.waiting().exists(), copies=2, after="tap_on_several_phones")
    def answer_as_the_host(self):
        self._answer(by=self.host)

    @step(has_deals, after="tap")
    def undo_a_tap(self):
        report = self.any_of(list(Report.objects.vouching())[-2:])
        by, vouching = self.any_of([None, None, self.host]), self._vouching(report.deal_id)
        reports.undo(deal=report.deal, phone=report.phone, by=by)
        self._take_back(report.deal_id, vouching, None if by else report.phone)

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
        print(f"  {report}: {report.status}")
        self.book.taps[tap.id] = tap
        self._write_down_new_deals()
        return report

    def _write_down_new_deals(self):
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

    def _play_every_table(self):
        for state in (each for each in self.hall.tables if not each.is_online):
            phone, page = uuid4(), _page(state)
            minutes_pass()
            for _ in range(
                0 if state.is_too_small else (state.round.deals_a_table or 1) - state.played
            ):
                self._send(Tap(uuid4(), phone, page, self.any_of(page.players)))


def _page(state):
    players = tuple(player.pk for player in state.players)
    return Page(state.table.pk, state.round.pk, state.round.number, state.last_number, players)
