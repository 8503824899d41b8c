import secrets
from datetime import date
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import F
from django.utils.text import slugify

from engine import Rules
from engine.rules import STANDARD
from league.common.errors import Refusal
from league.common.names import Name, in_words, tidy
from league.models import Account, League, Night, Season, Table
from league.models.fields import new_token

MAX_LEAGUES_AN_ORGANISER = 100
DEMO_SLUG = "demo"
RESERVED_SLUGS = {DEMO_SLUG, "new"}


@transaction.atomic
def create(
    *, name: str, organiser: Account | None, rules: Rules = STANDARD, **details: Any
) -> League:
    if organiser and organiser.leagues.count() >= MAX_LEAGUES_AN_ORGANISER:
        raise Refusal(f"An organiser can have {MAX_LEAGUES_AN_ORGANISER} leagues. Delete one.")
    slug = slugify(name)[:40].strip("-") or "league"
    # Whether a plain slug is free would tell an organiser of others' private leagues.
    sees_all = organiser is None or organiser.is_superuser
    if not sees_all or slug in RESERVED_SLUGS or League.objects.filter(slug=slug).exists():
        slug += f"-{secrets.token_hex(3)}"
    league = League.objects.create(name=name, slug=slug, house_rules=rules.to_dict(), **details)
    if organiser:
        league.organisers.add(organiser)
    return league


@transaction.atomic
def update(*, league: League, rules: Rules, **details: Any) -> None:
    """Planned nights follow a change of rules, unless they have their own."""
    refresh_live_pages(league)
    for night in league.nights.filter(status=Night.Status.PLANNED):
        if night.rules == league.rules:
            Night.objects.filter(pk=night.pk).update(house_rules=rules.to_dict())
    League.objects.filter(pk=league.pk).update(house_rules=rules.to_dict(), **details)


def touch(league_id: int) -> None:
    """Outdate the league's cached standings. In a transaction, this also locks the league."""
    League.objects.filter(pk=league_id).update(version=uuid4())


def refresh_live_pages(league: League) -> None:
    touch(league.pk)
    league.nights.update(version=F("version") + 1)
    Table.objects.filter(night__league=league).update(version=F("version") + 1)


def rewrite_history(league: League) -> None:
    """For a change to many deals at once, which the cache cannot follow from their logs."""
    refresh_live_pages(league)
    League.objects.filter(pk=league.pk).update(history=uuid4())


def replace_viewer_link(*, league: League) -> None:
    league.viewer_token = new_token()
    league.save(update_fields=["viewer_token"])


@transaction.atomic
def save_season(*, season: Season, name: str, starts_on: date, ends_on: date) -> Season:
    if ends_on < starts_on:
        raise Refusal("A season cannot end before it starts.", field="ends_on")
    others = season.league.seasons.exclude(pk=season.pk)
    if any(_same_name(other.name, name) for other in others):
        raise Refusal(f"There is already a season called {name}.", field="name")
    season.name, season.starts_on, season.ends_on = name, starts_on, ends_on
    season.save()
    return season


def find(name: str) -> League | None:
    """By its slug or its name."""
    leagues = list(League.objects.all())
    found = [league for league in leagues if league.slug == name] or [
        league for league in leagues if _same_name(league.name, name)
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


def season_named(league: League, name: str) -> Season:
    seasons = list(league.seasons.all())
    for season in seasons:
        if _same_name(season.name, name):
            return season
    raise Refusal(f"{league} has no season {name}. Its seasons are: {in_words(seasons) or 'none'}.")


def _same_name(first: str, second: str) -> bool:
    return Name(tidy(first)).key == Name(tidy(second)).key
