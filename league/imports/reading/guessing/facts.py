"""What is known of a table's columns before its layout is guessed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from league.common.i18n import say
from league.imports.reading import headings
from league.imports.reading.guessing import columns, totals
from league.imports.reading.guessing.columns import Column
from league.imports.reading.mapping import Role, Roles
from league.imports.reading.questions import YES_OR_NO, Inquiry, Options
from league.imports.reading.sheet import HALF, Row, Table, plain, share

# The two ends of the finishing order.
ENDS = {Role.LOSER, Role.WINNER}
OF_PLAYERS = {Role.NAMES, Role.NAMES_AND_SCORES, Role.ORDER}
_ROWS_TO_LOOK_AT = 100


class TableFacts:
    def __init__(self, table: Table, inquiry: Inquiry) -> None:
        self.table, self.inquiry, self.columns = table, inquiry, columns.of(table)
        top = [row for row in table.rows[:_ROWS_TO_LOOK_AT] if row.size > 1]
        self.top = [row for row in top if not totals.label_of(row, table.header)]
        self.keys = _setting_keys(self.columns)
        answers = {n: inquiry.answer_to(key, Role.values) for n, key in self.keys.items()}
        self.by_hand = {n: Role(answer) for n, answer in answers.items() if answer}
        dated = columns.date_roles([n for n in self.columns if n.index not in self.by_hand])
        # The roles that no layout changes, and the columns that are left to guess.
        self.fixed = self.by_hand if Role.DATE in self.by_hand.values() else dated | self.by_hand
        self.free = [each for each in self.columns if each.index not in self.fixed]
        # In a turned grid, "Name" in the corner is about the headings, not the column below it.
        known = [n for n in self.free if headings.role_of(n.heading) or n.measure]
        if table.header.is_turned and known == self.columns[:1]:
            self.free.remove(known[0])
        # The columns of names. One whose heading does not say what they did has the role NOTHING.
        self.named = _of_names(self.free, self.top) | {
            n: role for n, role in self.by_hand.items() if role in ENDS | OF_PLAYERS
        }

    @property
    def ends(self) -> Roles:
        return {column: role for column, role in self.named.items() if role in ENDS}

    def stays(self, column: int) -> float:
        """The share of rows that have the same as the row above, or leave it to be understood."""
        return share(b.at(column) in ("", a.at(column)) for a, b in pairwise(self.top))

    def games(self) -> Roles:
        """Columns that number games of several deals, which matter only for running totals."""
        counters = [each.index for each in self.free if headings.counts_deals(each.heading)]
        is_needed = self.inquiry.given("running-totals")
        return {n: Role.GAME for n in counters if is_needed and self.stays(n) >= HALF}

    def ask_if_a_player(self, column: Column) -> str | None:
        question = f"{column.name}: " + say("Are these one player’s results?")
        key, about = f"column-{column.index + 1}", plain(column.heading)
        return self.inquiry.ask(key, question, YES_OR_NO, about=about)

    def ask_role(self, column: Column, *roles: Role) -> None:
        options: Options = {role: role.label for role in (*roles, Role.NOTHING)}
        question = f"{column.name}: " + say("What is written here?")
        self.inquiry.ask(self.keys[column.index], question, options)


def _setting_keys(found: Iterable[Column]) -> dict[int, str]:
    keys, taken = dict[int, str](), set[str]()
    for each in found:
        key = f"meaning-{plain(each.heading)[:40].replace(' ', '-') or each.index + 1}"
        keys[each.index] = f"{key}-{each.index + 1}" if key in taken else key
        taken.add(key)
    return keys


def _of_names(free: Sequence[Column], top: Sequence[Row]) -> Roles:
    """By their headings, or by having the same names as another column."""
    roles = {each.index: each.role for each in free if each.role}
    spread = Counter(name for each in free for name in each.names)
    unknown = [each for each in free if each.has_text and each.is_unknown]
    # A word that comes twice in most rows is a mark.
    said = [Counter(plain(row.at(n.index)) for n in unknown) for row in top]
    twice = Counter(word for row in said for word in row if row[word] > 1)
    marks = {word for word in twice if twice[word] > HALF * len(said)}
    stems = Counter(headings.stem(each.heading) for each in unknown if each.heading)
    for each in unknown:
        is_shared = share(spread[name] > 1 for name in each.names) >= HALF
        is_a_list = each.has_lists and len(each.names) <= len(each.written) + 3
        is_numbered = stems[headings.stem(each.heading)] > 1
        if is_numbered or ((is_shared or is_a_list) and marks.isdisjoint(each.names)):
            roles[each.index] = Role.NOTHING
    return roles
