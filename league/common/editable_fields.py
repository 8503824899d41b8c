"""What people may set on a stored row, as a typed value for a service to take."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db.models import CharField, Model

from league.common.errors import Refusal
from league.common.names import tidy


@dataclass(frozen=True, kw_only=True)
class Details:
    """Each field is named after an attribute of the row."""

    @classmethod
    def of(cls, row: Model) -> Self:
        return cls(**{field.name: getattr(row, field.name) for field in fields(cls)})

    def edits_to(self, row: Model) -> dict[str, Any]:
        """The fields that differ from the row. Saving only these keeps other people's edits."""
        return {name: value for name, value in vars(self).items() if value != getattr(row, name)}


def assign(row: Model, values: Mapping[str, Any]) -> None:
    """Set all of these or, if one is outside the limits that the model declares, none."""
    values = dict(values)
    for field in row._meta.fields:
        if field.name in values:
            if isinstance(field, CharField) and isinstance(values[field.name], str):
                values[field.name] = tidy(values[field.name])
            try:
                field.clean(values[field.name], row)
            except ValidationError as error:
                raise Refusal(error.messages[0], field=field.name) from None
    for name, value in values.items():
        setattr(row, name, value)
