"""Loading a league's file as a new league. Its rows are made, then written in one step.

Any organiser may send one, so every value is checked, and every id must be of the file's own rows.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.db.models import Field, Model

from getaway.transfer import consistency, deal_records, file_format, limits, references, values
from getaway.transfer.tables import LEAGUE, TABLES, TABLES_BY_NAME, TableSpec
from league.common import stored_names
from league.common.errors import Refusal
from league.common.names import Name
from league.leagues import services as leagues
from league.models import Account, Deal, DealRecord, Import, League, Photo, Player, Report, Season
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
    limits.check_totals(totals := file_format.count_rows(content))
    settings, chunks = file_format.read(content)
    with _refusing_as_damaged("settings"):
        league = _league_with(settings | ({"name": name} if name else {}))
    (league.pk,) = bulk.reserve_ids(League, 1)
    reader = _RowReader(league, totals)
    parts = list(reader.read(chunks))
    held_deals = reader.held_deals()

    with leagues.adding(league, organiser=organiser):
        for table, rows in parts:
            with _refusing_as_damaged(table.name, (DataError, IntegrityError)):
                rows.insert()
        for pk, deal_ids in held_deals.items():
            league.imports.filter(pk=pk).update(deal_ids=deal_ids)
        for photo in Photo.objects.filter(player__league=league).only("player"):
            league.players.filter(pk=photo.player_id).update(photo=new_token())
        if totals.total() >= bulk.MANY_ROWS:
            bulk.update_statistics(*(table.model for table in TABLES))
        limits.check_stored(league)
        consistency.check(league)
        for night in league.nights.not_closed().filter(rounds__isnull=False).distinct():
            planning.mark_up_to_date(night)
        with changing(league):
            anonymity.clear_digests(league)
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
    league = League()
    for key in settings.keys() & LEAGUE:
        rewrite = {"house_rules": references.rules, "phrases": references.phrases}.get(key)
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


class _RowReader:
    """Checks a file's rows, and gives them the ids that they will have on this site."""

    def __init__(self, league: League, totals: Counter[str]) -> None:
        self._league = league
        self._ids: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self._unused_ids = {
            table.name: iter(bulk.reserve_ids(table.model, totals[table.name]))
            for table in TABLES
            if "id" in table.columns
        }
        # An import comes before its deals in the file, so these are still the file's ids.
        self._held_deals: dict[int, list[int]] = {}

    def read(self, chunks: Iterable[file_format.Json]) -> Iterator[tuple[TableSpec, bulk.Rows]]:
        for chunk in chunks:
            table = TABLES_BY_NAME.get(chunk["part"])
            names = [table.renamed.get(name, name) for name in chunk["columns"]] if table else []
            if table is None or not set(names) <= set(table.columns):
                raise file_format.from_a_newer_release()
            if chunk["rows"]:
                with _refusing_as_damaged(table.name):
                    rows = self._rows(table, names, chunk["rows"])
                yield table, rows

    def held_deals(self) -> dict[int, list[int]]:
        """Each import's deals, once the whole file has been read."""
        rewrite = references.surviving_ids(Deal)
        return {
            pk: list(dict.fromkeys(rewrite(held, self._ids)))
            for pk, held in self._held_deals.items()
        }

    def _rows(
        self, table: TableSpec, names: Sequence[str], rows: Sequence[Sequence[Any]]
    ) -> bulk.Rows:
        given: Columns = dict(zip(names, zip(*rows, strict=True), strict=True))
        file_ids = list(map(int, given.pop("id", ())))
        columns, ids = self._columns(table, given, len(rows)), self._ids[table.model]
        if len({pk for pk in file_ids if pk not in ids}) < len(file_ids):
            raise ValueError
        if table.name in self._unused_ids:
            columns["id"] = list(islice(self._unused_ids[table.name], len(rows)))
            ids.update(zip(file_ids, columns["id"], strict=False))
        if table.model is Import:
            self._held_deals.update(zip(columns["id"], columns["deal_ids"], strict=True))
        return bulk.rows(table.model, columns)

    def _columns(self, table: TableSpec, given: Columns, rows: int) -> Columns:
        columns: Columns = {}
        for name, written in given.items():
            read = _reader(table.model, name, table.rewrites.get(name), self._ids)
            columns[name] = list(map(read, written))
        if table.path == "league":
            columns["league"] = [self._league.pk] * rows
        if table.model is Report:  # the same file may be loaded twice
            columns["id"] = [uuid4() for _ in range(rows)]
        if table.model is DealRecord:
            columns |= deal_records.checked(columns)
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
