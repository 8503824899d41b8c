"""Which rows of a file the league already has.

Identical rows are separate deals, so each stored deal accounts for one row at most.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from itertools import chain, product

from django.utils.translation import gettext_lazy as _
from rapidfuzz.distance import Levenshtein

from league.imports.matching import copies, revisions
from league.imports.matching.comparing import (
    DEALS_TO_BE_SURE,
    Content,
    File,
    Incoming,
    Pairs,
    Stored,
    aligned,
    grouped,
)
from league.imports.matching.revisions import Matches
from league.imports.reading.questions import Inquiry, with_count

SAME, NEW = "same", "new"
_LIKENESSES = {
    "recorded": _("This looks like a deal that was recorded on the site that day."),
    "undated": _("This has no date, and it looks like a deal that was imported before."),
    "redated": _("This looks like a deal that was imported before, but with a different date."),
}
_OPTIONS = {SAME: _("Same deals: do not add them again"), NEW: _("Different deals: add them")}
_Redating = Callable[[Content], Content | None]
# One result in so many may differ in a copy. A file is turned in several ways, so more must agree.
_SLIPS, _SLIPS_IF_TURNED = 8, 16


def find(
    rows: Sequence[Incoming],
    deals: Mapping[int, Stored],
    earlier_files: Iterable[Sequence[int]],
    inquiry: Inquiry,
) -> Matches:
    """Match rows to deals. `earlier_files` has each earlier import's deal ids, newest first."""
    imported = {pk: deal for pk, deal in deals.items() if deal.as_imported}
    files = [[imported[pk] for pk in held if pk in imported] for held in earlier_files]
    recorded = [deal for deal in deals.values() if not (deal.as_imported or deal.is_void)]
    finder = _Finder(rows, inquiry)

    by_id = {deal.id: deal for deal in deals.values()}
    finder.accept({row: by_id[row.id] for row in rows if row.id in by_id})
    finder.accept(finder.equal_to(files, dated=True))
    finder.ask("recorded", finder.equal_to([recorded], dated=True))
    for held in files:
        finder.match_by_sequence(held)

    latest, older = copies.find(files, finder.found)
    finder.accept(rewritten := copies.rewritten(rows, files, latest, finder.found))
    finder.taken |= set(chain(*older)).difference(*latest)
    # An answer that was assumed for a copy says nothing about the deals of other sheets.
    undated = finder.equal_to(latest if "undated" in inquiry.asked else files, dated=False)
    finder.ask("undated", undated)
    finder.ask("redated", finder.redated(latest), SAME)
    if "redated" not in inquiry.asked:
        finder.ask("redated", finder.redated(files))
    return revisions.settle(rows, imported.values(), finder.found, rewritten, files, inquiry)


class _Finder:
    def __init__(self, rows: Sequence[Incoming], inquiry: Inquiry) -> None:
        self._rows, self._inquiry = rows, inquiry
        self.found: Pairs = {}
        # The deals that no further row may match.
        self.taken: set[Stored] = set()

    def accept(self, pairs: Pairs) -> None:
        self.found |= pairs
        self.taken.update(pairs.values())

    def ask(self, key: str, twins: Pairs, usually: str | None = None) -> None:
        if not twins:
            return
        where = next(row.where for row in self._rows if row in twins)
        question = with_count(f"{where}: {_LIKENESSES[key]}", len(twins))
        # Deals from the site are twins each time that the sheet comes. Others are so for one file.
        ids = sorted(deal.pk for deal in twins.values())
        about = key, ids, () if key == "recorded" else len(self._rows)
        if self._inquiry.ask(key, question, _OPTIONS, usually, about=about) == SAME:
            self.accept(twins)

    def _open_rows(self, *, dated: bool | None = None) -> list[Incoming]:
        left = (row for row in self._rows if row not in self.found)
        return [row for row in left if dated in (None, bool(row.content.date))]

    def equal_to(self, files: Iterable[File], *, dated: bool) -> Pairs:
        """Rows that equal a deal, in either of its versions. The first file's deals come first."""
        rows, pairs, tried = self._open_rows(dated=dated), Pairs(), dict[Stored, None]()
        if not rows:
            return pairs
        days = grouped(rows, lambda row: row.content.date)
        for held in files:
            deals = [deal for deal in held if deal not in self.taken and deal not in tried]
            tried |= dict.fromkeys(deals)
            on_those_days = (deal for deal in deals if deal.as_written.date in days)
            for day, old in grouped(on_those_days, lambda deal: deal.as_written.date).items():
                pairs |= _equal_in_a_day([*old], [row for row in days[day] if row not in pairs])
        _add_equal(pairs, tried, rows, lambda deal: deal.as_it_stands)
        _add_equal(pairs, tried, rows, lambda deal: deal.as_imported)
        return pairs

    def match_by_sequence(self, held: File) -> None:
        """Where the rows or an earlier file have no dates, know its deals by their results."""
        deals = [deal for deal in held if deal not in self.taken and not deal.came_with_id]
        if len(deals) < len(held):
            # It is partly dated, or else an older copy of a file that has been matched.
            is_partly_dated = any(deal.as_written.date and deal in self.taken for deal in held)
            deals = [deal for deal in deals if is_partly_dated and not deal.as_written.date]
        if not deals:
            return
        undated = self._open_rows(dated=False)
        if len(undated) >= len(deals) and all(map(Stored.matches, deals, undated)):
            self.accept(dict(zip(undated, deals, strict=False)))
            return
        has_dates = all(deal.as_written.date for deal in deals)
        twins = _near_copy(deals, undated if has_dates else self._open_rows())
        self.ask("redated" if any(row.content.date for row in twins) else "undated", twins, SAME)

    def redated(self, files: Iterable[File]) -> Pairs:
        """Match the rest of an import whose dates were added, removed or swapped day for month."""
        left = (d for d in dict.fromkeys(chain(*files)) if not (d in self.taken or d.came_with_id))
        imports, pairs = grouped(left, lambda deal: deal.source), Pairs()
        for of_deal, of_row in _REDATINGS if imports else ():
            contents = {row: of_row(row.content) for row in self._open_rows() if row not in pairs}
            rows = grouped(contents, contents.get)
            for source, deals in list(imports.items()):
                wanted = {deal: of_deal(deal.as_written) for deal in deals}
                needed = Counter(wanted.values()).items()
                if all(content and len(rows[content]) >= times for content, times in needed):
                    pairs |= {rows[content].popleft(): deal for deal, content in wanted.items()}
                    del imports[source]
        return pairs


