from dataclasses import replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.db.models import F, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.html import format_html

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.bots import registry, trials
from games.models import Bot, Contest, Schedule, Tournament
from games.tournaments import plans
from games.tournaments.local_time import next_start
from games.tournaments.plans import Plan
from games.tournaments.statistics import sequential
from league.common.forms.fields import DateField, LineField, TimeZoneField
from league.common.forms.rules import HouseRulesForm
from league.models import Account, League

# Slower bots are not ticked at first, so that the first tournament takes seconds.
_QUICK_SECONDS_A_DEAL = 1e-5
_A_GAUNTLET = {
    "format": Contest.Format.GAUNTLET,
    "bot_names": ["steady"],
    "stop_early": True,
    "deals": 10_000,
}


def _between(low: float, high: float) -> forms.NumberInput:
    """Only a hint to the browser: `Plan` does the checking."""
    return forms.NumberInput({"min": low, "max": high})


class TournamentForm(HouseRulesForm):
    format = forms.ChoiceField(
        choices=[
            (Contest.Format.ROUND_ROBIN, "Round robin: everyone plays everyone"),
            (Contest.Format.GAUNTLET, "Gauntlet: one challenger among a field"),
        ],
        initial=Contest.Format.ROUND_ROBIN,
        required=False,
        widget=forms.RadioSelect,
    )
    challenger = forms.ChoiceField(required=False, help_text="It meets the bots ticked below.")
    bot_names = forms.MultipleChoiceField(
        label="Bots", widget=forms.CheckboxSelectMultiple, required=False
    )
    older_bots = forms.MultipleChoiceField(
        label="Older versions", widget=forms.CheckboxSelectMultiple, required=False
    )
    table_size = forms.IntegerField(
        label="Seats at the table",
        widget=_between(MIN_PLAYERS, MAX_PLAYERS),
        initial=4,
        help_text="With fewer bots than seats, copies fill the table evenly.",
    )
    deals = forms.IntegerField(
        widget=_between(1, plans.MAX_DEALS),
        initial=1_000_000,
        help_text="Rounded up a little, so that every seating order is played equally often.",
    )
    stop_early = forms.BooleanField(
        required=False, label="Stop as soon as the challenger is clearly better or worse than par"
    )
    margin = forms.FloatField(
        label="Points either side of par",
        initial=sequential.DEFAULT_MARGIN,
        widget=_between(*plans.MARGINS),
        required=False,
    )
    error_rate = forms.FloatField(
        label="Chance of a wrong verdict, in %",
        initial=sequential.DEFAULT_ERROR_RATE,
        widget=_between(*plans.ERROR_RATES),
        required=False,
    )
    league = forms.ModelChoiceField(
        League.objects.none(),
        label="Play by a league’s rules",
        empty_label="No, choose them here",
        required=False,
        help_text="The tournament copies the rules, and does not name the league.",
    )
    day = DateField(required=False)
    time = forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    time_zone = TimeZoneField(required=False)
    repeat = forms.ChoiceField(
        choices=[("", "Once"), *Schedule.Repeat.choices],
        required=False,
        help_text="Each time, it takes the newest version of each bot.",
    )
    name = LineField(max_length=80, required=False, label="Name (optional)")
    seed = forms.IntegerField(
        required=False,
        label="Seed (optional)",
        help_text="The same seed plays the same deals. If it repeats, choose one that nobody can "
        "guess; its replays are then kept from others.",
    )

    def __init__(
        self,
        data: QueryDict | None,
        *,
        organiser: Account,
        leagues: QuerySet[League],
        challenger: str,
    ) -> None:
        super().__init__(data)
        self._offer_bots()
        self._offer_a_zone(organiser)
        fields: dict[str, Any] = self.fields
        fields["league"].queryset = leagues.order_by("name")
        self.has_leagues = leagues.exists()
        if challenger:
            self.initial.update(_A_GAUNTLET, challenger=challenger)

    def _offer_bots(self) -> None:
        available = list(registry.available())
        older = (
            registry.every_version().filter(is_retired=False).exclude(pk__in=registry.available())
        )
        newest_by_name = {bot.name: bot for bot in available}
        older_by_name = {str(bot): bot for bot in older}
        failing = trials.failures()
        fields: dict[str, Any] = self.fields
        everyone = [(name, str(bot)) for name, bot in (newest_by_name | older_by_name).items()]
        fields["challenger"].choices = [("", "Choose…"), *everyone]
        for field, by_name in (("bot_names", newest_by_name), ("older_bots", older_by_name)):
            fields[field].choices = [(n, _label(bot, failing)) for n, bot in by_name.items()]
        quick = [bot.name for bot in available if bot.seconds_a_deal < _QUICK_SECONDS_A_DEAL]
        self.initial["bot_names"] = quick

    def _offer_a_zone(self, organiser: Account) -> None:
        zone = _chosen_zone(organiser)
        self.initial["time_zone"] = zone or settings.TIME_ZONE
        if not (zone or self.is_bound):
            self.fields["time_zone"].widget.attrs["data-browser-zone"] = True

    @property
    def shows_timing(self) -> bool:
        """Whether that section of the page is open."""
        is_used = any(self[name].value() for name in ("day", "time", "repeat"))
        return is_used or self.has_error("time_zone")

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("format") == Contest.Format.GAUNTLET and given.get("challenger") == "":
            self.add_error("challenger", "A gauntlet needs a challenger.")
        if given.get("day") and "time" in given and given["time"] is None:
            self.add_error("time", "Give a time as well as a day.")

    def first_plan(self) -> Plan:
        """What the page offers before anything is changed."""
        names = [*filter(None, [self["challenger"].initial]), *self["bot_names"].initial]
        return Plan(
            bots=plans.bots_named(names),
            format=self["format"].initial,
            table_size=self["table_size"].initial,
            deals=self["deals"].initial,
        )

    def plan(self) -> Plan:
        given = self.cleaned_data
        is_gauntlet = given["format"] == Contest.Format.GAUNTLET
        challenger = [given["challenger"]] if is_gauntlet else []
        plan = Plan(
            bots=plans.bots_named(challenger + given["bot_names"] + given["older_bots"]),
            table_size=given["table_size"],
            deals=given["deals"],
            name=given["name"],
            format=given["format"] or Contest.Format.ROUND_ROBIN,
            rules=given["league"].rules if given["league"] else self.chosen_rules(),
            seed=given["seed"],
            time_zone=self._zone().key,
        )
        if not (is_gauntlet and given["stop_early"]):
            return plan
        margin, error_rate = given["margin"], given["error_rate"]
        return replace(
            plan,
            margin=sequential.DEFAULT_MARGIN if margin is None else margin,
            error_rate=sequential.DEFAULT_ERROR_RATE if error_rate is None else error_rate,
        )

    def start(self) -> datetime | None:
        """In the organiser's time zone. A time with no day is the next such time."""
        day, time = self.cleaned_data["day"], self.cleaned_data["time"]
        if time is None:
            return None
        if day is None:
            now, zone = timezone.now(), self._zone()
            today = datetime.combine(now.astimezone(zone).date(), time)
            a_minute_ago = now - timedelta(minutes=1)  # so that this very minute means now
            start = next_start(today, zone, every=timedelta(days=1), after=a_minute_ago)
            day = start.astimezone(zone).date()
        return datetime.combine(day, time)

    def _zone(self) -> ZoneInfo:
        return ZoneInfo(self.cleaned_data["time_zone"] or self.initial["time_zone"])


def _label(bot: Bot, failing: dict[int, str]) -> str:
    remark = f"⚠ It {failing[bot.pk]}." if bot.pk in failing else bot.description
    return format_html("<span><strong>{}</strong> <small>{}</small></span>", bot, remark)


def _chosen_zone(organiser: Account) -> str | None:
    """The zone of the last start that they gave a time for, or else of their newest league."""
    timed = Tournament.objects.light().filter(creator=organiser, due_at__gt=F("created_at"))
    starts = filter(None, [timed.last(), organiser.schedules.last()])
    leagues = League.objects.run_by(organiser).filter(is_demo=False).order_by("pk")
    last = max(starts, key=attrgetter("created_at"), default=None) or leagues.last()
    # The server's zone is the default, so having it does not show that they chose it.
    return last.time_zone if last and last.time_zone != settings.TIME_ZONE else None
