from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from engine import Rules
from engine.rules import CHOICES
from league.forms.fields import time_zones
from league.names import tidy


def refuse_unknown(keys: Iterable[str], known: Sequence[str]) -> None:
    if unknown := next(
        (f"{key!a:.60}".strip("'") or "''" for key in keys if key not in known), None
    ):
        objection = f"This cannot be given here. The keys are: {', '.join(known)}."
        raise serializers.ValidationError({unknown: objection}, "unknown")


class StrictFields(serializers.Serializer[Any]):
    """A misspelt or read-only key is refused, since to ignore it would look like success."""

    def to_internal_value(self, data: Any) -> Any:
        for field in self.fields.values():
            if isinstance(field, serializers.ChoiceField):
                choices = ", ".join(map(str, field.choices))
                field.error_messages["invalid_choice"] = f"Choose from: {choices}."
        if isinstance(data, Mapping):
            # What was read may be sent back unchanged.
            now = self.to_representation(self.instance) if self.instance else {}
            changed = (key for key in data if key not in now or data[key] != now[key])
            refuse_unknown(
                changed, [name for name, each in self.fields.items() if not each.read_only]
            )
        return super().to_internal_value(data)


class IdField(serializers.UUIDField):
    def to_internal_value(self, data: Any) -> UUID:
        return super().to_internal_value(data) if isinstance(data, str) else self.fail("invalid")


class LineField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        text = tidy(super().to_internal_value(data))
        return text if text or self.allow_blank else self.fail("blank")


@extend_schema_field({"type": "string", "example": "Asia/Kolkata"})
class TimeZoneField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if (name := super().to_internal_value(data)) not in dict(time_zones()):
            raise serializers.ValidationError("Name a time zone, such as Asia/Kolkata.")
        return name


@extend_schema_field({"type": "string", "pattern": "^[0-2][0-9]:[0-5][0-9]$", "example": "19:30"})
class ClockField(serializers.TimeField):
    """A time on the league's clock, which has no offset as OpenAPI's `time` would."""


class DayField(serializers.DateField):
    def to_internal_value(self, value: Any) -> Any:
        if not 1900 <= (day := super().to_internal_value(value)).year <= 2200:
            raise serializers.ValidationError("Check the year.")
        return day


class RulesSerializer(StrictFields):
    """House rules. In a request, any left out is that of the standard game."""

    def get_fields(self) -> dict[str, Any]:
        return {
            name: serializers.ChoiceField(values, required=False)
            for name, values in CHOICES.items()
        }

    def to_internal_value(self, data: Any) -> Rules:
        return Rules.from_dict(super().to_internal_value(data))


@extend_schema_field({"type": "integer"})
class RowField(serializers.SlugRelatedField[Any]):
    """A row of the league or night in the address, by its id or number."""

    default_error_messages = {
        "does_not_exist": "There is no such one here.",
        "invalid": "Give a whole number.",
    }

    def __init__(self, slug_field: str = "pk", **options: Any) -> None:
        super().__init__(slug_field, **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data) if type(data) is int else self.fail("invalid")


class PlayerField(RowField):
    def get_queryset(self) -> QuerySet[Any]:
        players: QuerySet[Any] = self.context["view"].league.players.people()
        return players


class NightField(RowField):
    def get_queryset(self) -> QuerySet[Any]:
        nights: QuerySet[Any] = self.context["view"].league.nights.all()
        return nights


class SeasonField(RowField):
    def get_queryset(self) -> QuerySet[Any]:
        seasons: QuerySet[Any] = self.context["view"].league.seasons.all()
        return seasons


def players_field(*, most: int, **options: Any) -> serializers.ListField:
    return _ShortList(child=PlayerField(), max_length=most, **options)


class _ShortList(serializers.ListField):
    def run_child_validation(self, data: Any) -> Any:
        # Before a query for each item, rather than after.
        if self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().run_child_validation(data)
