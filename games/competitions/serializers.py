from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from engine.bots import BUILT_IN
from games.competitions import entries, estimates, permissions, rounds, standings
from games.models import Competition, Entrant, Replay, Tournament
from league.common.api import fields
from league.common.responses import absolute

_SETTINGS = [
    *("name", "table_size", "closes_at", "rules", "deals"),
    *("uploads_a_day", "practice_minutes", "marks"),
]


class CompetitionSettingsSerializer(fields.DetailsSerializer):
    rules = fields.RulesSerializer(required=False)
    marks = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=len(BUILT_IN),
        help_text="The built-in bots that play in practice.",
    )

    class Meta:
        model = Competition
        fields = _SETTINGS
        extra_kwargs = {
            "deals": {"required": False, "help_text": "For each entry, in a round of the final."},
            "uploads_a_day": {"required": False},
            "practice_minutes": {"required": False},
        }


class CompetitionSerializer(serializers.ModelSerializer[Competition]):
    rules = fields.RulesSerializer()
    marks = serializers.ListField(child=serializers.CharField())
    status = serializers.ChoiceField(Competition.Status.choices)
    seed_hash = serializers.CharField(help_text="The seed's SHA-256, in hexadecimal.")
    seed = serializers.CharField(source="public_seed", allow_null=True, help_text="Once finished.")
    join_link = serializers.SerializerMethodField(help_text="For its organiser.")

    class Meta:
        model = Competition
        fields = [
            *("id", *_SETTINGS, "status", "seed_hash", "seed"),
            *("join_link", "is_joining_open", "created_at", "finished_at"),
        ]

    def get_join_link(self, competition: Competition) -> str | None:
        request = self.context["request"]
        may_run = permissions.may_run(request.user, competition)
        return absolute(request, competition.joining_link()) if may_run else None


class CompetitionMarkSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    deals = serializers.IntegerField()
    losses = serializers.IntegerField()
    interval = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="95%, of its loss rate."
    )


class CompetitionStandingSerializer(CompetitionMarkSerializer):
    name = None  # type: ignore[assignment]
    rank = serializers.IntegerField(allow_null=True)
    entrant = serializers.CharField(source="name")
    version = serializers.IntegerField(source="bot.version", allow_null=True)
    tournament = serializers.IntegerField(
        source="round.pk", allow_null=True, help_text="The round that these figures come from."
    )
    forfeits = serializers.IntegerField()
    movement = serializers.IntegerField(allow_null=True, help_text="Places gained in practice.")
    too_close_to = serializers.ListField(child=serializers.CharField(), help_text="Of those below.")
    note = serializers.CharField(allow_blank=True, help_text="Why unranked.")


class CompetitionRoundSerializer(serializers.ModelSerializer[Tournament]):
    class Meta:
        model = Tournament
        fields = ["id", "purpose", "status", "deals"]


class CompetitionDetailSerializer(CompetitionSerializer):
    standings = serializers.SerializerMethodField(help_text="Of practice, until it has finished.")
    mark_results = serializers.SerializerMethodField(help_text="In the same practice round.")
    final_rounds = serializers.SerializerMethodField(help_text="Each is a tournament.")
    estimated_seconds = serializers.SerializerMethodField(help_text="For the whole final.")

    class Meta(CompetitionSerializer.Meta):
        fields = [
            *CompetitionSerializer.Meta.fields,
            *("standings", "mark_results", "final_rounds", "estimated_seconds"),
        ]

    def to_representation(self, competition: Competition) -> dict[str, Any]:
        self._rows = standings.of(competition)
        return super().to_representation(competition)

    @extend_schema_field(CompetitionStandingSerializer(many=True))
    def get_standings(self, competition: Competition) -> Any:
        return [CompetitionStandingSerializer(row).data for row in self._rows if row.entrant]

    @extend_schema_field(CompetitionMarkSerializer(many=True))
    def get_mark_results(self, competition: Competition) -> Any:
        return [CompetitionMarkSerializer(row).data for row in self._rows if not row.entrant]

    @extend_schema_field(CompetitionRoundSerializer(many=True))
    def get_final_rounds(self, competition: Competition) -> Any:
        played = rounds.of(competition, rounds.FINAL, rounds.DECIDER).light()
        return CompetitionRoundSerializer(played, many=True).data

    def get_estimated_seconds(self, competition: Competition) -> int:
        return round(estimates.of(competition).seconds)


class PracticePointSerializer(serializers.Serializer[Any]):
    tournament = serializers.IntegerField(source="round")
    at = serializers.DateTimeField()
    version = serializers.IntegerField()
    rank = serializers.IntegerField(allow_null=True, help_text="Null for a mark.")
    deals = serializers.IntegerField()
    losses = serializers.IntegerField()


class PracticeLineSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="Of an entrant or a mark.")
    points = PracticePointSerializer(many=True)


class PracticeHistorySerializer(serializers.Serializer[Any]):
    lines = PracticeLineSerializer(many=True)


class CompetitionLinkSerializer(fields.StrictFields):
    replace = serializers.BooleanField(default=False, help_text="The old link stops working.")
    is_open = serializers.BooleanField(default=True)


class EntrantNameSerializer(fields.DetailsSerializer):
    class Meta:
        model = Entrant
        fields = ["name"]


class EntrantSerializer(serializers.ModelSerializer[Entrant]):
    username = serializers.CharField(source="account.username")

    class Meta:
        model = Entrant
        fields = ["id", "name", "username", "joined_at"]


class EntrantTokenSerializer(EntrantSerializer):
    token = serializers.SerializerMethodField(help_text="Shown only this once.")

    class Meta(EntrantSerializer.Meta):
        fields = [*EntrantSerializer.Meta.fields, "token"]

    def get_token(self, entrant: Entrant) -> str:
        return str(self.context["token"])


class EntrantPasswordSerializer(serializers.Serializer[Any]):
    username = serializers.CharField()
    password = serializers.CharField(help_text="Shown only this once.")


class EntrySourceSerializer(fields.StrictFields):
    source: Any = serializers.CharField(trim_whitespace=False, help_text="One Python file.")


class EntrySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="bot.pk")
    entrant = serializers.CharField(source="bot.entrant.name")
    version = serializers.IntegerField(source="bot.version")
    created_at = serializers.DateTimeField(source="bot.created_at")
    trial = serializers.ChoiceField(entries.TrialState.choices, source="state")
    is_entry = serializers.BooleanField(help_text="The latest version that has passed its trial.")


class LostDealSerializer(serializers.ModelSerializer[Replay]):
    class Meta:
        model = Replay
        fields = ["tournament", "number", "fault", "error_output"]


class EntryDetailSerializer(EntrySerializer):
    lost_deals = serializers.SerializerMethodField(help_text="Those that are kept as replays.")
    source: Any = serializers.CharField(source="bot.source", trim_whitespace=False)

    @extend_schema_field(LostDealSerializer(many=True))
    def get_lost_deals(self, version: entries.Version) -> Any:
        lost = entries.lost_deals(version.bot, reader=self.context["request"].user)
        return LostDealSerializer(lost, many=True).data
