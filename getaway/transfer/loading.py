"""Loading a league's file as a new league. It is built out of sight, and appears in one step.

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
    """With no `name`, it keeps its own."""
    leagues.check_league_limit(organiser)
    limits.check_totals(file_format.count_rows(content))
    settings, pieces = file_format.read(content)
    with _checking("settings"):
        league = _league_with(settings | ({"name": name} if name else {}))
    with transaction.atomic():
        league.save()
        staging_area = staging.create_for(league)
    try:
        _Loader(staging_area).load(pieces)
        limits.check_stored(league)
        consistency.check(league)
        _keep_plans(staging_area)
        with staging.working_in(staging_area):
            leagues.unhide(league=league, organiser=organiser)
            staging.close(staging_area)
            with changing(league):
                anonymity.clear_digests(league)
    except BaseException:
        with suppress(DatabaseError):  # the clock will find it
            staging.abandon(staging_area)
        cleanup.clear_first_batches(league.pk)
        raise
    return league


@contextmanager
def _checking(where: str, errors: tuple[type[Exception], ...] = _WRONG_VALUES) -> Iterator[None]:
    try:
        yield
    except errors:
        raise file_format.damaged(where) from None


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


def _keep_plans(staging_area: StagingArea) -> None:
    planned = staging_area.league.nights.not_closed().filter(rounds__isnull=False).distinct()
    pace = batching.BatchSizer()
    for night in planned:
        with pace.slice(), staging.working_in(staging_area):
            planning.mark_up_to_date(night)


class _Loader:
    def __init__(self, staging_area: StagingArea) -> None:
        self._staging_area, self._league = staging_area, staging_area.league
        self._ids: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self._pace = batching.BatchSizer()

    def load(self, pieces: Iterable[file_format.Json]) -> None:
        parts, rows = {part.name: part for part in TABLES}, 0
        for piece in pieces:
            part = parts.get(piece["part"])
            if part is None or not set(piece["columns"]) <= set(part.columns):
                raise file_format.from_a_newer_release()
            if piece["rows"]:
                self._load_piece(part, piece["columns"], piece["rows"])
            rows += len(piece["rows"])
        if rows > batching.LARGEST_SLICE:
            batching.update_statistics(*(part.model for part in TABLES))
        self._give_imports_their_deals()
        self._give_photos_addresses()

    def _give_imports_their_deals(self) -> None:
        imports = self._league.imports
        for pk in imports.values_list("pk", flat=True):
            held = imports.values_list("deal_ids", flat=True).get(pk=pk)
            here = references.those_left(Deal)(held, self._ids)
            with self._pace.slice(), staging.working_in(self._staging_area):
                imports.filter(pk=pk).update(deal_ids=here)

    def _give_photos_addresses(self) -> None:
        photos = Photo.objects.filter(player__league=self._league)
        for some in batching.batches(list(photos.values_list("player", flat=True))):
            with staging.working_in(self._staging_area):
                for player in some:
                    Player.objects.filter(pk=player).update(photo=new_token())

    def _load_piece(
        self, part: TableSpec, names: Sequence[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        """It is read before the database is held, and stored in slices."""
        with _checking(part.name):
            given: Columns = dict(zip(names, zip(*rows, strict=True), strict=True))
            old_ids = list(map(int, given.pop("id", ())))
            columns = self._columns(part, given, len(rows))
        ids = self._ids[part.model]
        if len(set(old_ids) - ids.keys()) < len(old_ids):
            raise file_format.damaged(part.name)
        done = 0
        while done < len(rows):
            with (
                _checking(part.name, (DataError, IntegrityError)),
                self._pace.slice() as size,
                staging.working_in(self._staging_area),
            ):
                some = {name: column[done : done + size] for name, column in columns.items()}
                if theirs := old_ids[done : done + size]:
                    ours = bulk.insert_for_ids(part.model, len(theirs), some)
                    ids.update(zip(theirs, ours, strict=True))
                else:
                    bulk.insert(part.model, some)
            done += size

    def _columns(self, part: TableSpec, given: Columns, rows: int) -> Columns:
        columns: Columns = {
            name: list(map(_reader(part.model, name, part.rewrites.get(name), self._ids), written))
            for name, written in given.items()
        }
        if part.path == "league":
            columns["league"] = [self._league.pk] * rows
        if part.model is Report:  # the same file may be loaded twice
            columns["id"] = [uuid4() for _ in range(rows)]
        if part.model is Season:
            columns["name"] = stored_names.of_seasons(columns["name"])
        if part.model is Player:
            names = stored_names.of_players(list(map(Name, columns["name"], columns["nickname"])))
            columns["name"], columns["nickname"] = zip(*names, strict=True)
            columns["key"] = [name.key for name in names]
        for field in part.model._meta.fields:
            if field.name not in columns and not field.primary_key:
                if not (field.has_default() or field.null or field.blank):
                    raise LookupError(field.name)
                columns[field.name] = [field.get_default() for _ in range(rows)]
        return columns
