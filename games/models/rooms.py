from collections import Counter
from collections.abc import Iterable
from uuid import uuid4

from django.db import models
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine import Action
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league.common.i18n import say
from league.common.names import MAX_NAME_LENGTH, MAX_NICKNAME_LENGTH, Name, is_visible, read_name
from league.common.short_names import shortened
from league.models import League, Night, Player, Round, Table
from league.models.fields import PlaysByRules, between, token_field

# The names that the site gives out are stored in English, and shown in the reader's language.
BIRD_NAMES = {
    "Mynah": _("Mynah"),
    "Koel": _("Koel"),
    "Bulbul": _("Bulbul"),
    "Heron": _("Heron"),
    "Hoopoe": _("Hoopoe"),
    "Parrot": _("Parrot"),
    "Crane": _("Crane"),
    "Kite": _("Kite"),
    "Owl": _("Owl"),
    "Finch": _("Finch"),
    "Stork": _("Stork"),
    "Ibis": _("Ibis"),
    "Drongo": _("Drongo"),
    "Lark": _("Lark"),
    "Swift": _("Swift"),
    "Wren": _("Wren"),
}
GUEST, _SOMEONE = "Guest", "Someone"
# In place of the initials of “Guest”, which are a rude word in Hindi and Urdu.
GUEST_PICTURE = "🙂"
_UNNAMED = {GUEST: _("Guest"), _SOMEONE: _("Someone")}


class Room(PlaysByRules):
    """An online table. Until it is locked, whoever has its code may watch and sit down."""

    class Level(models.TextChoices):
        """Records and league files hold these values, so they stay when a level's bot changes."""

        EASY = "random", _("Easy")
        MEDIUM = "steady", _("Medium")
        HARD = "master", _("Hard")

        @property
        def bot(self) -> str:
            return "grandmaster" if self is Room.Level.HARD else self.value

    class Pace(models.TextChoices):
        SLOW = "slow"
        HUMAN = "human"
        FAST = "fast"
        INSTANT = "instant"

    code = models.CharField(max_length=8, unique=True)
    league = models.ForeignKey(League, models.CASCADE, null=True, related_name="+")
    # The night on which its deals count. A casual room's is made for its first result of the day.
    night = models.ForeignKey(Night, models.SET_NULL, null=True, related_name="+")
    # Set if it is one table of one round of that night, which then seats its players and deals.
    round = models.ForeignKey(Round, models.CASCADE, null=True, related_name="+")
    table = models.ForeignKey(Table, models.CASCADE, null=True, related_name="+")
    # Bots of `level` fill the table up to `fewest_seats`. People may join up to `most_seats`.
    fewest_seats = models.PositiveSmallIntegerField(validators=between(MIN_PLAYERS, MAX_PLAYERS))
    most_seats = models.PositiveSmallIntegerField(validators=between(MIN_PLAYERS, MAX_PLAYERS))
    level = models.CharField(max_length=10, choices=Level, default=Level.MEDIUM)
    pace = models.CharField(max_length=10, choices=Pace, default=Pace.HUMAN)
    # The time allowed for a turn, after which a bot stands in.
    turn_seconds = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(10, 600)
    )
    is_lesson = models.BooleanField(default=False)
    # A locked room admits only those with a seat's key, and its league's members.
    is_locked = models.BooleanField(default=False)
    # Nobody can enter a closed room. It is kept until it expires, so that its deals are appraised.
    is_closed = models.BooleanField(default=False)
    # These two are updated by every change except a move.
    revision = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "table"], name="one_room_a_table")]

    def __str__(self) -> str:
        return say("Room {code}", code=self.spoken_code)

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def bot(self) -> str:
        """The built-in bot that plays at its level."""
        return Room.Level(self.level).bot

    @property
    def is_casual(self) -> bool:
        """Whether its own people decide who sits where and when to deal, and no night does."""
        return self.round_id is None

    @property
    def is_match(self) -> bool:
        return hasattr(self, "match")

    @property
    def spoken_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}".upper()

    @property
    def people(self) -> list["Participant"]:
        """The seated participants who are not bots."""
        return [each for each in self.participants.all() if each.seat is not None and not each.bot]


