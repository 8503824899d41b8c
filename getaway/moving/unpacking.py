"""Loading a league's file as a new league. It is built out of sight, and appears in one step.

Any organiser may send one, so every value is checked, and every id must be of the file's own rows.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from graphlib import TopologicalSorter
from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import DatabaseError, DataError, IntegrityError, transaction
from django.db.models import Count, Exists, F, Field, Model, OuterRef

from getaway.moving import files, references
from getaway.moving.parts import LEAGUE, PARTS, Part
from league.annexes import clearing
from league.annexes import services as annexes
from league.common import long_work
from league.common.names import make_name
from league.leagues import services as leagues
from league.models import Account, Annex, Change, Deal, Hand, League, Merge, Photo, Player, Report
from league.models.fields import new_token
from league.nights import planning
from league.nights.changing import changing
from league.players.services import check_room
from league.results import bulk

_WRONG_VALUES = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def load(*, content: bytes, organiser: Account | None, name: str = "") -> League:
    """With no `name`, it keeps its own."""
    leagues.check_room(organiser)
    check_room(files.count_rows(content)["players"])
    settings, pieces = files.read(content)
    with _checking("settings"), transaction.atomic():
        league = League(**{key: settings[key] for key in LEAGUE if key in settings})
        league.name, league.slug, league.is_hidden = (
            name or league.name,
            annexes.hidden_slug(),
            True,
        )
        league.clean_fields(exclude=["slug", "house_rules"])
        references.rules(league.house_rules, {})
        league.save()
        annex = annexes.open_for(league)
    try:
        _Loader(annex).load(pieces)
        with annexes.working_in(annex):
            leagues.bring_into_sight(league=league, organiser=organiser)
            annexes.close(annex)
            with changing(league):
                for night in league.nights.not_closed():
                    planning.take_as_true(night)
    except BaseException:
        with suppress(DatabaseError):  # the clock will find it
            annexes.abandon(annex)
        clearing.make_a_start(league.pk)
        raise
    return league


@contextmanager
def _checking(where: str) -> Iterator[None]:
    try:
        yield
    except (*_WRONG_VALUES, DataError, IntegrityError, ValidationError):
        raise files.damaged(where) from None


class _Loader:
    def __init__(self, annex: Annex) -> None:
        self._annex, self._league = annex, annex.league
        self._ids: dict[type[Model], dict[int, int]] = defaultdict(dict)

    def load(self, pieces: Iterable[files.Json]) -> None:
        parts, pace = {part.name: part for part in PARTS}, long_work.Pace()
        for piece in pieces:
            if (part := parts.get(piece["part"])) is None:
                raise files.from_a_newer_release()
            with _checking(part.name):
                if not set(piece["columns"]) <= set(part.columns):
                    raise files.from_a_newer_release()
                rows = piece["rows"]
                while rows:
                    with pace.slice() as size, annexes.working_in(self._annex):
                        self._store(part, piece["columns"], rows[:size])
                    rows = rows[size:]
        if len(self._ids[Deal]) > long_work.LARGEST_SLICE:
            long_work.update_statistics(Deal, Hand, Change)
        for record in self._league.imports.all():
            record.deal_ids = references.those_left(Deal)(record.deal_ids, self._ids)
            record.save()
        for player in Photo.objects.filter(player__league=self._league).values_list(
            "player", flat=True
        ):
            Player.objects.filter(pk=player).update(photo=new_token())
        self._check_that_it_hangs_together()

    def _store(self, part: Part, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        given = dict(zip(names, zip(*rows, strict=True), strict=True))
        old_ids = given.pop("id", None)
        columns: dict[str, Sequence[Any]] = {
            name: list(map(self._reader(part, name), values)) for name, values in given.items()
        }
        columns |= _worked_out(part, columns, self._league, len(rows))
        for field in part.model._meta.fields:
            if field.name not in columns and not field.primary_key:
                columns[field.name] = [field.get_default() for _ in rows]
        bulk.insert(part.model, columns)
        if old_ids:
            ids = self._ids[part.model]
            new = part.rows_of(self._league).filter(pk__gt=next(reversed(ids.values()), 0))
            ids.update(zip(old_ids, new.values_list("pk", flat=True), strict=True))

    def _reader(self, part: Part, name: str) -> Callable[[Any], Any]:
        field = part.model._meta.get_field(name)
        assert isinstance(field, Field)
        read: Callable[[Any], Any]
        if rewrite := part.rewrites.get(name):
            return lambda value: None if value is None and field.null else rewrite(value, self._ids)
        if isinstance(field.related_model, type):
            read = self._ids[field.related_model].__getitem__
        else:
            read = lru_cache(lambda value: _cleaned(field, value))
        return lambda value: None if value is None and field.null else read(value)

    def _check_that_it_hangs_together(self) -> None:
        deals = self._league.deals.order_by()
        has_its_loser = Exists(Hand.objects.filter(deal=OuterRef("pk"), player=OuterRef("loser")))
        miscounted = deals.annotate(held=Count("hands")).exclude(held=F("size")).values("pk")
        if deals.exclude(has_its_loser).exists() or miscounted.exists():
            raise files.damaged("deals")
        merged = dict(
            Merge.objects.filter(source__league=self._league).values_list("source", "target")
        )
        with _checking("merges"):
            TopologicalSorter({source: [target] for source, target in merged.items()}).prepare()


def _cleaned(field: "Field[Any, Any]", value: Any) -> Any:
    if "\0" in str(value):
        raise ValueError
    return field.clean(value, None)


def _worked_out(
    part: Part, columns: Mapping[str, Sequence[Any]], league: League, rows: int
) -> dict[str, Sequence[Any]]:
    more: dict[str, Sequence[Any]] = {"league": [league.pk] * rows} if part.path == "league" else {}
    if part.model is Player:
        names = map(make_name, columns["name"], columns["nickname"])
        more["key"] = [name.key for name in names]
    if part.model is Report:  # the same file may be loaded twice
        more["id"] = [uuid4() for _ in range(rows)]
    return more
