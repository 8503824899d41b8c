"""Make an id that is too large for the database match no row. Django does so only for `exact`."""

from typing import Any

from django.db.models import ForeignKey, IntegerField
from django.db.models.fields.related_lookups import RelatedExact, RelatedIn
from django.db.models.lookups import In

_LIMIT = 2**63


def _storable(value: Any) -> Any:
    """Replace an integer that would overflow with -1, which no row has as its id or number."""
    return -1 if isinstance(value, int) and not -_LIMIT <= value < _LIMIT else value


class _WithinRange:
    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        sql, values = super().process_rhs(compiler, connection)  # type: ignore[misc]
        return sql, [*map(_storable, values)]


@IntegerField.register_lookup
class _In(_WithinRange, In):  # type: ignore[type-arg]
    pass


@ForeignKey.register_lookup
class _RelatedIn(_WithinRange, RelatedIn):
    pass


@ForeignKey.register_lookup
class _RelatedExact(_WithinRange, RelatedExact):
    pass
