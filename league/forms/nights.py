from typing import Any

from django import forms
from django.db.models import Q
from django.http import QueryDict

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league import seating
from league.forms.fields import DateField, LineField, NamesField, PlayersField, one_of
from league.forms.rules import HouseRulesForm
from league.models import Night, Wish
from league.services import attendance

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


class _NewFacesForm(forms.Form):
    names = NamesField(label="Anyone new?", required=False)
    as_guests = forms.BooleanField(required=False, label="The new people are guests")


class WhoCameForm(_NewFacesForm):
    most_tables = _most_tables()

    def __init__(self, *args: Any, night: Night, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        present = attendance.present(night)
        players = night.league.players.people().filter(Q(is_retired=False) | Q(pk__in=present))
        self.fields["players"] = PlayersField(players, label="Tick who came", required=False)
        self.initial.update(players=list(present), most_tables=night.most_tables)
        self.order_fields(["players"])


class ArrivalForm(_NewFacesForm):
    def __init__(self, *args: Any, night: Night, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        absent = night.league.players.active().exclude(pk__in=attendance.present(night))
        if absent:
            self.fields["players"] = PlayersField(absent, label="Who has come?", required=False)
        self.fields["table"] = forms.ModelChoiceField(
            night.tables.filter(seats__round=night.current_round()).distinct(),
            label="Where do they sit?",
            empty_label="Wherever there is most room",
            required=False,
        )
        self.order_fields(["players"])

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data.get("players") or self.cleaned_data["names"]):
            raise forms.ValidationError("Tick or type who has come.")


class DepartureForm(forms.Form):
    def __init__(self, *args: Any, night: Night, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["players"] = PlayersField(attendance.present(night), label="Who is leaving?")
        self.fields["players"].error_messages["required"] = "Tick who is leaving."


class WishForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, night: Night, kind: Wish.Kind) -> None:
        super().__init__(data, prefix=kind)
        self.night, self.kind = night, kind
        present = attendance.present(night)
        if kind == Wish.Kind.CHAIR:
            self.fields["player"] = one_of(present, "Who")
            for name, most in (("table", MOST_TABLES), ("seat", MAX_PLAYERS)):
                self.fields[name] = forms.IntegerField(min_value=1, max_value=most, initial=1)
        else:
            apart = kind == Wish.Kind.APART
            self.fields["player"] = one_of(present, "Keep" if apart else "Seat")
            self.fields["other"] = one_of(present, "apart from" if apart else "beside")

    def wish(self) -> Wish:
        return Wish(night=self.night, kind=self.kind, **self.cleaned_data)