def _equal_in_a_day(deals: File, rows: Sequence[Incoming]) -> Pairs:
    """Identical rows are matched by position first, so that the changed one is left over."""
    beside = aligned(deals, rows).items()
    pairs = {row: d for row, d in beside if d.matches(row) and row.away in ((), d.away)}
    if len(pairs) < len(deals):
        by_places = grouped(rows, lambda row: row.away)
        for away, alike in grouped(deals, lambda deal: deal.away).items():
            _add_equal(pairs, alike, by_places[away], lambda deal: deal.as_written)
        _add_equal(pairs, deals, rows, lambda deal: deal.as_written)
    return pairs


def _add_equal(
    pairs: Pairs,
    deals: Iterable[Stored],
    rows: Iterable[Incoming],
    version: Callable[[Stored], Content | None],
) -> None:
    taken = set(pairs.values())
    left = (deal for deal in deals if deal not in taken)
    pool = grouped(left, lambda deal: (version(deal), deal.came_with_id))
    for row in rows if pool else ():
        # Two different ids are two deals, however alike.
        twins = pool.get((row.content, False)) or (not row.id and pool.get((row.content, True)))
        if twins and row not in pairs:
            pairs[row] = twins.popleft()


def _near_copy(deals: File, rows: list[Incoming]) -> Pairs:
    """New rows may be at either end, and deals or nights may have been read backwards."""
    nights = grouped(rows, lambda row: row.content.date).values()
    backwards = [row for night in [*nights][::-1] for row in night]
    for written, held, step in product((rows, backwards), (deals, deals[::-1]), (1, -1)):
        old, new = held[::step], written[::step][: 2 * len(held)]
        if _are_nearly_the_same(old, new, is_turned=held is not deals or written is not rows):
            pairs = aligned(old, new).items()
            return {row: d for row, d in pairs if d.as_it_stands.result == row.content.result}
    return {}


def _are_nearly_the_same(deals: File, rows: Sequence[Incoming], *, is_turned: bool) -> bool:
    """Whether so many results agree that it cannot be chance."""
    length = min(len(deals), len(rows))
    old = [each.as_it_stands.result for each in deals[:length]]
    new = [each.content.result for each in rows[:length]]
    edits = length // (_SLIPS_IF_TURNED if is_turned else _SLIPS)
    is_long_enough = length >= DEALS_TO_BE_SURE or (length == len(deals) > 2 and not is_turned)
    return is_long_enough and Levenshtein.distance(old, new, score_cutoff=edits) <= edits


def _without_its_date(content: Content) -> Content | None:
    return content._replace(date=None) if content.date else None


def _day_for_month(content: Content) -> Content | None:
    if (day := content.date) and day.day <= 12:
        return content._replace(date=date(day.year, day.day, day.month))
    return None


# What to make of a deal and of a row for them to be equal: dates were added, dropped or turned.
_REDATINGS: list[tuple[_Redating, _Redating]] = [
    (lambda deal: deal, _without_its_date),
    (_without_its_date, lambda row: row),
    (_day_for_month, lambda row: row),
]
