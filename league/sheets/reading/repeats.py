"""Which rows of a file the league already has.

Identical rows are separate deals, so each stored deal accounts for one row at most.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from typing import NamedTuple
from uuid import UUID

from league.sheets.reading.inquiry import Inquiry

SAME, NEW = "same", "new"


class Content(NamedTuple):
    date: date | None
    loser: Hashable
    players: frozenset[Hashable]


class Incoming(NamedTuple):
    where: str
    id: UUID | None
    content: Content


class Stored(NamedTuple):
    pk: int
    id: UUID
    # Both None for a deal that was recorded on the site.
    source: int | None
    as_imported: Content | None
    came_with_id: bool
    # None for a void one.
    as_it_counts: Content | None


def _as_it_is(content: Content) -> Content | None:
    return content


def _without_its_date(content: Content) -> Content | None:
    return content._replace(date=None) if content.date else None


def _day_for_month(content: Content) -> Content | None:
    day = content.date
    return (
        content._replace(date=date(day.year, day.day, day.month)) if day and day.day <= 12 else None
    )


# What to make of a deal and of a row for them to be equal: dates were added, dropped or turned.
_REDATINGS = [
    (_as_it_is, _without_its_date),
    (_without_its_date, _as_it_is),
    (_day_for_month, _as_it_is),
]


def find(
    rows: Sequence[Incoming],
    stored: Sequence[Stored],
    undated_sheets: Iterable[Sequence[int]],
    inquiry: Inquiry,
) -> dict[int, int]:
    """By a row's index, the deal that it already is. `undated_sheets` is of earlier imports."""
    finder = _Finder(rows, stored)
    if changed := finder.match_ids():
        inquiry.remarks.append(
            f"{rows[changed[0]].where} has the id of a deal that the league has, but differs from "
            f"it. The deal is unchanged; correct it on the site. Rows like this: {len(changed)}."
        )
    dated = [index for index in finder.open_rows() if rows[index].content.date]
    finder.accept(finder.lookalikes(dated, imported=True))

    if twins := finder.lookalikes(dated, imported=False):
        question = "looks like a deal that was recorded on the site that day"
        finder.accept(twins if _are_same("recorded", question, twins, rows, inquiry) else {})

    finder.match_sheets(undated_sheets)
    undated = [index for index in finder.open_rows() if not rows[index].content.date]
    if twins := finder.lookalikes(undated, imported=True):
        question = "has no date, and looks like a deal that was imported before"
        finder.accept(twins if _are_same("undated", question, twins, rows, inquiry) else {})

    if twins := finder.redated():
        question = "looks like a deal that was imported before, but for its date"
        finder.accept(twins if _are_same("redated", question, twins, rows, inquiry) else {})

    if dropped := finder.count_dropped():
        inquiry.remarks.append(
            f"This looks like a changed copy of an earlier import, which had deals that it lacks: "
            f"{dropped}. They still count. If you changed their rows, undo that import first."
        )
    return finder.found


def _are_same(
    key: str, likeness: str, twins: dict[int, int], rows: Sequence[Incoming], inquiry: Inquiry
) -> bool:
    more = f", and so do {len(twins) - 1:,} more" if len(twins) > 1 else ""
    question = f"{rows[min(twins)].where} {likeness}{more}. Are they the same deals?"
    options = {SAME: "The same: do not add them", NEW: "Different deals: add them"}
    return inquiry.ask(key, question, options) == SAME


