from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import pagination


class Pages(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class IdFilter(filters.NumberFilter):
    """Takes no list of choices, which would cost a query and tell of other leagues' rows."""

    def filter(self, rows: QuerySet[Any], value: Any) -> Any:
        is_possible = value is None or (value == int(value) and 0 <= value < 2**63)
        return super().filter(rows, value) if is_possible else rows.none()
