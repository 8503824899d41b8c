from typing import Any

from django import forms
from django.db.models import Q

from league.attendance import services as attendance
from league.common.forms.fields import PlayersField
from league.models import Night
from league.nights.forms import _most_tables
from league.players.forms import NamesField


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
