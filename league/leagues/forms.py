from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.common.forms.fields import TimeZoneField, field_for
from league.common.forms.rules import HouseRulesForm
from league.common.optimistic_forms import EditForm
from league.leagues.services import LeagueSettings
from league.models import League


class LeagueForm(HouseRulesForm):
    name = field_for(League, "name", label=_("Name of the league"))
    is_public = forms.BooleanField(
        required=False,
        label=_("Anyone who can reach this site may see the league"),
        help_text=_("Otherwise only its organisers may, and those you give a link to."),
    )
    time_zone = TimeZoneField(label=_("Time zone"))
    loser_word = field_for(
        League, "loser_word", label=_("Your word for the loser"), help_text=_("Such as donkey.")
    )
    thulla_word = field_for(
        League,
        "thulla_word",
        label=_("Your word for a card that breaks a trick"),
        help_text=_("Such as tochoo or vettu."),
    )

    def __init__(self, *args: Any, settings: LeagueSettings) -> None:
        super().__init__(*args, initial=dict(vars(settings)), rules=settings.rules)
        self._before = settings

    def settings(self) -> LeagueSettings:
        return replace(self._before, **self.details())


class LeagueSettingsForm(EditForm, LeagueForm):
    ranking = field_for(League, "ranking", label=_("Rank by"))
    deals_to_qualify = field_for(
        League,
        "deals_to_qualify",
        label=_("Deals needed for a rank (optional)"),
        help_text=_("If empty: a quarter of a regular player’s deals, and usually ten or more."),
    )
    counts_deals_with_bots = forms.BooleanField(
        required=False,
        label=_("Count online deals that have bots or visitors in them"),
        help_text=_(
            "If two or more of the league’s players took part, the last of them still in "
            "has lost. Bots and visitors are never ranked."
        ),
    )
    language = field_for(
        League,
        "language",
        label=_("Language of the TV"),
        help_text=_("Each phone chooses its own."),
    )
    tells_unflattering_stories = forms.BooleanField(
        required=False,
        label=_("Tell the unflattering stories too"),
        help_text=_("Such as a run of losses, or someone’s nemesis."),
    )