class _Finder:
    def __init__(self, rows: Sequence[Incoming], stored: Sequence[Stored]) -> None:
        self._rows = rows
        self._free = {deal.pk: deal for deal in stored}
        self._matched_sources: set[int | None] = set()
        self.found: dict[int, int] = {}

    def open_rows(self) -> list[int]:
        return [index for index in range(len(self._rows)) if index not in self.found]

    def accept(self, pairs: dict[int, int]) -> None:
        self.found |= pairs
        self._matched_sources.update(self._free.pop(pk).source for pk in pairs.values())

    def match_ids(self) -> list[int]:
        """Returns the rows that have been changed since they were written."""
        by_id = {deal.id: deal.pk for deal in self._free.values()}
        pairs = {index: by_id[row.id] for index, row in enumerate(self._rows) if row.id in by_id}
        changed = [
            index
            for index, pk in pairs.items()
            if self._free[pk].as_it_counts and not self._is(index, pk)
        ]
        self.accept(pairs)
        return changed

    def lookalikes(self, indexes: Sequence[int], *, imported: bool) -> dict[int, int]:
        """Rows that equal a deal as it was imported or, failing that, as it has been corrected."""
        pairs: dict[int, int] = {}
        # A corrected deal can match either of two rows, so it is used last.
        deals = sorted(
            self._free.values(), key=lambda each: each.as_it_counts not in (None, each.as_imported)
        )
        for version in ("as_imported", "as_it_counts"):
            taken = set(pairs.values())
            pool: dict[tuple[Content | None, bool], deque[int]] = defaultdict(deque)
            for deal in deals:
                if bool(deal.as_imported) == imported and deal.pk not in taken:
                    pool[getattr(deal, version), deal.came_with_id].append(deal.pk)
            for index in indexes:
                row = self._rows[index]
                # Two different ids are two deals, however alike.
                twins = pool.get((row.content, False)) or (
                    not row.id and pool.get((row.content, True))
                )
                if twins and index not in self.found and index not in pairs:
                    pairs[index] = twins.popleft()
        return pairs

    def match_sheets(self, sheets: Iterable[Sequence[int]]) -> None:
        """Match undated rows that begin with all those of an earlier file, in their order."""
        undated = [index for index in self.open_rows() if not self._rows[index].content.date]
        matched = 0
        for sheet in sorted(sheets, key=len, reverse=True):
            pairs = dict(zip(undated[matched:], sheet, strict=False))
            if len(pairs) == len(sheet) and all(self._is(*pair) for pair in pairs.items()):
                self.accept(pairs)
                matched += len(pairs)

    def redated(self) -> dict[int, int]:
        """Rows for all that is left of an earlier import, with dates added, dropped or turned."""
        imports: dict[int | None, dict[int, Content]] = defaultdict(dict)
        for deal in self._free.values():
            if deal.as_imported and not deal.came_with_id:
                imports[deal.source][deal.pk] = deal.as_imported
        pairs: dict[int, int] = {}
        for of_deal, of_row in _REDATINGS if imports else ():
            rows: dict[Content | None, deque[int]] = defaultdict(deque)
            for index in self.open_rows():
                if index not in pairs:
                    rows[of_row(self._rows[index].content)].append(index)
            for source, deals in list(imports.items()):
                wanted = {pk: of_deal(content) for pk, content in deals.items()}
                if all(
                    each and len(rows[each]) >= times
                    for each, times in Counter(wanted.values()).items()
                ):
                    pairs |= {rows[content].popleft(): pk for pk, content in wanted.items()}
                    del imports[source]
        return pairs

    def count_dropped(self) -> int:
        """Imported deals that no row matched, though the file shares rows or tables with them."""
        new_players: dict[date | None, set[Hashable]] = defaultdict(set)
        for index in self.open_rows():
            new_players[self._rows[index].content.date] |= self._rows[index].content.players
        return sum(
            deal.source in self._matched_sources
            or (bool(was.date) and len(was.players & new_players.get(was.date, set())) > 1)
            for deal in self._free.values()
            if new_players
            and (was := deal.as_imported)
            and deal.as_it_counts
            and not deal.came_with_id
        )

    def _is(self, index: int, pk: int) -> bool:
        deal = self._free.get(pk)
        return deal is not None and self._rows[index].content in (
            deal.as_imported,
            deal.as_it_counts,
        )
