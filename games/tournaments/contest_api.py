"""What tournaments and schedules share."""

from datetime import datetime
from typing import Any

from django.conf import settings
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.models import Contest
from games.tournaments import plans, services
from games.tournaments.plans import Plan
from league.common.api import fields
from league.common.api.resource import Resource

CONTEST_FIELDS = [
    *("id", "name", "format", "bots", "table_size", "deals", "rules"),
    *("margin", "error_rate", "time_zone", "created_at"),
]


class _StartField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        return value


class PlanSerializer(fields.StrictFields):
    # `Plan` owns the limits. They are named here for the schema, and for their errors' codes.
    bots = serializers.ListField(
        child=serializers.CharField(),
        max_length=plans.MAX_BOTS,
        help_text="`NAME` or `NAME@VERSION`. In a gauntlet, the first is the challenger.",
    )
    table_size = serializers.IntegerField(min_value=MIN_PLAYERS, max_value=MAX_PLAYERS)
    deals = serializers.IntegerField(min_value=1, max_value=plans.MAX_DEALS)
    name = fields.LineField(max_length=80, required=False, allow_blank=True)
    format = serializers.ChoiceField(Contest.Format.choices, required=False)
    rules = fields.RulesSerializer(required=False)
    margin = serializers.FloatField(
        required=False, allow_null=True, help_text="Points from par. Makes a gauntlet stop early."
    )
    error_rate = serializers.FloatField(required=False, help_text="In percent.")
    seed = serializers.RegexField(
        rf"^-?[0-9]{{1,{plans.MAX_SEED_DIGITS}}}$", required=False, help_text="A whole number."
    )
    starts_at = _StartField(
        required=False, help_text="Now, if left out. With no offset, it is in `time_zone`."
    )
    time_zone = fields.TimeZoneField()

    def validate_seed(self, seed: str) -> int:
        return int(seed)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        at, given["bots"] = given.pop("starts_at", None), plans.bots_named(given["bots"])
        return {"plan": Plan(**{"time_zone": settings.TIME_ZONE, **given}), "at": at}


class ContestResource(Resource):
    def contest_to_run(self) -> Any:
        if not services.may_run(self.organiser, contest := self.get_object()):
            raise PermissionDenied
        return contest
