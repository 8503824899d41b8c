"""What a league's file holds, in the order that it is written and loaded.

A column may be added here, if its field has a default. To drop one, or to change what it
means, is a new version of the format, and the older ones must still load.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from games.models import Appraisal, Match, PuzzleAnswer
from getaway.transfer import references
from league import models


class TableSpec(NamedTuple):
    name: str
    model: type[Model]
    # The lookup from one of its rows to their league.
    path: str
    fields: str
    # How to check and rewrite each JSON or binary column.
    rewrites: Mapping[str, references.Rewrite] = MappingProxyType({})
    # Today's name for each column that an earlier release's files call something else.
    renamed: Mapping[str, str] = MappingProxyType({})

    @property
    def columns(self) -> list[str]:
        return self.fields.split()

    def rows_of(self, league: models.League) -> QuerySet[Any]:
        """The league's rows, without drafts of imports."""
        rows = self.model._default_manager.filter(**{self.path: league.pk}).order_by("pk")
        return rows.filter(draft=None) if self.model is models.Import else rows


LEAGUE = [
    *("name", "is_public", "time_zone", "house_rules", "loser_word", "thulla_word"),
    *("ranking", "deals_to_qualify", "counts_deals_with_bots"),
    *("language", "tells_unflattering_stories", "phrases"),
]

TABLES = [
    TableSpec(
        "seasons",
        models.Season,
        "league",
        "id name starts_on ends_on best_nights least_nights finals_places",
    ),
    TableSpec(
        "imports",
        models.Import,
        "league",
        "id file_name account_name at answers deal_ids",
        {"answers": references.answers, "deal_ids": references.deferred_ids},
    ),
    TableSpec(
        "players",
        models.Player,
        "league",
        "id code name nickname other_name hue emoji "
        "is_guest is_nameless is_retired source added_at time_zone phone_time_zone",
    ),
    TableSpec(
        "dependants",
        models.Player.dependants.through,
        "from_player__league",
        "from_player to_player",
    ),
    TableSpec(
        "photos", models.Photo, "player__league", "player content", {"content": references.photo}
    ),
    TableSpec("spellings", models.Spelling, "source__league", "source digest player"),
    TableSpec(
        "nights",
        models.Night,
        "league",
        "id code date starts_at title place status closed_at repeats finals_of house_rules format "
        "ending round_count loss_limit deals_a_stage deals_in_final most_tables most_chairs "
        "round_minutes source is_for_a_room shows_codes is_backdated moved_from time_zone "
        "venue turn_seconds play_state",
        {"house_rules": references.rules},
        renamed={"is_online": "is_for_a_room"},
    ),
    TableSpec("regulars", models.Night.regulars.through, "night__league", "night player"),
    TableSpec(
        "attendances",
        models.Attendance,
        "night__league",
        "night player has_left out_after is_overruled is_remote",
    ),
    TableSpec("replies", models.Reply, "night__league", "night player is_coming given_at"),
    TableSpec("wishes", models.Wish, "night__league", "id night kind player other table seat"),
    TableSpec("tables", models.Table, "night__league", "id night number"),
    TableSpec(
        "rounds",
        models.Round,
        "night__league",
        "id night number deals_a_table is_final play_off_deals is_abandoned made_by planned_at "
        "started_at online_tables",
        {"online_tables": references.table_numbers},
    ),
    TableSpec(
        "seats",
        models.Seat,
        "round__night__league",
        "id round player table position arrived_after arrived_at",
    ),
    TableSpec(
        "former_seats",
        models.FormerSeat,
        "table__night__league",
        "table round_number player sat_after left_at",
    ),
    TableSpec(
        "deals",
        models.Deal,
        "league",
        "id uuid night round table number date house_rules size loser dealer is_void recorded_at "
        "source imported_as imported_date came_with_id is_online stood_in_for played_at "
        "missed_by",
        {
            "house_rules": references.rules,
            "imported_as": references.players,
            "stood_in_for": references.players,
            "missed_by": references.players,
        },
    ),
    TableSpec("hands", models.Hand, "deal__league", "deal player seat place"),
    TableSpec(
        "records",
        models.DealRecord,
        "deal__league",
        "deal text player_ids unchosen",
        {"player_ids": references.players_by_seat, "unchosen": references.move_numbers},
    ),
    TableSpec(
        "changes",
        models.Change,
        "deal__league",
        "deal action account_name source at before after",
        {"before": references.snapshot, "after": references.snapshot},
    ),
    TableSpec(
        "reports",
        models.Report,
        "table__night__league",
        "phone table round last_seen player_ids loser status deal received_at reconsidered_at "
        "tapped_at sequence",
        {"player_ids": references.players},
    ),
    TableSpec(
        "offline_nights",
        models.OfflineNight,
        "league",
        "uuid phone sender started_at is_time_doubtful score status night received_at",
        {"score": references.score},
    ),
    TableSpec(
        "merges",
        models.Merge,
        "source__league",
        "source target deal_ids round_ids night_ids wish_ids set_aside name_lent_to made_at",
        {
            "deal_ids": references.surviving_ids(models.Deal),
            "round_ids": references.surviving_ids(models.Round),
            "night_ids": references.surviving_ids(models.Night),
            "wish_ids": references.surviving_ids(models.Wish),
            "set_aside": references.set_aside,
        },
    ),
    TableSpec("appraisals", Appraisal, "player__league", "player deal date choices slips blunders"),
    TableSpec("matches", Match, "player__league", "player level is_won opened_at"),
    TableSpec("puzzle_answers", PuzzleAnswer, "player__league", "player day cards is_solved"),
]
TABLES_BY_NAME = {table.name: table for table in TABLES}