class Participant(models.Model):
    """A person, program or bot that has sat in a room. The row stays, to keep their losses."""

    class Kind(models.TextChoices):
        PERSON = "person"
        # It joined by the API. Unlike a person, it must answer each offer to take a hand.
        PROGRAM = "program"
        BOT = "bot"
        # A bot that gives its seat up to anyone who wants one.
        FILLER = "filler"

    room = models.ForeignKey(Room, models.CASCADE, related_name="participants")
    kind = models.CharField(max_length=10, choices=Kind)
    # Their seat for the next deal. The deal under way has its own `lineup`.
    seat = models.PositiveSmallIntegerField(null=True)
    key = token_field()
    # The link or account that lets them sit as `player`: see `games.rooms.grants`.
    grant = models.TextField(blank=True)
    # A player's name is not copied here, so that making them anonymous leaves no trace.
    typed_name = models.CharField(max_length=MAX_NAME_LENGTH + MAX_NICKNAME_LENGTH + 3, blank=True)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    bot = models.CharField(max_length=20, blank=True)
    hue = models.PositiveSmallIntegerField()
    # A visitor's picture. A player has their own.
    emoji = models.CharField(max_length=16, blank=True)
    # A bot plays the rest of their deal, and they sit the next one out.
    is_absent = models.BooleanField(default=False)
    reaction = models.CharField(max_length=10, blank=True)
    reacted_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    reacted_at = models.FloatField(default=0)

    class Meta:
        db_table = "games_sitter"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["room", "seat"], name="one_sitter_a_seat")]

    def __str__(self) -> str:
        return str(self.name)

    @property
    def is_visitor(self) -> bool:
        """Whether this is a person who only typed a name, and is not one of a league's players."""
        return not (self.bot or self.player_id)

    @property
    def main_name(self) -> Name:
        """The name that is the same in every language, for records and for comparing names."""
        if self.player:
            return Name(self.player.person.name, self.player.person.nickname)
        return read_name(self.typed_name if is_visible(self.typed_name) else _SOMEONE)

    @property
    def name(self) -> Name:
        if self.player:
            return self.player.person.shown_name
        translations = _UNNAMED if self.kind == self.Kind.PERSON else _UNNAMED | BIRD_NAMES
        shown = translations.get(self.typed_name or _SOMEONE)
        return Name(str(shown)) if shown else self.main_name

    def short_name(self, others: Iterable["Participant"]) -> str:
        """It differs from that of everyone else in `others`."""
        return str(shortened(self.name, (each.name for each in others)))

    @property
    def initials(self) -> str:
        if self.player:
            return self.player.person.initials
        return self.emoji or (GUEST_PICTURE if self.typed_name == GUEST else self.name.initials)

    @property
    def photo_url(self) -> str:
        """A player's photo, or a bird's face."""
        if self.player:
            return self.player.person.photo_url
        is_bird = self.kind != self.Kind.PERSON and self.typed_name in BIRD_NAMES
        return static(f"games/birds/{self.typed_name.lower()}.svg") if is_bird else ""


class OnlineDeal(PlaysByRules):
    """A deal in a room. From this row and its moves, any process can work out every hand."""

    class Reason(models.TextChoices):
        """Why it did not count for its league."""

        VISITOR = "visitor"
        BOT = "bot"
        TOO_FEW = "too_few"
        ACCESS_ENDED = "access_ended"
        TWO_SEATS = "two_seats"
        RETIRED = "retired"
        REFUSED = "refused"

    uuid = models.UUIDField(default=uuid4)
    room = models.ForeignKey(Room, models.CASCADE, related_name="deals")
    number = models.PositiveIntegerField()
    # In hex. It is secret until the deal is over.
    seed = models.CharField(max_length=32)
    dealer = models.PositiveSmallIntegerField()
    # The participants' ids, by seat.
    lineup = models.JSONField()
    # Whether its first moves are picks of piles.
    has_picks = models.BooleanField(default=False)
    # For another try at a deal: its record, and how many of that record's moves stand.
    prelude = models.TextField(blank=True)
    prelude_moves = models.PositiveIntegerField(default=0)
    # Someone asked to skip to the end, so the bots no longer pause.
    is_hurried = models.BooleanField(default=False)
    # In seconds since 1970. Pauses and the turn clock run from this or the last move, if later.
    resumed_at = models.FloatField()
    # Once it is over: the seats in the order of getting away, with the loser's last.
    finishers = models.JSONField(null=True)
    # It is over, and is waiting to be recorded in its league.
    is_to_count = models.BooleanField(default=False, db_index=True)
    is_counted = models.BooleanField(default=False)
    why_not_counted = models.TextField(blank=True, choices=Reason)
    # It is over, and the coach has yet to go through its players' choices.
    is_to_appraise = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_deal_a_turn")]

    def __str__(self) -> str:
        return say("Deal {number}", number=self.number)

    @property
    def is_over(self) -> bool:
        return self.finishers is not None

    def stood_in_for(self) -> list[int]:
        """The seats for which a bot made a move."""
        return sorted({each.seat for each in self.moves.filter(by=OnlineMove.By.STAND_IN)})

    def missed_by(self) -> list[int]:
        """The seats for which a bot made most of the moves."""
        moves = self.moves.exclude(by=OnlineMove.By.TABLE).exclude(move=Action.DECLINE)
        made = Counter(moves.values_list("seat", "by"))
        return [
            seat
            for seat in range(len(self.lineup))
            if made[seat, OnlineMove.By.STAND_IN] > made[seat, OnlineMove.By.PARTICIPANT]
        ]


class OnlineMove(models.Model):
    """One move of an online deal. Moves are never changed once they are stored."""

    class By(models.TextChoices):
        PARTICIPANT = "sitter", "Sitter"
        STAND_IN = "stand_in"
        # Made automatically: a declined offer, a program's pile, or the lead of a drawn card.
        TABLE = "table"

    deal = models.ForeignKey(OnlineDeal, models.CASCADE, related_name="moves", db_index=False)
    # How many moves came before it.
    ply = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()
    move = models.CharField(max_length=10)
    by = models.CharField(max_length=10, choices=By)
    # In seconds since 1970.
    at = models.FloatField()

    class Meta:
        ordering = ["ply"]
        constraints = [models.UniqueConstraint(fields=["deal", "ply"], name="one_move_a_ply")]
