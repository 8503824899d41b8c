"""A night with online tables, which also runs by itself while its host and players do anything."""

from collections import Counter
from functools import partial
from io import BytesIO

from django.db import transaction

from games.models import OnlineDeal, Participant, Room
from games.online_nights import lobby, runner, tables
from games.rooms import moves, seat_cookie, seating
from getaway.transfer import dumping, loading
from league.common.errors import Refusal
from league.models import Deal, Night, Player
from league.nights.attendance import services as attendance
from league.nights.online import services as controls
from tests.games.online_nights import helpers
from tests.league.any_night import checks, online_checks
from tests.league.any_night.book import Dealt, Line
from tests.league.any_night.left_alone import give_a_phone, it_reaches_its_end
from tests.league.any_night.season import NightOfASeason
from tests.league.any_night.steps import ONLINE_STEPS, STEPS, is_open, step

online_step = partial(step, among=ONLINE_STEPS)
# Just past the wait between deals, the break, the turn clock, and the wait for more players.
SECONDS = [1, 9, 16, 46, 610]
MOST_DEALS_A_ROUND = 5


def is_dealt(machine):
    return is_open(machine) and bool(machine.unfinished())


def has_someone_away(machine):
    return is_open(machine) and machine.participants(is_absent=True).exists()


class OnlineNight(NightOfASeason):
    def __init__(self, venue, clock, *arguments):
        super().__init__(*arguments)
        self.venue, self.clock, self.steps = venue, clock, STEPS | ONLINE_STEPS

    def plan_tonight(self, family, who, **set_up):
        ending = self.dice.choice(Night.Ending.values)
        night = super().plan_tonight(family, who, venue=self.venue, ending=ending, **set_up)
        people = [family[each] for each in who]
        if night.is_mixed:
            attendance.set_remote(night=night, players=people[-2:], is_remote=True)
        # One has not turned up.
        for player in self.dice.sample(people, len(people) - 1):
            self.book.keys[give_a_phone(night, player)] = player.pk
        return night

    def check(self):
        super().check()
        self.clock.passes(0.1)
        online_checks.no_screen_shows_anothers_hand(self.hall.night, self.book)
        self._write_down_new_deals()  # reading a screen makes the moves that are due
        if self.hall.night.is_knockout:
            online_checks.missed_deals_are_losses(self.night, self.book)

    def check_at_the_end(self):
        checks.the_pages_render(self.night, self.host_client)
        it_reaches_its_end(self.night, self.clock, self.host, self.host_client)

    # The cards

    @online_step(is_dealt, copies=4, after="let_time_pass")
    def play_a_deal_out(self):
        helpers.finish(Room.objects.get(code=self.any_of(self.unfinished()).room))

    @online_step(is_dealt, copies=3, after="let_time_pass")
    def play_a_card(self):
        state = moves.read_and_catch_up(self.any_of(self.unfinished()).room)
        move = self.any_of(state.legal_moves(state.turn))
        who, deal = state.snapshot.lineup[state.turn], state.snapshot.deal.number
        assert moves.play(state=state, participant=who, deal=deal, ply=state.ply, move=move)

    @online_step(is_open)
    def deal_without_waiting(self):
        tables.deal_now(by=self.any_participant())

    @online_step(is_open, copies=6)
    def let_time_pass(self):
        self._run(self.any_of(SECONDS))

    @online_step(is_open, copies=2)
    def play_on_to_the_break(self):
        self._play_every_table()

    # The players

    @online_step(is_open, copies=3)
    def step_away(self):
        seating.step_away(participant=self.any_participant())

    @online_step(has_someone_away, copies=2, after="step_away")
    def come_back(self):
        seating.come_back(participant=self.any_participant(is_absent=True))

    @online_step(is_open, copies=2)
    def change_phones(self):
        player = self.any_of(self.night.present())
        screen = helpers.Screen(self.night, player).open()
        for key, holder in self.book.keys.items():
            if self.book.person(holder) == player.pk:
                self.book.keys[key] = None
        self.book.keys[screen.client.cookies[seat_cookie.NIGHT_NAME].value] = player.pk

    @online_step(is_open, copies=2)
    def join_online(self):
        player = self.any_of(Player.objects.active().exclude(pk__in=self.night.remote_players()))
        self.book.keys[give_a_phone(self.night, player)] = player.pk
        lobby.join(night=self.night, player=player)
        assert player in self.night.remote_players()

    # The host

    @online_step(is_open, copies=3)
    def press_a_control(self):
        name = "resume" if self.night.is_paused else self.any_of(controls.CONTROLS)
        controls.CONTROLS[name](night=self.night)

    @online_step()
    def move_the_league_by_file(self):
        """The copy has no rooms and no keys, and must still be able to finish the night."""
        dumping.write(self.night.league, file := BytesIO())
        with transaction.atomic():
            try:
                league = loading.load(content=file.getvalue(), organiser=self.host, name="Copy")
            except Refusal as refusal:
                raise AssertionError(refusal) from None
            copy = league.nights.exclude(venue=Night.Venue.IN_PERSON).get()
            assert online_checks.results(copy) == online_checks.results(self.night)
            it_reaches_its_end(copy, self.clock, self.host, self.host_client)
            transaction.set_rollback(True)

    # What several steps share

    def unfinished(self):
        return [each for each in self.book.dealt.values() if not each.is_over]

    def participants(self, **filters):
        seated = Participant.objects.filter(room__round=self.hall.round, seat__isnull=False)
        return seated.filter(bot="", **filters)

    def any_participant(self, **filters):
        return self.any_of(self.participants(**filters))

    def _send(self, tap, **flags):
        self.clock.passes(0.1)  # or the order of two taps would be unknown
        return super()._send(tap, **flags)

    def _run(self, seconds):
        self.clock.passes(seconds)
        runner.advance(self.night)
        self._write_down_new_deals()

    def _play_every_table(self):
        super()._play_every_table()
        for _ in range(MOST_DEALS_A_ROUND):
            if self.night.is_closed or self.night.current_round().finished_at:
                break
            helpers.finish_deals(self.night)
            self._write_down_new_deals()
            self._run(runner.SECONDS_BETWEEN_DEALS)
        self.hall = self.read_the_hall()

    def _write_down_new_deals(self):
        super()._write_down_new_deals()
        stored = OnlineDeal.objects.filter(room__round__night=self.night_id).order_by("pk")
        stored = list(stored.select_related("room__round"))
        counted = dict(Deal.objects.exclude(uuid=None).values_list("uuid", "pk"))
        current = self.night.current_round()
        for deal in sorted(stored, key=lambda each: counted.get(each.uuid, float("inf"))):
            if deal.pk not in self.book.dealt:
                self._write_down_who_was_dealt_in(deal)
            dealt = self.book.dealt[deal.pk]
            if deal.is_over and not dealt.is_over:
                self._write_down_the_result(deal, dealt, counted.get(deal.uuid))
            # A deal that has not begun is called off with its round.
            is_late = deal.room.round != current
            dealt.is_over = deal.is_over or (is_late and not deal.moves.exists())

    def _write_down_who_was_dealt_in(self, deal):
        room, participants = deal.room, Participant.objects.in_bulk(deal.lineup)
        players = [participants[pk].player_id for pk in deal.lineup]
        online_checks.the_right_players_are_dealt_in(room, players, self.book)
        self.book.dealt[deal.pk] = Dealt(room.code, room.round.number, room.table_id, players)

    def _write_down_the_result(self, deal, dealt, counted_as):
        reason = online_checks.why_it_cannot_count(dealt, self.night, self.book)
        assert (deal.why_not_counted, bool(counted_as)) == (reason, not reason)
        if reason:
            return
        recorded = Deal.objects.get(pk=counted_as, record__isnull=False)
        assert (recorded.round.number, recorded.table_id) == (dealt.round, dealt.table)
        made = Counter(deal.moves.exclude(move="decline").values_list("seat", "by"))
        people = [self.book.person(each) for each in dealt.players]
        missed_by = frozenset(
            who for seat, who in enumerate(people) if made[seat, "stand_in"] > made[seat, "sitter"]
        )
        loser = people[deal.finishers[-1]]
        line = Line(self.night_id, dealt.round, dealt.table, set(people), loser, False, missed_by)
        self.book.lines[counted_as] = line
        self.happened["an_online_result"] += 1
