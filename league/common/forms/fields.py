from typing import Any

from django import forms
from django.db.models import QuerySet

from league.common.components import chip
from league.common.names import tidy
from league.common.time_zones import time_zones
from league.models import Player


class LineField(forms.CharField):
    """One line of text, without the invisible characters that pasting brings along."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class DateField(forms.DateField):
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})


class TimeZoneField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(choices=time_zones, **options)


class PlayersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple(attrs={"class": "people"})

    def __init__(self, players: QuerySet[Player], **options: Any) -> None:
        stale = "That list has changed since this page was opened. Check it and try again."
        super().__init__(players, error_messages={"invalid_choice": stale}, **options)

    def label_from_instance(self, player: Player) -> str:
        return chip(player)


def one_of(players: QuerySet[Player], label: str, **options: Any) -> forms.Field:
    return forms.ModelChoiceField(players, label=label, **{"empty_label": "Choose…", **options})
