from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet

from league.accounts.access.viewsets import InLeague, players_field
from league.common.api import fields
from league.models import Night
from league.nights import services as nights
from league.nights.knockout import services as knockout
from league.nights.knockout import stages
from league.nights.online import services as online
from league.nights.services import SetUp
from league.seating import MAX_PLAYERS
from league.standings.who_won import Undecided, decide


class VenueSerializer(fields.DetailsSerializer):
    is_online = serializers.BooleanField(
        required=False, help_text="Every table is a room. It is short for `venue: online`."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # What was read may be sent back with only one of the two changed.
        was = self.instance.venue if self.instance else None
        is_online, venue = attrs.pop("is_online", None), attrs.get("venue", was)
        if is_online is None or is_online == (venue == Night.Venue.ONLINE):
            return attrs
        if venue == was:
            return attrs | {"venue": Night.Venue.ONLINE if is_online else Night.Venue.IN_PERSON}
        if was and is_online == (was == Night.Venue.ONLINE):
            return attrs
        raise serializers.ValidationError({"is_online": "This contradicts `venue`."})


class NightSerializer(VenueSerializer):
    starts_at = fields.ClockField(format="%H:%M", required=False, allow_null=True)
    rules = fields.RulesSerializer(required=False, help_text="The league's, if left out.")
    carry_over = serializers.BooleanField(
        write_only=True,
        required=False,
        help_text="A new night starts from the last one's set-up, regulars and wishes. "
        "Send false for an empty one with the standard set-up.",
    )

    regulars = players_field(
        most=MAX_PLAYERS,
        required=False,
        source="chosen_regulars",
        help_text="Whom a repeating night expects each time. If empty, whoever came last time.",
    )

    class Meta:
        model = Night
        read_only_fields = ["status", "finals_of", "play_state"]
        fields = [
            *("id", *read_only_fields, *SetUp.__annotations__),
            *("is_online", "regulars", "carry_over"),
        ]
        extra_kwargs = {
            "date": {"required": False, "help_text": "Tonight, if left out."},
            "time_zone": {"help_text": "Of `date` and `starts_at`. If empty, the league's."},
            "most_chairs": {"help_text": "Not used in a knockout, where nobody sits out."},
            "round_minutes": {"help_text": "For a clock on every screen. It stops nothing."},
            "deals_a_stage": {"help_text": "With online play, also the deals in each round."},
            "call_link": {"help_text": "For a video call. Only organisers can read it here."},
            "turn_seconds": {"help_text": "Online, a bot then stands in. With null, all wait."},
            "repeats": {
                "help_text": "The next is planned when this is closed, deleted or past, "
                "and takes this setting over."
            },
        }

    def to_representation(self, night: Night) -> dict[str, Any]:
        shown = super().to_representation(night)
        is_hidden = night.call_link and not self.context["view"].is_host
        return shown | {"call_link": ""} if is_hidden else shown

    def validate_carry_over(self, value: bool) -> bool:
        if self.instance:
            raise serializers.ValidationError("Only a new night can be given this.")
        return value


class NightFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Night.Status.choices)
    since = filters.DateFilter("date", "gte")
    until = filters.DateFilter("date", "lte")


class DoubtSerializer(serializers.Serializer[Any]):
    should_be_out = serializers.ListField(child=serializers.IntegerField())
    should_be_in = serializers.ListField(child=serializers.IntegerField())


class OutcomeSerializer(serializers.Serializer[Any]):
    champions = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Empty if undecided, or if all are level.",
    )
    losers = serializers.ListField(child=serializers.IntegerField())
    undecided = serializers.ChoiceField(
        Undecided.values, allow_null=True, help_text="Why there are no champions yet."
    )


class ControlSerializer(fields.StrictFields):
    do = serializers.ChoiceField(list(online.CONTROLS))


class RulingSerializer(fields.StrictFields):
    follow_results = serializers.BooleanField()


@extend_schema(tags=["nights"])
class Nights(InLeague, ModelViewSet[Night]):
    """Newest first. One with results cannot be deleted."""

    queryset = Night.objects.none()
    serializer_class = NightSerializer
    filterset_class = NightFilter
    for_hosts = ("who_is_out",)

    def get_queryset(self) -> QuerySet[Night]:
        return self.league.nights.all()

    def perform_create(self, serializer: Any) -> None:
        given = dict(serializer.validated_data)
        carry_over = given.pop("carry_over", True)
        chosen = given.pop("chosen_regulars", ())
        like = nights.last_night(self.league) if carry_over else None
        set_up = SetUp.for_tonight(self.league, like=like).with_edits(**given)
        serializer.instance = nights.create(
            league=self.league, set_up=set_up, carry_over=carry_over, series_regulars=chosen
        )

    def perform_update(self, serializer: Any) -> None:
        given = dict(serializer.validated_data)
        chosen = given.pop("chosen_regulars", None)
        if chosen == serializer.instance.chosen_regulars():
            chosen = None  # What was read may be sent back, even while ending the series.
        set_up = SetUp.of(serializer.instance).with_edits(**given)
        nights.update(night=serializer.instance, set_up=set_up, series_regulars=chosen)

    def perform_destroy(self, instance: Night) -> None:
        nights.delete(night=instance)

    @extend_schema(request=fields.ConfirmationSerializer)
    @action(["post"], detail=True)
    def close(self, request: Request, **path: str) -> Response:
        """End the night. Its tables' links stop recording, and online deals under way stop.

        It needs confirming while `reports/` or `who-is-out/` wait, or a knockout is unfinished.
        """
        nights.close(night=self.get_object(), **self.valid(fields.ConfirmationSerializer))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def reopen(self, request: Request, **path: str) -> Response:
        """Go on with a night that was closed."""
        nights.reopen(night=self.get_object())
        return self.retrieve(request)

    @extend_schema(request=ControlSerializer)
    @action(["post"], detail=True)
    def control(self, request: Request, **path: str) -> Response:
        """Pause, extend or end a night with online play. `end` lets deals under way finish."""
        online.CONTROLS[self.valid(ControlSerializer)["do"]](night=self.get_object())
        return self.retrieve(request)

    @extend_schema(responses=OutcomeSerializer)
    @action(detail=True)
    def outcome(self, request: Request, **path: str) -> Response:
        """Who won the night and who came last, as its page names them."""
        decision = decide(self.get_object())
        losers = decision.losers.players if decision.losers else []
        return Response(
            {
                "champions": [player.pk for player in decision.champions],
                "losers": [player.pk for player in losers],
                "undecided": decision.undecided,
            }
        )

    @extend_schema(responses=DoubtSerializer)
    @action(detail=True, url_path="who-is-out", url_name="who-is-out")
    def who_is_out(self, request: Request, **path: str) -> Response:
        """In a knockout, where corrected results disagree with who was put out."""
        should_be_out, should_be_in = stages.elimination_conflict(self.get_object()) or ([], [])
        return Response(
            {
                "should_be_out": [player.pk for player in should_be_out],
                "should_be_in": [player.pk for player in should_be_in],
            }
        )

    @extend_schema(request=RulingSerializer, responses=NightSerializer)
    @who_is_out.mapping.post
    def settle(self, request: Request, **path: str) -> Response:
        """Follow the results, or leave it as it is. The next stage waits for this.

        Following them during the final starts it again, as the next round.
        """
        knockout.resolve_conflict(night=self.get_object(), **self.valid(RulingSerializer))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="play-off", url_name="play-off")
    def play_off(self, request: Request, **path: str) -> Response:
        """Add one deal to a final that has ended with a tie for first."""
        knockout.play_off(night=self.get_object())
        return self.retrieve(request)
