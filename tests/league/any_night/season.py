"""The night as a season's last, or its finals, while players are renamed and play online too."""

from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from itertools import count
from unittest.mock import patch

from getaway.transfer import consistency
from league.common.errors import Refusal
from league.leagues.seasons import services as seasons
from league.models import Deal, League, Player, Season
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.knockout import services as knockout
from league.nights.knockout import stages
from league.players import services as players
from league.standings.who_won import decide
from tests.games.rooms.helpers import play_a_deal, room_with
from tests.league.any_night import titles
from tests.league.any_night.book import Line
from tests.league.any_night.machine import AnyNight
from tests.league.any_night.steps import ids, is_open, step
from tests.league.helpers import FRIDAY, edit_player, new_season, some
from tests.league.leagues.seasons.helpers import finals

FINALS = "finals"
MOST_STAGES = 4


class NightOfASeason(AnyNight):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.new_names, self.last_read = count(), None

    def plan_tonight(self, family, who, **set_up):
        self.afterwards.enter_context(
            patch("games.rooms.dealing.new_seed", lambda: self.dice.randbytes(16).hex())
        )
        is_finals = self.format == FINALS
        terms = {"least_nights": 1, "finals_places": 4 if is_finals else None}
        season = new_season(family["A"].league, "Winter", FRIDAY - timedelta(30), FRIDAY, **terms)
        if not is_finals:
            return super().plan_tonight(family, who, **set_up)
        night = finals(season, date=FRIDAY, **set_up)
        attendance.tick(night=night, players=some(family, who))
        return night

    @property
    def season(self):
        return Season.objects.get()

    def check(self):
        super().check()
        self.the_right_players_won_and_lost()

    def the_right_players_won_and_lost(self):
        season, night = self.season, self.night
        of_season, of_night = decide(season), decide(night)
        titles.the_title_follows_the_book(ids(of_season.champions), season, night, self.book)
        titles.the_nights_loser_is_last(of_night.losers, night, self.book)
        # Reading every page is slow, so it is done when a closed night's result has changed.
        result = [(each.undecided, ids(each.champions)) for each in (of_season, of_night)]
        if night.is_closed and result != self.last_read:
            titles.all_pages_name_the_same(season, night, self.host_client)
            self.last_read = result

    def check_at_the_end(self):
        """Few runs would end with a champion by chance alone."""
        super().check_at_the_end()
        # Whatever the services can reach must load again from the league's file.
        consistency.check(League.objects.get())
        self._end_the_night()
        self._write_down_new_deals()
        self.the_right_players_won_and_lost()
        if champions := decide(self.season).champions:
            self.happened["a_title"] += 1
            with self._nothing_past_changes():
                edit_player(champions[0], name="Zz", is_retired=True)

    # People

    @step()
    def rename(self):
        name = f"{self.dice.choice(['Aa', 'Zz'])}{next(self.new_names)}"
        with self._nothing_past_changes():
            edit_player(self.any_of(Player.objects.people()), name=name)

    @step()
    def make_anonymous(self):
        with self._nothing_past_changes():
            players.make_anonymous(player=self.any_of(Player.objects.people()))

    @step()
    def retire_or_return(self):
        player = self.any_of(Player.objects.people())
        with self._nothing_past_changes():
            edit_player(player, is_retired=not player.is_retired)
        if player.is_retired and is_open(self):
            assert player not in self.night.present()

    # The season

    @step()
    def move_the_seasons_last_day(self):
        season, day = self.season, FRIDAY - timedelta(self.dice.choice([0, 1]))
        seasons.save(season=season, details=replace(seasons.SeasonDetails.of(season), ends_on=day))

    @step()
    def correct_an_earlier_night(self):
        self._correct_a_loser(Deal.objects.exclude(night=self.night_id))

    # Rooms

    @step()
    def play_online(self):
        people = list(Player.objects.active().order_by("pk"))
        _, first, *_ = room_with(*self.dice.sample(people, 3), league=League.objects.get())
        finishers = [each.player for each in play_a_deal(first)]
        deal = Deal.objects.exclude(pk__in=self.book.lines).get()
        assert deal.night_id != self.night_id, "A casual room counted for the night."
        self.book.dates.setdefault(deal.night_id, deal.date)
        self.book.lines[deal.pk] = Line(deal.night_id, 0, None, ids(finishers), finishers[-1].pk)

    @contextmanager
    def _nothing_past_changes(self):
        before = titles.the_past(self.season)
        yield
        assert titles.the_past(self.season) == before

    def _end_the_night(self):
        nights.reopen(night=self.night)
        if stages.elimination_conflict(self.night):
            knockout.resolve_conflict(night=self.night, follow_results=False)
        with suppress(Refusal):
            for _ in range(MOST_STAGES):
                self.hall = self.read_the_hall()
                self._finish_any_stage()
                if not self.hall.night.is_knockout or self.hall.round.is_final:
                    break
                self._start_next_round()
            knockout.play_off(night=self.night)
            self.happened["play_off"] += 1
            self._finish_any_stage()
        nights.close(night=self.night, confirmed=True)
