from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.common.forms.fields import DateField, PlayersField, field_for
from league.common.forms.rules import HouseRulesForm
from league.common.i18n import say
from league.common.local_times import wording
from league.common.optimistic_forms import EditForm
from league.models import League, Night, Player
from league.nights import regulars
from league.nights.services import SetUp
from league.players.time_zones import services as time_zones

# The page hides these when the format does not use them, so an empty one keeps its old value.
_KEPT_IF_EMPTY = (
    *("round_count", "loss_limit", "deals_a_stage", "deals_in_final"),
    *("repeats", "venue"),
)


def most_tables_field() -> forms.Field:
    return field_for(
        Night,
        "most_tables",
        label=_("Tables (optional)"),
        help_text=_("Leave it empty for tables of about five. A table needs three players."),
    )


def venue_field() -> forms.Field:
    return field_for(Night, "venue", label=_("How do you play?"), required=False)


def starts_at_field(league: League) -> forms.Field:
    widget = forms.TimeInput(format="%H:%M", attrs={"type": "time"})
    whose = say("Use {place} time.", place=wording.place(league.zone))
    return forms.TimeField(
        label=_("Time (optional)"), help_text=whose, required=False, widget=widget
    )


def _other_zones(league: League, set_up: SetUp) -> list[tuple[str, str]]:
    """Those in which the league's players live, and the night's own."""
    names = {zone.key for zone in time_zones.of_players(league).values()} - {league.time_zone}
    offered = sorted({*names, set_up.time_zone} - {""})
    return [(name, wording.place(ZoneInfo(name))) for name in offered]


class NightForm(EditForm, HouseRulesForm):
    date = DateField(label=_("Date"))
    repeats = field_for(Night, "repeats", label=_("How often?"), required=False)
    title = field_for(Night, "title", label=_("Title (optional)"))
    place = field_for(Night, "place", label=_("Place (optional)"))
    venue = venue_field()
    call_link = forms.URLField(
        label=_("Link to your video call (optional)"),
        help_text=_("Only the league’s players see it."),
        required=False,
        assume_scheme="https",
        # A browser refuses a URL field without "https://", which is how many apps show a link.
        widget=forms.TextInput(attrs={"inputmode": "url", "autocapitalize": "none", "dir": "ltr"}),
    )
    turn_seconds = field_for(
        Night,
        "turn_seconds",
        label=_("Seconds for each online turn"),
        help_text=_("After this time, a bot plays for them. Leave it empty to wait for them."),
    )
    format = field_for(Night, "format", label=pgettext_lazy("of a night", "Format"))
    ending = field_for(Night, "ending", label=_("The night ends"))
    round_count = field_for(
        Night,
        "round_count",
        label=_("Rounds"),
        help_text=_("Players keep the same seats for one round."),
    )
    loss_limit = field_for(
        Night,
        "loss_limit",
        label=_("Loss limit"),
        help_text=_("In a knockout, a player with this many losses is knocked out."),
    )
    deals_a_stage = field_for(Night, "deals_a_stage", label=_("Deals in each round or stage"))
    deals_in_final = field_for(Night, "deals_in_final", label=_("Deals in the final"))
    most_tables = most_tables_field()
    most_chairs = field_for(
        Night,
        "most_chairs",
        label=_("Most players at one table (optional)"),
        help_text=_("If there are not enough chairs, people take turns to sit out."),
    )
    round_minutes = field_for(
        Night,
        "round_minutes",
        label=_("Minutes in each round (optional)"),
        help_text=_("Every screen shows a clock. You can keep playing when the time ends."),
    )

    def __init__(self, *args: Any, league: League, set_up: SetUp, expected: list[Player]) -> None:
        super().__init__(*args, initial=dict(vars(set_up)), rules=set_up.rules)
        self._before = set_up
        self.fields["starts_at"] = starts_at_field(league)
        if others := _other_zones(league, set_up):
            self.fields["starts_at"].help_text = ""
            self.fields["time_zone"] = forms.ChoiceField(
                label=say("Which time zone is that in?"),
                choices=[("", wording.place(league.zone)), *others],
                required=False,
            )
        self.fields["regulars"] = PlayersField(
            regulars.candidates(league),
            label=say("Who comes regularly?"),
            help_text=say(
                "They are expected every time. "
                "If you tick nobody, the people who come this time are expected next time."
            ),
            required=False,
        )
        self.initial["regulars"] = expected
        for name in _KEPT_IF_EMPTY:
            self.fields[name].required = False

    def set_up(self) -> SetUp:
        edits = {
            name: value
            for name, value in self.details().items()
            if name != "regulars" and not (name in _KEPT_IF_EMPTY and value in (None, ""))
        }
        return replace(self._before, **edits)

    def series_regulars(self) -> list[Player]:
        """The page hides the list on a night that does not repeat, but still sends it."""
        is_repeating = self.set_up().repeats != Night.Repeats.NEVER
        return list(self.cleaned_data["regulars"]) if is_repeating else []
