"""Proposing the roles in a table whose rows name their players."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from league.imports.reading import headings
from league.imports.reading.guessing.facts import TableFacts
from league.imports.reading.layouts import NAME_AND_SCORE, names_in
from league.imports.reading.mapping import Role, Roles, columns_with
from league.imports.reading.sheet import NEARLY_ALL, Row, plain, share

# The share of the rows in which a seat has a name that no other seat has.
_SEAT = 0.95


def guess(facts: TableFacts) -> Roles:
    roles = _names(facts)
    named = [each for each in facts.columns if roles.get(each.index) == Role.NAMES]
    if not named or Role.ORDER in roles.values() or Role.SCORE in facts.by_hand.values():
        return roles
    _ask_about_neighbours(facts, [each.index for each in named if not each.role])
    written = (name for each in named for cell in each.written for name in names_in(cell))
    scored = list(map(NAME_AND_SCORE.fullmatch, written))
    # "Player 1" and "Player 2" are names, with no scores.
    if share(scored) > NEARLY_ALL and len({n[1] for n in scored if n}) > 1 and not facts.ends:
        return roles | {each.index: Role.NAMES_AND_SCORES for each in named}
    if len(named) > 1:
        scores = _scores_beside(facts, [each.index for each in named])
        return roles | facts.games() | dict.fromkeys(scores, Role.SCORE)
    if not facts.ends:
        for each in facts.free:
            if each.index not in roles and each.names and each.names <= named[0].names:
                facts.ask_role(each, Role.LOSER, Role.WINNER)
    return roles


def _names(facts: TableFacts) -> Roles:
    """The columns of names, with a role for those whose headings are the club's own."""
    roles: Roles = {column: role for column, role in facts.named.items() if role != Role.NOTHING}
    unknown = [each for each in facts.free if facts.named.get(each.index) == Role.NOTHING]
    if not unknown or any(each.role == Role.NAMES for each in facts.free):
        return roles
    if lists := [each.index for each in unknown if each.has_lists]:
        return roles | {lists[0]: Role.NAMES}
    # A dealer's column seems a seat if it is tried first, so the numbered ones go before it.
    unknown.sort(key=lambda each: headings.stem(each.heading) == plain(each.heading))
    seats = sorted(different(facts.top, [], [each.index for each in unknown]))
    placed = columns_with(roles, Role.ORDER, Role.WINNER, Role.LOSER)
    if not placed or different(facts.top, placed, seats) != seats:
        return roles | dict.fromkeys(seats if len(seats) > 1 else [], Role.NAMES)
    if Role.LOSER in roles.values():
        return roles | dict.fromkeys(seats, Role.ORDER)
    return dict.fromkeys([*placed, *seats], Role.NAMES)  # so that the order is asked


def different(rows: Sequence[Row], taken: Sequence[int], columns: Iterable[int]) -> list[int]:
    """Those of the columns that add a new name to each row, as seats do and a dealer does not."""
    found: list[int] = []
    for column in columns:
        before, filled = [*taken, *found], [row for row in rows if names_in(row.at(column))]
        if share(plain(n.at(column)) not in map(plain, map(n.at, before)) for n in filled) > _SEAT:
            found.append(column)
    return found


def _ask_about_neighbours(facts: TableFacts, seats: Sequence[int]) -> None:
    """Someone who always has the same seat is in no other column."""
    step = min((b - a for a, b in pairwise(seats)), default=0)
    beside = {seat + way * step for seat in seats for way in (1, -1)} - set(seats)
    for each in facts.free:
        if each.index in beside and each.is_unknown and len(each.names) in (1, 2):
            facts.ask_role(each, Role.NAMES)


def _scores_beside(facts: TableFacts, named: Sequence[int]) -> list[int]:
    """A column of results for each column of names: by their headings, or else the next."""
    free = [each for each in facts.free if each.index not in facts.named]
    measures = {each.index: each.measure for each in free if each.measure or not each.has_text}
    fitting = [n for n in headings.MEASURES if list(measures.values()).count(n) == len(named)]
    measure = facts.inquiry.answer_to("result", fitting) or next(iter(fitting), None)
    found = [n for n in measures if measures[n] == measure] or [n + 1 for n in named]
    is_filled = any(each.written for each in free if each.index in found)
    return found if set(found) <= set(measures) and is_filled else []
