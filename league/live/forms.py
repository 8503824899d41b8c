from typing import Any
from uuid import uuid5

from django import forms

from engine.rules import MAX_PLAYERS
from league.models import Player, Table


class ReportForm(forms.Form):
    """A tap, with what the phone was showing at the time."""

    id = forms.UUIDField()
    last_seen = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    withdrawn = forms.BooleanField(required=False)
    players = forms.RegexField(rf"^\d{{1,18}}( \d{{1,18}}){{,{MAX_PLAYERS - 1}}}$")

    def __init__(self, *args: Any, table: Table, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._roster = table.night.league.players
        started = table.night.started_rounds()
        self.fields["round"] = forms.ModelChoiceField(started)
        self.fields["loser"] = forms.ModelChoiceField(self._roster.all())

    def clean_players(self) -> list[Player]:
        ids = [int(pk) for pk in self.cleaned_data["players"].split()]
        found = self._roster.in_bulk(ids)
        if not set(ids) <= set(found):
            raise forms.ValidationError("One of them is no longer in the league.")
        return [found[pk] for pk in ids]

    def clean(self) -> None:
        # Without JavaScript all of a page's buttons send one id, yet each is a different tap.
        if not self.errors:
            self.cleaned_data["id"] = uuid5(
                self.cleaned_data["id"], str(self.cleaned_data["loser"].pk)
            )
