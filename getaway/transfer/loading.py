"""Loading a league's file as a new league. It is built hidden, and appears in one step.

Any organiser may send one, so every value is checked, and every id must be of the file's own rows.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import DatabaseError, DataError, IntegrityError, transaction
from django.db.models import Field, Model

from getaway.transfer import consistency, file_format, limits, references, values
from getaway.transfer.tables import LEAGUE, TABLES, TableSpec
from league.common import batching, stored_names
from league.common.errors import Refusal
from league.common.names import Name
from league.imports.staging import cleanup
from league.imports.staging import services as staging
from league.leagues import services as leagues
from league.models import Account, Deal, League, Photo, Player, Report, Season, StagingArea
from league.models.fields import new_token
from league.nights.changing import changing
from league.nights.rounds import planning
from league.players import anonymity
from league.results import bulk

Columns = dict[str, Sequence[Any]]

_WRONG_VALUES = (
    ArithmeticError,
    AttributeError,
    LookupError,
    Refusal,
    TypeError,
    ValidationError,
    ValueError,
)


def load(*, content: bytes, organiser: Account | None, name: str = "") -> League:
    """Without `name`, the league keeps the name in the file."""
    leagues.check_league_limit(organiser)
    limits.check_totals(file_format.count_rows(content))
    settings, chunks = file_format.read(content)
    with _refusing_as_damaged("settings"):
        league = _league_with(settings | ({"name": name} if name else {}))
    with transaction.atomic():
        league.save()
        staging_area = staging.create_for(league)
    try:
        _Loader(staging_area).load(chunks)
        limits.check_stored(league)
        consistency.check(league)
        _mark_plans_up_to_date(staging_area)
        with staging.working_in(staging_area):
            leagues.unhide(league=league, organiser=organiser)
            staging.close(staging_area)
            with changing(league):
                anonymity.clear_digests(league)
    except BaseException:
        with suppress(DatabaseError):  # the clock will clear it up instead
            staging.abandon(staging_area)
        cleanup.clear_first_batches(league.pk)
        raise
    return league


@contextmanager
def _refusing_as_damaged(
    table_name: str, errors: tuple[type[Exception], ...] = _WRONG_VALUES
) -> Iterator[None]:
    try:
        yield
    except errors:
        raise file_format.damaged(table_name) from None


def _league_with(settings: file_format.Json) -> League:
    league = League(slug=staging.hidden_slug(), is_hidden=True)
    for key in settings.keys() & LEAGUE:
        rewrite = references.rules if key == "house_rules" else None
        setattr(league, key, _reader(League, key, rewrite, {})(settings[key]))
    league.name = stored_names.of_league(league.name)
    return league


def _reader(
    model: type[Model], name: str, rewrite: references.Rewrite | None, ids: references.Ids
) -> Callable[[Any], Any]:
    field = model._meta.get_field(name)
    assert isinstance(field, Field)
    read: Callable[[Any], Any]
    if rewrite:
        return lambda value: None if value is None and field.null else rewrite(value, ids)
    if isinstance(field.related_model, type):
        read = ids[field.related_model].__getitem__
    else:
        read = values.reader(field)
    return lambda value: None if value is None and field.null else read(value)


def _mark_plans_up_to_date(staging_area: StagingArea) -> None:
    planned = staging_area.league.nights.not_closed().filter(rounds__isnull=False).distinct()
    sizer = batching.BatchSizer()
    for night in planned:
        with sizer.slice(), staging.working_in(staging_area):
            planning.mark_up_to_date(night)


class _Loader:
    def __init__(self, staging_area: StagingArea) -> None:
        self._staging_area, self._league = staging_area, staging_area.league
        self._ids: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self._sizer = batching.BatchSizer()

    def load(self, chunks: Iterable[file_format.Json]) -> None:
        tables, rows = {table.name: table for table in TABLES}, 0
        for chunk in chunks:
            table = tables.get(chunk["part"])
            if table is None or not set(chunk["columns"]) <= set(table.columns):
                raise file_format.from_a_newer_release()
            if chunk["rows"]:
                self._load_chunk(table, chunk["columns"], chunk["rows"])
            rows += len(chunk["rows"])
        if rows > batching.LARGEST_BATCH:
            batching.update_statistics(*(table.model for table in TABLES))
        self._link_imports_to_deals()
        self._give_photos_tokens()

    def _link_imports_to_deals(self) -> None:
        imports = self._league.imports
        for pk in imports.values_list("pk", flat=True):
            file_ids = imports.values_list("deal_ids", flat=True).get(pk=pk)
            new_ids = references.surviving_ids(Deal)(file_ids, self._ids)
            with self._sizer.slice(), staging.working_in(self._staging_area):
                imports.filter(pk=pk).update(deal_ids=new_ids)

    def _give_photos_tokens(self) -> None:
        photos = Photo.objects.filter(player__league=self._league)
        for batch in batching.batches(list(photos.values_list("player", flat=True))):
            with staging.working_in(self._staging_area):
                for player in batch:
                    Player.objects.filter(pk=player).update(photo=new_token())

    def _load_chunk(
        self, table: TableSpec, names: Sequence[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        """Validate the rows before any transaction, and then store them in short transactions."""
        with _refusing_as_damaged(table.name):
            given: Columns = dict(zip(names, zip(*rows, strict=True), strict=True))
            old_ids = list(map(int, given.pop("id", ())))
            columns = self._columns(table, given, len(rows))
        ids = self._ids[table.model]
        if len(set(old_ids) - ids.keys()) < len(old_ids):
            raise file_format.damaged(table.name)
        done = 0
        while done < len(rows):
            with (
                _refusing_as_damaged(table.name, (DataError, IntegrityError)),
                self._sizer.slice() as size,
                staging.working_in(self._staging_area),
            ):
                batch = {name: column[done : done + size] for name, column in columns.items()}
                if file_ids := old_ids[done : done + size]:
                    new_ids = bulk.insert_for_ids(table.model, len(file_ids), batch)
                    ids.update(zip(file_ids, new_ids, strict=True))
                else:
                    bulk.insert(table.model, batch)
            done += size

    def _columns(self, table: TableSpec, given: Columns, rows: int) -> Columns:
        columns: Columns = {
            name: list(
                map(_reader(table.model, name, table.rewrites.get(name), self._ids), written)
            )
            for name, written in given.items()
        }
        if table.path == "league":
            columns["league"] = [self._league.pk] * rows
        if table.model is Report:  # the same file may be loaded twice
            columns["id"] = [uuid4() for _ in range(rows)]
        if table.model is Season:
            columns["name"] = stored_names.of_seasons(columns["name"])
        if table.model is Player:
            names = stored_names.of_players(list(map(Name, columns["name"], columns["nickname"])))
            columns["name"], columns["nickname"] = zip(*names, strict=True)
            columns["key"] = [name.key for name in names]
        for field in table.model._meta.fields:
            if field.name not in columns and not field.primary_key:
                if not (field.has_default() or field.null or field.blank):
                    raise LookupError(field.name)
                columns[field.name] = [field.get_default() for _ in range(rows)]
        return columns
