from collections.abc import Sequence
from typing import Any

from django import forms

from league.common.forms.fields import PlayersField, one_of
from league.common.i18n import say
from league.models import Night, Player
from league.nights.paper.printing import ROWS_ON_A_SHEET


class SheetForm(forms.Form):
    similar_deals_seen = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, night: Night, seated: Sequence[Player]) -> None:
        super().__init__(*args)
        roster = night.league.players.people()
        self.fields["players"] = PlayersField(roster, label=say("Who played"), initial=list(seated))
        others = [(each.pk, str(each)) for each in roster if each not in seated]
        at_the_table = [(each.pk, str(each)) for each in seated]
        choices = [*at_the_table, (say("Someone else"), others)] if seated and others else None
        for row in range(1, ROWS_ON_A_SHEET + 1):
            field = one_of(
                roster, say("Lost deal {number}", number=row), required=False, empty_label="–"
            )
            field.widget.choices = [("", "–"), *(choices or at_the_table or others)]
            self.fields[f"loser_{row}"] = field

    def loser_fields(self) -> list[forms.BoundField]:
        return [self[f"loser_{row}"] for row in range(1, ROWS_ON_A_SHEET + 1)]

    def losers(self) -> list[Player]:
        return list(filter(None, (self.cleaned_data[each.name] for each in self.loser_fields())))
