from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal

from league.common.forms.fields import PlayersField, one_of
from league.models import Deal, Night, Player

ROWS_ON_A_SHEET = 10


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
