from datetime import UTC, datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league import seating
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import CODE_LENGTH
from league.models.fields import (
    PlaysByRules,
    between,
    new_code,
    token_field,
    validate_time_zone,
    validate_web_address,
    validate_year,
)
from league.models.leagues import League, Season
from league.models.players import Player, PlayerQuerySet

if TYPE_CHECKING:
    from league.models.rounds import Round

MAX_COUNT = 99
MAX_MINUTES = 240


class NightQuerySet(models.QuerySet["Night"]):
    def not_closed(self) -> "NightQuerySet":
        return self.exclude(status=Night.Status.CLOSED)

    def repeating(self) -> "NightQuerySet":
        """The latest night of each series."""
        return self.filter(repeats__in=set(Night.Repeats) - {Night.Repeats.NEVER})


class Night(PlaysByRules):
    CLOSED_MESSAGE = _("This night is closed. Reopen it to go on playing.")

    class Status(models.TextChoices):
        PLANNED = "planned", pgettext_lazy("a night’s status", "Planned")
        OPEN = "open", pgettext_lazy("a night’s status", "Open")
        CLOSED = "closed", pgettext_lazy("a night’s status", "Closed")

    class Format(models.TextChoices):
        MIXER = "mixer", _("Mixer: everyone meets as many others as they can")
        SWISS = "swiss", _("By standings: players with similar results sit together")
        KNOCKOUT = (
            "knockout",
            _("Knockout: players with too many losses drop out, and the last few play a final"),
        )

    class Ending(models.TextChoices):
        HOST = "host", _("When an organiser ends it")
        ROUNDS = "rounds", _("After the last round")
        LOSSES = "losses", _("When someone reaches the loss limit")

    class Venue(models.TextChoices):
        IN_PERSON = "in_person", _("In person, with real cards")
        ONLINE = "online", _("Online: this site deals the cards")
        MIXED = "mixed", _("Both: some people come in person, and others play online")

    class PlayState(models.TextChoices):
        """Whether a night with online tables goes on by itself."""

        RUNNING = "running"
        PAUSED = "paused"
        # It paused by itself, because every player was away. Any of them can end this pause.
        DESERTED = "deserted"
        # No more deals begin, and it closes when those under way are over.
        ENDING = "ending"

    class Repeats(models.TextChoices):
        NEVER = "never", _("Just this once")
        WEEKLY = "weekly", _("Every week")
        MONTHLY = "monthly", _("Every month, such as the second Friday")
        MONTH_END = "month_end", _("At the end of every month, such as the last Friday")

    code = models.CharField(max_length=CODE_LENGTH, default=new_code)
    league = models.ForeignKey(League, models.CASCADE, related_name="nights")
    date = models.DateField(validators=[validate_year])
    # The date had already passed when the host chose it, so starting the night does not change it.
    is_backdated = models.BooleanField(default=False)
    # The planned date, if the night was started on another day. Repeats are counted from it.
    moved_from = models.DateField(null=True, validators=[validate_year])
    starts_at = models.TimeField(null=True, blank=True)
    # The zone of `date` and `starts_at`, if it is not the league's.
    time_zone = models.CharField(max_length=64, blank=True, validators=[validate_time_zone])
    title = models.CharField(max_length=80, blank=True)
    place = models.CharField(max_length=120, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)
    # When a host last closed it. Automatic backups use this to know that one is due.
    closed_at = models.DateTimeField(null=True, db_index=True)
    # Only the latest night of a series has this. It passes to the next when that is planned.
    repeats = models.CharField(max_length=10, choices=Repeats, default=Repeats.NEVER, db_index=True)
    # Whom the series expects, if the host has chosen. It passes on too. See `nights.regulars`.
    regulars = models.ManyToManyField(Player, related_name="+")
    finals_of = models.OneToOneField(Season, models.SET_NULL, null=True, related_name="+")

    format = models.CharField(max_length=10, choices=Format, default=Format.MIXER)
    ending = models.CharField(max_length=10, choices=Ending, default=Ending.HOST)
    round_count = models.PositiveSmallIntegerField(
        default=4, validators=between(1, seating.MAX_ROUNDS)
    )
    # Ends the night or, in a knockout, puts a player out.
    loss_limit = models.PositiveSmallIntegerField(default=3, validators=between(1, MAX_COUNT))
    deals_a_stage = models.PositiveSmallIntegerField(default=3, validators=between(1, MAX_COUNT))
    deals_in_final = models.PositiveSmallIntegerField(default=5, validators=between(1, MAX_COUNT))
    most_tables = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(1, seating.MAX_TABLES)
    )
    most_chairs = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(MIN_PLAYERS, MAX_PLAYERS)
    )
    round_minutes = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(1, MAX_MINUTES)
    )
    venue = models.CharField(max_length=10, choices=Venue, default=Venue.IN_PERSON)
    # Only the league's members are shown it.
    call_link = models.URLField(max_length=500, blank=True, validators=[validate_web_address])
    # At online tables: the time allowed for a turn, after which a bot stands in.
    turn_seconds = models.PositiveSmallIntegerField(
        null=True, blank=True, default=45, validators=between(10, 600)
    )
    play_state = models.CharField(max_length=10, choices=PlayState, default=PlayState.RUNNING)
    # When its last pause ended. No turn clock runs from before this.
    resumed_at = models.DateTimeField(null=True)
    # A digest of each printed score sheet, by "round/table". See `nights.paper.printing`.
    printed = models.JSONField(default=dict)
    # Digests of the inputs of the planned rounds. See `nights.rounds.planning`.
    planned_for = models.JSONField(default=list)

    source = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="nights")
    # It holds a casual room's deals. Nobody hosts it, so it is closed from the start.
    is_for_a_room = models.BooleanField(default=False)

    tv_token = token_field()
    shows_codes = models.BooleanField(default=False)

    objects = NightQuerySet.as_manager()

    class Meta:
        ordering = ["-date", "-pk"]

    def __str__(self) -> str:
        return self.title or format_date(self.date, "l j F Y")

    def get_absolute_url(self) -> str:
        return reverse("night", args=[self.league.slug, self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone) if self.time_zone else self.league.zone

    @property
    def start(self) -> datetime | None:
        if self.starts_at is None:
            return None
        return datetime.combine(self.date, self.starts_at, self.zone).astimezone(UTC)

    @property
    def is_closed(self) -> bool:
        return self.status == self.Status.CLOSED

    @property
    def is_planned(self) -> bool:
        return self.status == self.Status.PLANNED

    @property
    def is_repeating(self) -> bool:
        return self.repeats != self.Repeats.NEVER

    @property
    def is_knockout(self) -> bool:
        return self.format == self.Format.KNOCKOUT

    @property
    def is_online(self) -> bool:
        """Whether every table plays online."""
        return self.venue == self.Venue.ONLINE

    @property
    def is_mixed(self) -> bool:
        return self.venue == self.Venue.MIXED

    @property
    def has_online_play(self) -> bool:
        return self.venue != self.Venue.IN_PERSON

    @property
    def is_paused(self) -> bool:
        return self.play_state in (self.PlayState.PAUSED, self.PlayState.DESERTED)

    @property
    def is_ending(self) -> bool:
        return self.play_state == self.PlayState.ENDING

    @property
    def fewest_players(self) -> int:
        """Online, two can play with a bot. A knockout has no bots, as every deal must count."""
        return MIN_PLAYERS - 1 if self.has_online_play and not self.is_knockout else MIN_PLAYERS

    @property
    def is_past(self) -> bool:
        """Closed, and dated before tonight."""
        return self.is_closed and self.date < self.league.tonight()

    @property
    def is_mixer(self) -> bool:
        return self.format == self.Format.MIXER

    @property
    def chairs(self) -> int | None:
        """The most players at one table. A knockout has no limit, because nobody may sit out."""
        return None if self.is_knockout else self.most_chairs

    def deals_a_table(self, *, is_final: bool) -> int | None:
        """None if a round lasts until the host starts the next."""
        if not (self.is_knockout or self.has_online_play):
            return None
        return self.deals_in_final if is_final else self.deals_a_stage

    def require_not_closed(self) -> None:
        if self.is_closed:
            raise Refusal(str(self.CLOSED_MESSAGE))

    @staticmethod
    def require_space_for(players: int, *, field: str | None = None) -> None:
        if players > seating.MAX_PLAYERS:
            message = say("A night has at most {most} players.", most=seating.MAX_PLAYERS)
            raise Refusal(message, field=field)

    def open_if_planned(self) -> None:
        if self.is_planned:
            self.status = self.Status.OPEN
            self.save(update_fields=["status"])

    def has_results(self) -> bool:
        """Whether it has any deal or tap, even a void or waiting one."""
        return self.deals.exists() or self.tables.filter(reports__isnull=False).exists()

    def season(self) -> Season | None:
        return self.finals_of or self.league.season_on(self.date)

    def chosen_regulars(self) -> list[Player]:
        """The people in `regulars`, without any who have since retired or become guests."""
        entries = self.regulars.select_related("merge") if self.is_repeating else ()
        people = dict.fromkeys(entry.person for entry in entries)
        return [each for each in people if not (each.is_retired or each.is_guest)]

    def present(self) -> PlayerQuerySet:
        return Player.objects.filter(attendances__night=self, attendances__has_left=False)

    def still_in(self) -> PlayerQuerySet:
        """Present, and not knocked out."""
        playing = self.attendances.filter(has_left=False, out_after=None)
        return Player.objects.filter(pk__in=playing.values("player"))

    def remote_players(self) -> PlayerQuerySet:
        """Those present who can only play online."""
        if self.is_mixed:
            remote = self.attendances.filter(has_left=False, is_remote=True)
            return Player.objects.filter(pk__in=remote.values("player"))
        return self.present() if self.is_online else Player.objects.none()

    def started_rounds(self) -> "models.QuerySet[Round]":
        return self.rounds.filter(started_at__isnull=False)

    def current_round(self) -> "Round | None":
        return self.started_rounds().last()

    def planned_rounds(self) -> "models.QuerySet[Round]":
        return self.rounds.filter(started_at__isnull=True)

    def planner_wishes(self) -> list[seating.Wish]:
        return [wish.for_planner() for wish in self.wishes.all()]


class Attendance(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="attendances")
    player = models.ForeignKey(Player, models.CASCADE, related_name="attendances")
    has_left = models.BooleanField(default=False)
    # For a player who is knocked out: the last stage that they played. `is_overruled` means that
    # the host chose to keep them in or out against the results.
    out_after = models.PositiveSmallIntegerField(null=True)
    is_overruled = models.BooleanField(default=False)
    # On a mixed night: they play online.
    is_remote = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["player__key"]
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="attends_once")]


class Reply(models.Model):
    """Whether a player says that they are coming. A merge does not move it to the kept player."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="replies")
    player = models.ForeignKey(Player, models.CASCADE, related_name="replies")
    is_coming = models.BooleanField()
    given_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["given_at"]
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="replies_once")]
