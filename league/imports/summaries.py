"""A preview in words, the same on its page, in the API and from the command."""

from collections import Counter
from collections.abc import Hashable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from django.utils.dateformat import format as format_date
from django.utils.translation import pgettext

from league.common.i18n import isolated, say
from league.common.names import in_words
from league.imports.matching.comparing import Incoming, Stored
from league.imports.previews import Preview
from league.imports.reading.results import Result
from league.models import Import

MOST_LISTED = 20
# Stored as it is, and translated where it is shown.
PASTED = "Pasted rows"


class FirstRow(NamedTuple):
    where: str
    # Each with its heading.
    cells: list[tuple[str, str]]
    # Empty if it is left out, or waits for an answer.
    deal: str


class Tally(NamedTuple):
    name: str
    is_new: bool
    deals: int
    losses: int


def file_name(record: Import) -> str:
    return say("Pasted rows") if record.file_name == PASTED else record.file_name


def first_rows(preview: Preview) -> list[FirstRow]:
    written = preview.inquiry.first_rows
    read = {each.where: _result(each) for each in preview.results[: len(written)]}
    return [FirstRow(str(where), cells, read.get(where, "")) for where, cells in written.items()]


def changes(preview: Preview) -> list[str]:
    first = islice(preview.changed.items(), MOST_LISTED)
    changed = [f"{row.where}: {' '.join(_differences(preview, deal, row))}" for deal, row in first]
    moved = preview.moved[:MOST_LISTED]
    return changed + [f"{where}: " + say("The order of play has changed.") for where in moved]


def gone(preview: Preview) -> list[str]:
    label, deals = preview.matcher.label, (deal.as_it_stands for deal in preview.gone[:MOST_LISTED])
    return [_deal(n.date, label(n.loser), _names(preview, n.players - {n.loser})) for n in deals]


def tally(preview: Preview) -> list[Tally]:
    """Each player's figures in the whole file, which is what can be checked against it."""
    results = preview.results
    deals = Counter(preview.identities[person] for each in results for person in each.players)
    losses = Counter(preview.identities[each.loser] for each in results)
    return sorted(
        Tally(preview.matcher.label(who), not isinstance(who, int), deals[who], losses[who])
        for who in deals
        if who not in preview.nameless
    )


def _day(day: date | None) -> str:
    return format_date(day, "j F Y") if day else say("no date")


def _result(result: Result) -> str:
    rest = [each for each in result.players if each != result.loser and each not in result.away]
    in_order = [*(str(each.name) for each in result.away), in_words(each.name for each in rest)]
    then = pgettext("between those who got away", ", then ")
    others = then.join(map(isolated, filter(None, in_order)))
    return _deal(result.date, result.loser.name, others)


def _names(preview: Preview, people: frozenset[Hashable]) -> str:
    return in_words(sorted(map(preview.matcher.label, people)))


def _deal(day: date | None, loser: object, others: str) -> str:
    names = {"loser": loser, "others": others}
    if day:
        return say("{loser} lost, on {date}. {others} got away.", date=_day(day), **names)
    return say("{loser} lost, with no date. {others} got away.", **names)


def _differences(preview: Preview, deal: Stored, row: Incoming) -> Iterator[str]:
    old, new, label = deal.as_it_stands, row.content, preview.matcher.label
    if deal.is_void and not deal.is_corrected_by_hand:
        yield say("The deal counts again.")
    if new.loser != old.loser:
        yield say("{new} lost, not {old}.", new=label(new.loser), old=label(old.loser))
    if added := new.players - old.players:
        yield say("{names} played too.", names=_names(preview, added))
    if removed := old.players - new.players:
        yield say("{names} did not play.", names=_names(preview, removed))
    if new.date != old.date:
        yield say("The date is now {new}. It was {old}.", new=_day(new.date), old=_day(old.date))
    if row.away and row.away != deal.away and new.result == old.result:
        yield say("They got away in this order: {names}.", names=in_words(map(label, row.away)))
