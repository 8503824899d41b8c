from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.db.models import QuerySet

from league.errors import Refusal
from league.models import Player
from league.names import Name, parse_names, tidy
from league.templatetags.components import chip


class LineField(forms.CharField):
    """One line of text, without the invisible characters that pasting brings along."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class DateField(forms.DateField):
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})


class TimeZoneField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(choices=time_zones, **options)


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones())]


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


class PlayersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple(attrs={"class": "people"})

    def __init__(self, players: QuerySet[Player], **options: Any) -> None:
        stale = "That list has changed since this page was opened. Check it and try again."
        super().__init__(players, error_messages={"invalid_choice": stale}, **options)

    def label_from_instance(self, player: Player) -> str:
        return chip(player)


def one_of(players: QuerySet[Player], label: str, **options: Any) -> forms.Field:
    return forms.ModelChoiceField(players, label=label, **{"empty_label": "Choose…", **options})
