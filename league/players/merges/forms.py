from typing import Any

from django import forms

from league.common.forms.fields import one_of
from league.common.i18n import say
from league.models import Player


class MergeForm(forms.Form):
    def __init__(self, *args: Any, source: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = source.league.players.people().exclude(pk=source.pk)
        self.fields["target"] = one_of(others, say("{name} is the same person as", name=source))
