from collections.abc import Iterator
from typing import NamedTuple

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language, gettext

from league.common.i18n import ENGLISH
from league.common.names import (
    ANONYMOUS,
    CODE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_NICKNAME_LENGTH,
    Name,
    is_for_this_reader,
)
from league.common.short_names import USUAL_WIDTH, shortened
from league.models.fields import new_code, new_token, token_field, validate_time_zone
from league.models.leagues import League


class PlayerQuerySet(models.QuerySet["Player"]):
    def people(self) -> "PlayerQuerySet":
        """Leave out entries that have been merged into another player."""
        return self.filter(merge__isnull=True)

    def active(self) -> "PlayerQuerySet":
        return self.people().filter(is_retired=False)


class Avatar(NamedTuple):
    """A player who has neither an emoji nor a photo is shown by their initials."""

    emoji: str = ""
    photo: bytes = b""


class Player(models.Model):
    code = models.CharField(max_length=CODE_LENGTH, default=new_code)
    league = models.ForeignKey(League, models.CASCADE, related_name="players")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    nickname = models.CharField(max_length=MAX_NICKNAME_LENGTH, blank=True)
    # `Name.key`. It is stored because SQLite and PostgreSQL fold letter case differently.
    key = models.TextField()
    # The same name in a second script, for those who read that.
    other_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    hue = models.PositiveSmallIntegerField()
    # Either replaces their initials. `photo` is the token in the URL of their current photo.
    emoji = models.CharField(max_length=16, blank=True)
    photo = models.CharField(max_length=32, blank=True)
    is_guest = models.BooleanField(default=False)
    # It stands for any guest who gave no name, and so is never ranked.
    is_nameless = models.BooleanField(default=False)
    is_retired = models.BooleanField(default=False)
    source = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="players")
    # Empty for players who were added before this field existed.
    added_at = models.DateTimeField(null=True, default=timezone.now)
    # An organiser's choice comes before the zone that their phone last gave. Either may be empty.
    time_zone = models.CharField(max_length=64, blank=True, validators=[validate_time_zone])
    phone_time_zone = models.CharField(max_length=64, blank=True, validators=[validate_time_zone])
    token = token_field()
    # A phone has signed in under this name, so any other needs a yes or the personal link.
    is_claimed = models.BooleanField(default=False)
    # The players for whom they may reply, such as their children.
    dependants = models.ManyToManyField("self", symmetrical=False, related_name="carers")

    objects = PlayerQuerySet.as_manager()

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["league", "key"], name="namesakes_differ")]

    def __str__(self) -> str:
        return str(self.shown_name)

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.league.slug, self.pk])

    def personal_link(self) -> str:
        return reverse("me", args=[self.token])

    @property
    def shown_name(self) -> Name:
        if self.other_name and get_language() != ENGLISH and is_for_this_reader(self.other_name):
            return Name(self.other_name, self.nickname)
        if self.is_anonymous:
            return Name(gettext("Anonymous") + self.name[len(ANONYMOUS) - 1 :], self.nickname)
        return Name(self.name, self.nickname)

    @property
    def is_anonymous(self) -> bool:
        return Name(self.name).is_anonymous

    @property
    def initials(self) -> str:
        return self.emoji or self.shown_name.initials

    @property
    def photo_url(self) -> str:
        return self.photo and reverse("photo", args=[self.photo])

    def stored_avatar(self) -> Avatar:
        emoji = Player.objects.values_list("emoji", flat=True).get(pk=self.pk)
        photo = Photo.objects.filter(player=self).values_list("content", flat=True).first()
        return Avatar(emoji, bytes(photo or b""))

    def store_avatar(self, avatar: Avatar) -> None:
        Photo.objects.filter(player=self).delete()
        if avatar.photo:
            Photo.objects.create(player=self, content=avatar.photo)
        self.emoji, self.photo = avatar.emoji, new_token() if avatar.photo else ""
        self.save(update_fields=["emoji", "photo"])

    def store_name(self, name: Name) -> None:
        self.name, self.nickname, self.key = name.name, name.nickname, name.key
        self.save(update_fields=["name", "nickname", "key"])

    def swap_names(self, other: "Player") -> None:
        for each in (self, other):
            each.refresh_from_db(fields=["name", "nickname"])
        ours, theirs = Name(self.name, self.nickname), Name(other.name, other.nickname)
        # Keys are unique, so this one is cleared first. No real name has an empty key.
        Player.objects.filter(pk=self.pk).update(key="")
        other.store_name(ours)
        self.store_name(theirs)

    @property
    def short_label(self) -> str:
        return str(self.short_name())

    def short_name(self, width: int = USUAL_WIDTH) -> Name:
        """It differs from that of everyone else in the league."""
        return shortened(self.shown_name, self._names_that_start_alike(), width)

    def _names_that_start_alike(self) -> Iterator[Name]:
        """A generator, so that a name that needs no shortening costs no query."""
        start = self.shown_name.name.split()[0][:8]
        alike = models.Q(name__istartswith=start) | models.Q(other_name__startswith=start)
        for player in Player.objects.people().filter(alike, league=self.league_id):
            yield player.shown_name

    @property
    def person(self) -> "Player":
        """The player whom this entry has been merged into, or else itself."""
        return self.merge.target.person if hasattr(self, "merge") else self

    def with_old_names(self) -> list["Player"]:
        """This entry, and all that were merged into it."""
        merged = (merge.source for merge in self.absorbed.select_related("source"))
        return [self, *(each for source in merged for each in source.with_old_names())]


class Photo(models.Model):
    """A table of its own, so that loading a player does not load their photo."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    content = models.BinaryField()


class Merge(models.Model):
    """Two entries were one person. `source` stays as an alias, and the rest allows an undo."""

    source = models.OneToOneField(Player, models.CASCADE, related_name="merge")
    target = models.ForeignKey(Player, models.RESTRICT, related_name="absorbed")
    deal_ids = models.JSONField()
    round_ids = models.JSONField()
    night_ids = models.JSONField()
    wish_ids = models.JSONField(default=list)
    set_aside = models.JSONField(default=dict)
    # Set if a player has since been renamed to the source's name. The two have then swapped names,
    # and `return_name` swaps them back.
    name_lent_to = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    def return_name(self) -> None:
        if self.name_lent_to:
            self.source.swap_names(self.name_lent_to)
            self.name_lent_to = None
            self.save(update_fields=["name_lent_to"])
