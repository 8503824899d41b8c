import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from django.conf import settings as site
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import get_language

from engine import Rules
from league.common.editable_fields import Details, assign
from league.common.errors import Refusal
from league.common.i18n import ENGLISH, say
from league.common.local_times import reader
from league.common.names import in_words, reads_the_same
from league.joining import devices
from league.models import Account, League, Night, Player, Table
from league.models.fields import new_token
from league.nights import selectors
from league.nights.changing import changing, deleting
from league.results import bulk_changes

MAX_LEAGUES_AN_ORGANISER = 100
DEMO_SLUG, DEMO_CLUB_SLUG, DEMO_COUSINS_SLUG = "demo", "the-demo-club", "the-demo-cousins"
RESERVED_SLUGS = {DEMO_SLUG, DEMO_CLUB_SLUG, DEMO_COUSINS_SLUG, "new"}


@dataclass(frozen=True, kw_only=True)
class LeagueSettings(Details):
    name: str
    is_public: bool
    time_zone: str
    rules: Rules
    loser_word: str
    thulla_word: str
    phrases: list[str]
    ranking: str
    deals_to_qualify: int | None
    counts_deals_with_bots: bool
    language: str
    tells_unflattering_stories: bool

    @classmethod
    def usual(cls, name: str = "") -> Self:
        zone = str(reader.zone() or site.TIME_ZONE)
        return cls.of(League(name=name, time_zone=zone, language=get_language() or ENGLISH))


def create(*, settings: LeagueSettings, organiser: Account | None) -> League:
    with adding(league := unsaved(settings), organiser=organiser):
        return league


def check_league_limit(organiser: Account | None) -> None:
    if organiser and organiser.leagues.count() >= MAX_LEAGUES_AN_ORGANISER:
        raise Refusal(
            say("An organiser can have {most} leagues. Delete one.", most=MAX_LEAGUES_AN_ORGANISER)
        )


def unsaved(settings: LeagueSettings) -> League:
    """A validated league that has not been saved."""
    league = League()
    assign(league, vars(settings))
    return league


@contextmanager
def adding(league: League, *, organiser: Account | None = None) -> Iterator[None]:
    """Save a new league, in one transaction with the rows that the block gives it."""
    with transaction.atomic():
        check_league_limit(organiser)
        # Other organisers always get a random suffix. Otherwise its presence would reveal that a
        # private league has the same name.
        may_be_plain = organiser is None or organiser.is_superuser
        league.slug = _new_slug(league.name, may_be_plain=may_be_plain)
        league.save(force_insert=True)
        if organiser:
            league.organisers.add(organiser)
        yield


def delete(*, league: League) -> None:
    with deleting(league):
        bulk_changes.delete(league.deals.all())
        League.objects.filter(pk=league.pk).delete()


def update(*, league: League, settings: LeagueSettings) -> None:
    """New rules also reach the nights still to be played, unless they have their own."""
    edits = settings.edits_to(league)
    with changing(league):
        followers = [
            each.pk for each in selectors.nights_still_to_play(league) if each.rules == league.rules
        ]
        assign(league, edits)
        league.save()
        league.nights.filter(pk__in=followers).update(house_rules=league.house_rules)


def replace_viewer_link(*, league: League) -> None:
    with changing(league):
        league.viewer_token = new_token()
        league.save()


def replace_every_link(*, league: League) -> None:
    """Replace the links of viewers, players, TVs and tables, on past nights too.

    All devices are signed out, since one may have been let in by whoever is being shut out.
    """
    with changing(league):
        devices.sign_out_everyone(league)
        replace_viewer_link(league=league)
        for player in league.players.values_list("pk", flat=True):
            Player.objects.filter(pk=player).update(token=new_token())
        for night in league.nights.values_list("pk", flat=True):
            Night.objects.filter(pk=night).update(tv_token=new_token())
        for table in Table.objects.filter(night__league=league).values_list("pk", flat=True):
            Table.objects.filter(pk=table).update(token=new_token())


def find(name: str) -> League | None:
    """Find a league by its slug or its name."""
    leagues = list(League.objects.all())
    found = [league for league in leagues if league.slug == name] or [
        league for league in leagues if reads_the_same(league.name, name)
    ]
    if len(found) > 1:
        slugs = in_words(league.slug for league in found)
        raise Refusal(f"Several leagues are called {name}. Give one by its slug: {slugs}.")
    return found[0] if found else None


def named(name: str) -> League:
    if league := find(name):
        return league
    known = in_words(League.objects.all()) or "none"
    raise Refusal(f"No league is called {name}. The leagues are: {known}.")


def _new_slug(name: str, *, may_be_plain: bool) -> str:
    slug = slugify(name)[:40].strip("-") or "league"
    if not may_be_plain or slug in RESERVED_SLUGS or League.objects.filter(slug=slug):
        slug += f"-{secrets.token_hex(3)}"
    return slug
