from typing import Any

from rest_framework import serializers

from engine.rules import MAX_PLAYERS
from league.accounts.access.viewsets import NightField, RowField, SeasonField


class ScopeSerializer(serializers.Serializer[Any]):
    season = serializers.IntegerField(required=False)
    night = serializers.IntegerField(required=False)
    table_size = serializers.IntegerField(required=False, min_value=2, max_value=MAX_PLAYERS)
    is_online = serializers.BooleanField(
        required=False, allow_null=True, help_text="Only online deals, or only those at a table."
    )

    def validate_season(self, pk: int) -> Any:
        return self._row(SeasonField(), pk)

    def validate_night(self, pk: int) -> Any:
        return self._row(NightField(), pk)

    def _row(self, field: RowField, pk: int) -> Any:
        field.bind("row", self)
        return field.to_internal_value(pk)


class StandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(allow_null=True, help_text="Null until the player qualifies.")
    player = serializers.IntegerField(source="who.pk")
    name = serializers.CharField(source="who")
    deals = serializers.IntegerField()
    losses = serializers.IntegerField()
    expected_losses = serializers.FloatField(source="expected")
    loss_rate = serializers.FloatField()
    score = serializers.FloatField(help_text="Losses ÷ expected losses.")
    note = serializers.CharField(allow_blank=True)
    nights = serializers.IntegerField(
        allow_null=True, help_text="Nights played, in a season with best or least nights."
    )
