from collections.abc import Sequence
from typing import Any
from uuid import uuid5

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal

from engine.rules import MAX_PLAYERS
from league.forms.fields import PlayersField, one_of
from league.models import Deal, Night, Player, Table

ROWS_ON_A_SHEET = 10


class ReportForm(forms.Form):
    """A tap, with what the phone was showing at the time."""

    id = forms.UUIDField()
    last_seen = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    withdrawn = forms.BooleanField(required=False)
    players = forms.RegexField(rf"^\d{{1,18}}( \d{{1,18}}){{,{MAX_PLAYERS - 1}}}$")

    def __init__(self, *args: Any, table: Table, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._roster = table.night.league.players
        started = table.night.rounds.filter(started_at__isnull=False)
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


class CorrectionForm(forms.Form):
    def __init__(self, *args: Any, deal: Deal, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(loser=deal.loser, players=deal.players)
        roster = deal.league.players.people()
        self.fields["loser"] = one_of(roster, "Who lost", empty_label=None)
        self.fields["players"] = PlayersField(roster, label="Who played")


class OrderForm(forms.Form):
    def __init__(self, *args: Any, deal: Deal, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        got_away = Player.objects.filter(hands__deal=deal).exclude(pk=deal.loser_id)
        known = dict(deal.hands.values_list("place", "player"))
        for place in range(1, deal.size):
            self.fields[f"place_{place}"] = one_of(
                got_away,
                f"Got away {ordinal(place)}",
                required=False,
                initial=known.get(place),
                empty_label="Not known",
            )

    def clean(self) -> None:
        places = list(self.cleaned_data.values())
        if any(places[len(self.away()) :]):
            raise forms.ValidationError("Fill the places in from the first, without gaps.")

    def away(self) -> list[Player]:
        return [player for player in self.cleaned_data.values() if player]


class SheetForm(forms.Form):
    knowing_of = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, night: Night, seated: Sequence[Player], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        roster = night.league.players.people()
        self.fields["players"] = PlayersField(roster, label="Who played", initial=list(seated))
        for row in range(1, ROWS_ON_A_SHEET + 1):
            self.fields[f"loser_{row}"] = one_of(
                roster, f"Lost deal {row}", required=False, empty_label="–"
            )

    def clean(self) -> None:
        if not (self.errors or self.losers()):
            raise forms.ValidationError("Choose who lost at least one deal.")

    def losers(self) -> list[Player]:
        rows = (self.cleaned_data[f"loser_{row}"] for row in range(1, ROWS_ON_A_SHEET + 1))
        return [loser for loser in rows if loser]
