"""A preview in words, the same on its page, in the API and from the command."""

from collections import Counter
from collections.abc import Hashable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from django.utils.dateformat import format as format_date
from django.utils.text import capfirst

from league.common.names import in_words
from league.sheets.previews import Preview
from league.sheets.reading.comparing import Content, Incoming, Stored
from league.sheets.reading.results import Result

MOST_LISTED = 20


class FirstRow(NamedTuple):
    where: str
    # Each with its heading.
    cells: list[tuple[str, str]]
    # Empty if it is left out, or waits for an answer.
    deal: str


class Tally(NamedTuple):
    name: str
    is_new: bool
    losses: int
    deals: int


def first_rows(preview: Preview) -> list[FirstRow]:
    written = preview.inquiry.first_rows
    read = {each.where: _result(each) for each in preview.results[: len(written)]}
    return [FirstRow(where, cells, read.get(where, "")) for where, cells in written.items()]


def changes(preview: Preview) -> list[str]:
    return [
        f"{row.where}: {'; '.join(_differences(preview, preview.stored[pk], row))}."
        for index, row in islice(preview.matches.changed.items(), MOST_LISTED)
        for pk in [preview.already_there[index]]
    ]


def gone(preview: Preview) -> list[str]:
    return [_deal(preview, deal.as_it_stands) for deal in preview.matches.gone[:MOST_LISTED]]


def tally(preview: Preview) -> list[Tally]:
    """What the new deals add."""
    results = preview.new_results
    deals = Counter(preview.identities[person] for each in results for person in each.players)
    losses = Counter(preview.identities[each.loser] for each in results)
    return sorted(
        Tally(preview.roster.label(who), not isinstance(who, int), losses[who], deals[who])
        for who in deals
        if who not in preview.nameless
    )


def _day(day: date | None) -> str:
    return format_date(day, "j F Y") if day else "no date"


def _result(result: Result) -> str:
    rest = [each for each in result.players if each != result.loser and each not in result.away]
    order = ", then ".join(str(each.name) for each in result.away)
    others = ", then ".join(filter(None, [order, in_words(each.name for each in rest)]))
    when = f"on {_day(result.date)}" if result.date else "with no date"
    return f"{result.loser.name} lost, {when}. {others} got away."


def _names(preview: Preview, people: frozenset[Hashable]) -> str:
    return in_words(sorted(map(preview.roster.label, people)))


def _deal(preview: Preview, deal: Content) -> str:
    loser = preview.roster.label(deal.loser)
    return f"{capfirst(_day(deal.date))}: {loser} lost, among {_names(preview, deal.players)}."


def _differences(preview: Preview, deal: Stored, row: Incoming) -> Iterator[str]:
    old, new, label = deal.as_it_stands, row.content, preview.roster.label
    if deal.is_void and not deal.is_corrected_by_hand:
        yield "it is back"
    if new.loser != old.loser:
        yield f"{label(new.loser)} lost, not {label(old.loser)}"
    if added := new.players - old.players:
        yield f"{_names(preview, added)} played too"
    if removed := old.players - new.players:
        yield f"{_names(preview, removed)} did not play"
    if new.date != old.date:
        yield f"it is dated {_day(new.date)}, and had {_day(old.date)}"
    if row.away and row.away != deal.away and new.result == old.result:
        yield f"the order of getting away is {in_words(map(label, row.away))}"
