from typing import Any

from django import forms

from league.common.forms.fields import one_of
from league.models import Player


class MergeForm(forms.Form):
    def __init__(self, *args: Any, source: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = source.league.players.people().exclude(pk=source.pk)
        self.fields["target"] = one_of(others, f"{source} is the same person as")
