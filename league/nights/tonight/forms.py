from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import Q
from django.http import QueryDict
from django.utils.html import format_html

from league.common.forms.fields import PlayersField
from league.common.i18n import say
from league.common.optimistic_forms import EditForm
from league.common.template_tags import badge, fitted
from league.leagues.forms import LeagueForm
from league.leagues.services import LeagueSettings
from league.models import League, Night, Player
from league.models.fields import new_token
from league.nights import regulars
from league.nights import services as nights
from league.nights.forms import most_tables_field
from league.nights.replies import services as replies
from league.players.forms import NamesForm

_LABEL = '<span class="chip">{}<span>{} <small>{}</small></span></span>'


class NewLeagueForm(LeagueForm, NamesForm):
    form_id = forms.CharField(required=False, max_length=32, widget=forms.HiddenInput)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, settings=LeagueSettings.usual(say("Our league")))
        self.initial["form_id"] = new_token()
        self.fields["time_zone"].widget.attrs["data-browser-zone"] = not self.is_bound
        self.fields["names"].label = say("Who is playing?")
        self.fields["names"].help_text = say(
            "One a line, or between commas, in the order that you sit."
        )
        self.fields["names"].widget.attrs |= {"rows": 5, "autofocus": True}
        del self.fields["as_guests"]

    def has_errors_in_settings(self) -> bool:
        return bool(self.errors.keys() - {"names", NON_FIELD_ERRORS})

    def details(self) -> dict[str, Any]:
        given = super().details().items()
        return {name: value for name, value in given if name not in ("names", "form_id")}


class _WithReplies(PlayersField):
    replies: dict[Player, bool]

    def label_from_instance(self, player: Player) -> str:
        if player not in self.replies:
            return super().label_from_instance(player)
        said = say("said yes") if self.replies[player] else say("said no")
        return format_html(_LABEL, badge(player), fitted(player), said)


class WhoCameForm(EditForm, NamesForm):
    """`night` is None until tonight's has been made."""

    most_tables = most_tables_field()

    def __init__(self, data: QueryDict | None, *, league: League, night: Night | None) -> None:
        super().__init__(data, league=league)
        ticked = (
            replies.expected(night) if night else regulars.after(league, nights.last_night(league))
        )
        listed = Q(is_retired=False) | Q(pk__in=[player.pk for player in ticked])
        field = _WithReplies(league.players.people().filter(listed), label="", required=False)
        field.replies = replies.given(night) if night else {}
        self.fields["players"] = field
        self.initial.update(players=ticked, most_tables=night and night.most_tables)
