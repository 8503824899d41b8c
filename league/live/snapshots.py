"""What every phone at a night sees alike, worked out once for each version of the night.

A single result makes every phone in the hall fetch its page within two seconds.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256
from threading import Lock
from uuid import UUID, uuid4

from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string

from league.live.versions import Versions
from league.models import Night, Report, Round, Table
from league.nights import hall
from league.nights.hall import Hall
from league.nights.knockout import stages
from league.results import reports


class SeatingShown:
    """What no result changes."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        # For caches. Unlike `id`, it is new after a change to anyone at all.
        self.key = uuid4().hex
        self.tables = {table.token: table for table in hall.night.tables.all()}

    @cached_property
    def id(self) -> str:
        """Changes with anything that the drawing of the seating shows."""
        groups = [(state.table.number, state.seated) for state in self._hall.tables]
        groups.append((0, self._hall.sitting_out))
        shown = [
            (n, [(each.name, each.nickname, each.hue) for each in group]) for n, group in groups
        ]
        return sha256(repr((self._hall.night.house_rules, shown)).encode()).hexdigest()[:16]

    @property
    def id_if_shown(self) -> str | None:
        return self.id if self._hall.tables and not self._hall.night.is_closed else None

    def round_before_at(self, table: Table) -> Round | None:
        """Not in a knockout, where no stage starts until the last has been played out."""
        return self._rounds_before.get(table.pk)

    @cached_property
    def _rounds_before(self) -> dict[int, Round]:
        night, round = self._hall.night, self._hall.round
        before = round and night.rounds.filter(number=round.number - 1, deals_a_table=None).first()
        return dict.fromkeys(before.seats.values_list("table", flat=True), before) if before else {}


class Live:
    def __init__(self, versions: Versions, hall: Hall, seating: SeatingShown) -> None:
        # Versions are read before what they stand for, so a page is never older than it says.
        self.versions, self.hall, self.seating = versions, hall, seating
        self.night = night = hall.night
        self.undoers = reports.undoers(night)
        waiting = Report.objects.waiting().at(night)
        self.waiting = list(
            waiting.prefetch_related("table__night", "round", "loser", "deal__loser")
        )
        self.is_final = night.is_closed and not (self.waiting or stages.doubt(night))
        context = {"league": night.league, "night": night, "hall": hall, "live": self}
        self.standings = render_to_string("league/live/_tonight.html", context)

    def pad_id(self, table: Table) -> str:
        return f"{table.number}v{self.versions.tables.get(table.token)}"


def as_of(versions: Versions) -> Live:
    """Or as of later ones."""
    kept = _kept(versions.night_id, versions.ledger_key)
    # Requests that arrive together wait for the first one's work, rather than repeat it.
    with kept.lock:
        if kept.live is None or kept.live.versions.night < versions.night:
            kept.live = _following(kept.live, versions)
        return kept.live


def _following(earlier: Live | None, versions: Versions) -> Live:
    if earlier:
        changed = versions.tables_changed_since(earlier.versions)
        # Anything but a result changes every table's version.
        if len(changed) < len(versions.tables):
            return Live(versions, hall.after_results(earlier.hall, at=changed), earlier.seating)
    night = get_object_or_404(Night.objects.select_related("league"), pk=versions.night_id)
    afresh = hall.of(night)
    return Live(versions, afresh, SeatingShown(afresh))


@dataclass
class _Kept:
    live: Live | None = None
    lock: Lock = field(default_factory=Lock)


@lru_cache(maxsize=16)
def _kept(night_id: int, ledger_key: UUID) -> _Kept:
    return _Kept()
