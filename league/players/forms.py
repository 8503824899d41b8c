from typing import Any

from django import forms

from league.common.errors import Refusal
from league.common.forms.fields import LineField, one_of
from league.common.names import MAX_NAME_LENGTH, MAX_NICKNAME_LENGTH, Name, parse_names
from league.models import Player


class NamesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3, "autocapitalize": "words", "spellcheck": "false"})

    def __init__(self, **options: Any) -> None:
        super().__init__(
            max_length=50_000,
            help_text="One a line, or between commas. Nicknames go in brackets: Sam (Junior).",
            **options,
        )

    def clean(self, value: Any) -> list[Name]:
        try:
            return parse_names(super().clean(value))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class AddPlayersForm(forms.Form):
    names = NamesField(label="Add players")
    as_guests = forms.BooleanField(required=False, label="They are guests")


class PlayerForm(forms.Form):
    name = LineField(max_length=MAX_NAME_LENGTH)
    nickname = LineField(
        max_length=MAX_NICKNAME_LENGTH,
        required=False,
        label="Nickname (optional)",
        help_text="Shown after the name everywhere, which tells namesakes apart.",
    )
    is_guest = forms.BooleanField(
        required=False, label="Guest", help_text="Guests are not ticked for the next night."
    )
    is_retired = forms.BooleanField(
        required=False, label="Retired", help_text="Left off the list for nights. Results stay."
    )


class MergeForm(forms.Form):
    def __init__(self, *args: Any, source: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = source.league.players.people().exclude(pk=source.pk)
        self.fields["target"] = one_of(others, f"{source} is the same person as")
