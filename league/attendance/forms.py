from django import forms
from django.db.models import Q
from django.http import QueryDict

from league.common.forms.fields import PlayersField
from league.common.stale import EditForm
from league.models import Night
from league.nights.forms import most_tables_field
from league.players.forms import NamesForm


class WhoCameForm(EditForm, NamesForm):
    most_tables = most_tables_field()

    def __init__(self, data: QueryDict | None, *, night: Night) -> None:
        super().__init__(data, league=night.league)
        present = night.present()
        players = night.league.players.people().filter(Q(is_retired=False) | Q(pk__in=present))
        self.fields["players"] = PlayersField(players, label="Tick who came", required=False)
        self.initial.update(players=list(present), most_tables=night.most_tables)
        self.order_fields(["players"])


class ArrivalForm(NamesForm):
    def __init__(self, data: QueryDict | None, *, night: Night) -> None:
        super().__init__(data, league=night.league, prefix="arrive")
        absent = night.league.players.active().exclude(pk__in=night.present())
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
    def __init__(self, data: QueryDict | None, *, night: Night) -> None:
        super().__init__(data, prefix="leave")
        self.fields["players"] = PlayersField(night.present(), label="Who is leaving?")
        self.fields["players"].error_messages["required"] = "Tick who is leaving."
