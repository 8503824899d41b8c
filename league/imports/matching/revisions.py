"""What has changed, moved or gone in a sheet since an earlier copy of it was imported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz.distance import Levenshtein

from league.common.i18n import say
from league.imports.matching import copies
from league.imports.matching.comparing import File, Incoming, Pairs, Stored, grouped
from league.imports.reading.location import Location
from league.imports.reading.questions import Inquiry, with_count

FOLLOW, KEEP, ADD, VOID = "follow", "keep", "add", "void"
# What each of these deals is to become.
Changes = dict[Stored, Incoming]


@dataclass(frozen=True, kw_only=True)
class Matches:
    # Each row's deal, if the league has it, but in the order of play that the league is to have.
    held: list[Stored | None]
    # How the sheet differs from the league. The rows that have moved are in another order there.
    changed: Changes = field(default_factory=dict)
    moved: Sequence[Location] = ()
    gone: Sequence[Stored] = ()
    # The part of each of those that the league is to follow.
    corrections: Changes = field(default_factory=dict)
    reordered: Sequence[Location] = ()
    to_void: Sequence[Stored] = ()


def settle(
    rows: Sequence[Incoming],
    imported: Iterable[Stored],
    found: Pairs,
    rewritten: Pairs,
    files: Sequence[File],
    inquiry: Inquiry,
) -> Matches:
    """Ask about changed, moved and missing rows."""
    if inquiry.unanswered:  # rows may only seem to be missing
        return Matches(held=list(map(found.get, rows)))
    latest, older = copies.find(files, found)
    counted = (deal for deal in imported if not deal.is_void)
    # A file that is no copy may still have rows for a day that the league has.
    doubtful = {} if latest or rewritten else copies.on_the_same_day(rows, counted, found)
    # With some of its rows the same, it may equally be a short sheet that was corrected.
    usually_if_doubtful = None if found else ADD
    found = {row: deal for row in rows if (deal := found.get(row) or doubtful.get(row))}
    changed = _changes(found, inquiry)
    in_league_order, moved = _moves(found, changed)
    answer: str | None = KEEP
    if differing := [row.where for row, deal in found.items() if deal in changed or row in moved]:
        goes_back = len(found) == len(rows) and _goes_back(found, changed, older)
        usually = usually_if_doubtful if doubtful else KEEP if goes_back else FOLLOW
        question = f"{differing[0]}: " + say("This is different from what was imported before.")
        options = {FOLLOW: say("Correct the league’s deals"), KEEP: say("Keep the league’s deals")}
        options |= {ADD: say("Different deals: add them")} if rewritten or doubtful else {}
        answer = inquiry.ask("changed", with_count(question, len(differing)), options, usually)
    if answer == ADD:
        found = {row: d for row, d in found.items() if row not in rewritten and row not in doubtful}
        changed = {deal: changed[deal] for deal in found.values() if deal in changed}
        in_league_order, moved = _moves(found, changed)
    matched, places = set(found.values()), [row.where for row in rows if row in moved]
    gone = [deal for held in latest for deal in held if deal not in matched and not deal.is_void]
    return Matches(
        held=list(map((found if answer == FOLLOW else found | in_league_order).get, rows)),
        changed=changed,
        moved=places,
        gone=gone,
        corrections=changed if answer == FOLLOW else {},
        reordered=places if answer == FOLLOW else [],
        to_void=gone if gone and _ask_to_void(inquiry) else [],
    )


def _moves(found: Pairs, changed: Changes) -> tuple[Pairs, set[Incoming]]:
    """Each day's rows with its deals in the league's order, and the rows that have moved."""
    redated = {deal for deal, row in changed.items() if row.content.date != deal.as_it_stands.date}
    staying = (row for row, deal in found.items() if deal.as_imported and deal not in redated)
    in_league_order, moved = Pairs(), set[Incoming]()
    for day in grouped(staying, lambda n: (found[n].as_it_stands.date, found[n].night)).values():
        now, before = list(day), sorted(day, key=lambda row: found[row].position)
        in_league_order |= {row: found[was] for row, was in zip(now, before, strict=True)}
        moved |= {now[e.dest_pos] for e in Levenshtein.editops(before, now) if e.tag != "delete"}
    return in_league_order, moved


def _goes_back(found: Pairs, changed: Changes, older: Sequence[File]) -> bool:
    """Whether this is an older copy, which should not undo what later ones put right."""
    if not changed:
        return list(found.values()) in older
    is_as_imported = all(row.content == d.as_imported for row, d in found.items() if d in changed)
    return is_as_imported and set(found.values()) in map(set, older)


def _changes(found: Pairs, inquiry: Inquiry) -> Changes:
    changed, overruled = {}, []
    for row, deal in found.items():
        now, says = deal.as_it_stands, row.content
        says = says if says.date and not deal.night else says._replace(date=now.date)
        if deal.is_corrected_by_hand or not deal.as_imported:
            if says.date and not now.date and not (deal.as_imported and deal.as_imported.date):
                changed[deal] = replace(row, content=now._replace(date=says.date), away=())
            elif says != now and not (deal.matches(row) or deal.is_void):
                overruled.append(row.where)
        elif says != now or deal.is_void or row.away not in ((), deal.away):
            changed[deal] = replace(row, content=says)
    if overruled:
        remark = say("This deal was recorded or corrected on the site, so it stays as it is.")
        inquiry.remarks[with_count(f"{overruled[0]}: {remark}", len(overruled))] = None
    return changed


def _ask_to_void(inquiry: Inquiry) -> bool:
    question = say("Should the deals that are no longer in the sheet still count?")
    options = {KEEP: say("Yes, keep them"), VOID: say("No, cancel them")}
    return inquiry.ask("gone", question, options, KEEP) == VOID
