"""Writing a league's file. It holds no link, password or token."""

from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import IO

from django.db.models.functions import Coalesce
from django.http import HttpResponse

from getaway.transfer import file_format
from getaway.transfer.tables import LEAGUE, TABLES, TableSpec
from league.common import transactions
from league.common.responses import download
from league.models import DealRecord, Import, League

ROWS_A_CHUNK = 2000
# A chunk is one line of the file. An import may list 200,000 deals, and a record is long too.
_SHORTER_CHUNKS = {Import: 1, DealRecord: 50}


def write(league: League, file: IO[bytes]) -> None:
    with transactions.consistent_read():
        settings = League.objects.values(*LEAGUE).get(pk=league.pk)
        chunks = (chunk for table in TABLES for chunk in _chunks(table, league))
        file_format.write(settings, chunks, file)


def as_download(league: League) -> HttpResponse:
    write(league, file := BytesIO())
    name = f"{league.slug}{file_format.SUFFIX}"
    return download(file.getvalue(), name=name, content_type=file_format.CONTENT_TYPE)


def _chunks(table: TableSpec, league: League) -> Iterator[file_format.Json]:
    author = Coalesce("account__username", "account_name")
    wanted = [author if name == "account_name" else name for name in table.columns]
    size = _SHORTER_CHUNKS.get(table.model, ROWS_A_CHUNK)
    rows = table.rows_of(league).values_list(*wanted).iterator(size)
    while chunk := list(islice(rows, size)):
        yield {"part": table.name, "columns": table.columns, "rows": chunk}
