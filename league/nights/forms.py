from typing import Any

from django import forms

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league import seating
from league.common.forms.fields import DateField, LineField
from league.common.forms.rules import HouseRulesForm
from league.models import Night

MOST_TABLES = seating.MAX_PLAYERS // MIN_PLAYERS
MOST_IN_A_COUNT = 99


def _most_tables() -> forms.Field:
    return forms.IntegerField(
        label="Tables (optional)",
        min_value=1,
        max_value=MOST_TABLES,
        required=False,
        help_text="Leave it empty for tables of about five. A table needs three players.",
    )


class NightForm(HouseRulesForm):
    date = DateField()
    starts_at = forms.TimeField(
        label="Time (optional)",
        required=False,
        widget=forms.TimeInput(format="%H:%M", attrs={"type": "time"}),
    )
    title = LineField(label="Title (optional)", max_length=80, required=False)
    place = LineField(label="Place (optional)", max_length=120, required=False)
    format = forms.ChoiceField(choices=Night.Format.choices, widget=forms.RadioSelect)
    ending = forms.ChoiceField(
        label="The night ends", choices=Night.Ending.choices, widget=forms.RadioSelect
    )
    round_count = forms.IntegerField(
        label="Rounds",
        min_value=1,
        max_value=seating.MAX_ROUNDS,
        help_text="A round is one seating, with as many deals as you like.",
    )
    loss_limit = forms.IntegerField(
        min_value=1,
        max_value=MOST_IN_A_COUNT,
        help_text="In a knockout, this many losses put you out.",
    )
    deals_a_stage = forms.IntegerField(
        label="Deals in each stage", min_value=1, max_value=MOST_IN_A_COUNT
    )
    deals_in_final = forms.IntegerField(
        label="Deals in the final", min_value=1, max_value=MOST_IN_A_COUNT
    )
    most_tables = _most_tables()
    most_chairs = forms.IntegerField(
        label="Most chairs at a table (optional)",
        min_value=MIN_PLAYERS,
        max_value=MAX_PLAYERS,
        required=False,
        help_text="If the chairs run out, people take turns to sit out.",
    )

    # Hidden unless the format uses them, so an empty one must not stop the form.
    _WITH_DEFAULTS = ("round_count", "loss_limit", "deals_a_stage", "deals_in_final")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self._WITH_DEFAULTS:
            self.fields[name].required = False

    def clean(self) -> None:
        for name in self._WITH_DEFAULTS:
            self.cleaned_data[name] = self.cleaned_data.get(name) or self.initial[name]

    def clean_date(self) -> Any:
        if not 1900 <= self.cleaned_data["date"].year <= 2200:
            raise forms.ValidationError("Check the year.")
        return self.cleaned_data["date"]
