from typing import Any

from django import forms
from django.db.models import QuerySet

from league.common import time_zones
from league.common.components import chip
from league.common.names import tidy
from league.models import Player


class LineField(forms.CharField):
    """One line of text, without the invisible characters that pasting brings along."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class DateField(forms.DateField):
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})


class _ZoneSelect(forms.Select):
    def optgroups(self, name: str, value: list[str], attrs: Any = None) -> Any:
        """A zone that was stored under an older name is offered too, so that it can be kept."""
        zones = time_zones.places() | time_zones.known().intersection(value)
        self.choices = [(zone, zone.replace("_", " ")) for zone in sorted(zones)]
        return super().optgroups(name, value, attrs)


class TimeZoneField(forms.CharField):
    widget = _ZoneSelect
    default_validators = [time_zones.validate]


class PlayersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple(attrs={"class": "people"})

    def __init__(self, players: QuerySet[Player], **options: Any) -> None:
        stale = "That list has changed since this page was opened. Check it and try again."
        super().__init__(players, error_messages={"invalid_choice": stale}, **options)

    def label_from_instance(self, player: Player) -> str:
        return chip(player)


def one_of(players: QuerySet[Player], label: str, **options: Any) -> forms.Field:
    return forms.ModelChoiceField(players, label=label, **{"empty_label": "Choose…", **options})
