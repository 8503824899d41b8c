"""A tournament's progress and results as JSON, for the API and the command."""

from typing import Any

from rest_framework import serializers


class ProgressSerializer(serializers.Serializer[Any]):
    played = serializers.IntegerField()
    deals_a_second = serializers.FloatField(allow_null=True)
    seconds_left = serializers.FloatField(allow_null=True)
    obstacle = serializers.CharField(allow_blank=True, help_text="Why no worker can play it.")


class CountSerializer(serializers.Serializer[Any]):
    deals = serializers.IntegerField()
    losses = serializers.IntegerField()


class BotStandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(source="standing.rank", allow_null=True)
    name = serializers.CharField(source="entry.bot.name")
    version = serializers.IntegerField(source="entry.bot.version")
    deals = serializers.IntegerField(source="standing.deals")
    losses = serializers.IntegerField(source="standing.losses")
    forfeits = serializers.IntegerField()
    interval = serializers.ListField(child=serializers.FloatField(), help_text="95%, of its rate.")
    withdrawn = serializers.BooleanField(source="entry.is_withdrawn")


class BotResultSerializer(BotStandingSerializer):
    too_close_to = serializers.ListField(child=serializers.CharField(), help_text="Of those below.")
    seconds_a_move = serializers.FloatField(source="entry.seconds_a_move", allow_null=True)
    by_place = CountSerializer(many=True, help_text="From the player after the dealer.")
    by_next_player = CountSerializer(many=True, help_text="In the order of the standings.")


class ResultsSerializer(serializers.Serializer[Any]):
    standings = BotResultSerializer(source="rows", many=True)
    cards_a_deal = serializers.FloatField(source="analysis.cards_a_deal")
    thullas_a_deal = serializers.FloatField(source="analysis.thullas_a_deal")
    stalls = serializers.IntegerField(source="analysis.stalls")
