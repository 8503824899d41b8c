from django import forms

from league.common.forms.fields import DateField, LineField, TimeZoneField
from league.common.forms.rules import HouseRulesForm
from league.models import League


class LeagueForm(HouseRulesForm):
    name = LineField(max_length=80, label="Name of the league")
    is_public = forms.BooleanField(
        required=False,
        label="Anyone who can reach this site may see the league",
        help_text="Otherwise only its organisers may, and those you give a link to.",
    )
    time_zone = TimeZoneField()
    loser_word = LineField(
        max_length=20, initial="loser", label="Your word for the loser", help_text="Such as donkey."
    )
    thulla_word = LineField(
        max_length=20,
        initial="thulla",
        label="Your word for a card that breaks a trick",
        help_text="Such as tochoo or vettu.",
    )


class LeagueSettingsForm(LeagueForm):
    ranking = forms.ChoiceField(
        label="Rank by", choices=League.Ranking.choices, widget=forms.RadioSelect
    )
    deals_to_qualify = forms.IntegerField(
        label="Deals needed for a rank (optional)",
        min_value=1,
        max_value=1_000_000,
        required=False,
        help_text="If empty: a quarter of the typical player’s deals, and usually ten or more.",
    )


class SeasonForm(forms.Form):
    name = LineField(max_length=60, label="Name of the season")
    starts_on = DateField(label="First day")
    ends_on = DateField(label="Last day")
