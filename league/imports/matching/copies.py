"""Which earlier files a sheet is a copy of, and which rows have taken their deals' places."""

from collections.abc import Iterable, Sequence
from itertools import islice

from rapidfuzz.distance import Levenshtein

from league.imports.matching.comparing import (
    DEALS_TO_BE_SURE,
    File,
    Incoming,
    Pairs,
    Stored,
    aligned,
    grouped,
)

# For each changed row, so that a day of thousands of deals is not slow.
_DEALS_TO_TRY = 30


def find(files: Iterable[File], found: Pairs) -> tuple[list[File], list[File]]:
    """The latest and the older files of which this one has most deals, or most dated ones.

    Several are the latest if the sheet is several sheets put together.
    """
    matched, seen, latest, older = set(found.values()), set[Stored](), list[File](), list[File]()
    for held in files:
        compared = [deal for deal in held if deal.as_it_stands.date] or held
        count = sum(deal in matched for deal in compared)
        if 2 * count + (count > 1) > len(compared):  # one deal in two may be chance
            (latest if seen.isdisjoint(held) else older).append(held)
            seen.update(held)
    return latest, older


def rewritten(
    rows: Sequence[Incoming], files: Sequence[File], latest: Sequence[File], found: Pairs
) -> Pairs:
    """Rows that match no deal, but have taken one's place."""
    pairs = dict(found)
    for held in latest:
        pairs |= on_the_same_day(rows, held, pairs)
        pairs |= _in_the_same_gap(rows, held, pairs)
    if not latest:
        for held in files:
            pairs |= _row_for_row(rows, held, pairs)
    return {row: deal for row, deal in pairs.items() if row not in found}


def _is_alike(row: Incoming, deal: Stored) -> bool:
    """Either its result is the same, or its date and most of its players are."""
    old, new = deal.as_it_stands, row.content
    if row.id and deal.came_with_id:
        return False
    is_same_day = old.date == new.date or None in (old.date, new.date)
    has_most = 2 * len(old.players & new.players) > max(len(old.players), len(new.players))
    return old.result == new.result or (is_same_day and has_most)


def on_the_same_day(rows: Sequence[Incoming], held: Iterable[Stored], found: Pairs) -> Pairs:
    matched, pairs = set(found.values()), {}
    left = (deal for deal in held if deal.as_it_stands.date and deal not in matched)
    by_day = grouped(left, lambda deal: deal.as_it_stands.date)
    for row in rows:
        waiting = () if row in found else islice(by_day[row.content.date], _DEALS_TO_TRY)
        if alike := [deal for deal in waiting if _is_alike(row, deal)]:
            deal = min(alike, key=lambda each: len(each.as_it_stands.players ^ row.content.players))
            by_day[row.content.date].remove(deal)
            pairs[row] = deal
    return pairs


def _in_the_same_gap(rows: Sequence[Incoming], held: File, found: Pairs) -> Pairs:
    """Pair unmatched rows and deals that lie between the same matched ones."""
    left, pairs = set(held).difference(found.values()), Pairs()
    if not left:
        return pairs
    # Of two identical deals, either may be the one that is left over, so neither ends a gap.
    unsure = {deal.as_it_stands for deal in left if deal.as_it_stands.date}
    marks = [0 if deal.as_it_stands in unsure else deal.pk for deal in held]
    edits = Levenshtein.editops(marks, [found[row].pk if row in found else -1 for row in rows])
    first_deal = first_row = 0
    for deal_end, row_end, size in edits.as_matching_blocks():
        step = 1 if first_row else -1  # at the top, new rows may have been put first
        old = [deal for deal in held[first_deal:deal_end] if deal in left][::step]
        new = [row for row in rows[first_row:row_end] if row not in found][::step]
        pairs |= {row: deal for row, deal in aligned(old, new).items() if _is_alike(row, deal)}
        first_deal, first_row = deal_end + size, row_end + size
    return pairs


def _row_for_row(rows: Sequence[Incoming], held: File, found: Pairs) -> Pairs:
    """Pair a long file row by row, when it is now read with other losers, names or years."""
    matched, beside = set(found.values()), dict(zip(rows, held, strict=False))
    days = {(deal.as_it_stands.date, row.content.date) for row, deal in beside.items()}
    is_dated = len(days) > 1 and all(old and new for old, new in days)
    is_whole = len(beside) == len(held) >= DEALS_TO_BE_SURE
    if not (is_dated and is_whole and all(map(_is_alike, rows, held))):
        return {}
    left = (deal for deal in held if deal not in matched)
    return dict(zip((row for row in beside if row not in found), left, strict=False))
