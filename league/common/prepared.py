"""Queries that every tap repeats. The ORM takes far longer to write one than a database to answer.

A decorated function is given ids, lists of ids or None, and returns a queryset. Its SQL is written
once for each length of list, with stand-ins for the ids. So it must do nothing with an id but
filter by it, and `select_related` has no effect.
"""

from collections.abc import Callable, Collection
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

P = ParamSpec("P")
M = TypeVar("M", bound=Model)

_FIRST_STAND_IN = -(2**31) + 1
_AN_ID = "id"


def objects(build: Callable[P, QuerySet[M]]) -> Callable[P, list[M]]:
    return _prepare(build, lambda model, sql, params: list(model._base_manager.raw(sql, params)))


def rows(build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[Any]]:
    """For a `values_list` of numbers and text, which come as the database has them."""
    return _prepare(build, _fetch_rows)


def _fetch_rows(model: type[Model], sql: str, params: list[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def _prepare(
    build: Callable[..., QuerySet[Any, Any]], fetch: Callable[[Any, str, list[Any]], list[Any]]
) -> Callable[..., list[Any]]:
    @lru_cache(maxsize=32)
    def written(*shape: int | str | None) -> tuple[type[Model], str, tuple[Any, ...]]:
        stand_ins = count(_FIRST_STAND_IN)
        queryset = build(
            *(
                next(stand_ins) if each == _AN_ID else each and [*islice(stand_ins, int(each))]
                for each in shape
            )
        )
        return queryset.model, *queryset.query.sql_with_params()

    @wraps(build)
    def run(*arguments: int | Collection[int] | None) -> list[Any]:
        shape: list[int | str | None] = []
        ids: list[int] = []
        for each in arguments:
            shape.append(_AN_ID if isinstance(each, int) else None if each is None else len(each))
            ids += [each] if isinstance(each, int) else each or ()
        if 0 in shape:
            return []
        model, sql, params = written(*shape)
        real = dict(zip(count(_FIRST_STAND_IN), ids))
        return fetch(model, sql, [real.get(x, x) if isinstance(x, int) else x for x in params])

    return run
