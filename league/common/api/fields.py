from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db import models
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from engine import Rules
from engine.rules import CHOICES
from league.common import time_zones
from league.common.names import tidy
from league.common.responses import absolute


def refuse_unknown(keys: Iterable[str], known: Sequence[str]) -> None:
    for key in keys:
        if key not in known:
            printable = f"{key!a:.60}".strip("'") or "''"
            objection = f"This cannot be given here. The keys are: {', '.join(known)}."
            raise serializers.ValidationError({printable: objection}, "unknown")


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
            writable = [name for name, each in self.fields.items() if not each.read_only]
            refuse_unknown(changed, writable)
        return super().to_internal_value(data)


class ConfirmationSerializer(StrictFields):
    confirmed = serializers.BooleanField(
        default=False, help_text="Go ahead, despite the reasons that a 409 would list."
    )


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
        super().__init__(required=False, validators=[time_zones.validate], **options)


@extend_schema_field({"type": "string", "pattern": "^[0-2][0-9]:[0-5][0-9]$", "example": "19:30"})
class ClockField(serializers.TimeField):
    """A time on the league's clock, which has no offset as OpenAPI's `time` would."""


class LinkField(serializers.CharField):
    """The row's own page, at an address that works from other devices."""

    def __init__(self, **options: Any) -> None:
        super().__init__(source="get_absolute_url", read_only=True, **options)

    def to_representation(self, value: str) -> str:
        return absolute(self.context["request"], value)


class DetailsSerializer(StrictFields, serializers.ModelSerializer[Any]):
    """Its limits are the model's."""

    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.CharField: LineField,
    }


class RulesSerializer(StrictFields):
    """House rules. In a request, any left out is that of the standard game."""

    def get_fields(self) -> dict[str, Any]:
        return {
            name: serializers.ChoiceField(values, required=False)
            for name, values in CHOICES.items()
        }

    def to_internal_value(self, data: Any) -> Rules:
        return Rules.from_dict(super().to_internal_value(data))
