"""The leaderboard of practice, its history, and the result of the final."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from math import ceil

from games.competitions import entries, rounds, withdrawals
from games.competitions.rounds import DECIDER, FINAL, PRACTICE
from games.models import Bot, Competition, Entrant, Entry, Tournament
from games.models.tournaments import TournamentQuerySet
from games.queue.tallies import analyse
from games.tournaments.statistics.analysis import Interval
from league.standings import Standing, ranked

PODIUM = 3
NO_ENTRY, NOT_YET_PLAYED = "no entry", "not yet played"


@dataclass(frozen=True, kw_only=True)
class Row:
    """An entrant, or a built-in bot as a mark to beat. A mark has no entrant and no rank."""

    name: str
    entrant: Entrant | None
    bot: Bot | None = None
    rank: int | None = None
    # The round that its figures come from.
    round: Tournament | None = None
    deals: int = 0
    losses: int = 0
    forfeits: int = 0
    interval: Interval | None = None
    # Places gained since the practice round before.
    movement: int | None = None
    # The entrants ranked below it whose difference from it could be luck.
    too_close_to: list[str] = field(default_factory=list)
    note: str = ""

    @property
    def loss_rate(self) -> float:
        return self.losses / (self.deals or 1)


@dataclass(frozen=True)
class Point:
    """How one entrant or mark did in one practice round."""

    round: int
    at: datetime
    version: int
    rank: int | None
    deals: int
    losses: int

    @property
    def loss_rate(self) -> float:
        return self.losses / (self.deals or 1)


@dataclass(frozen=True)
class Line:
    name: str
    entrant: Entrant | None
    points: list[Point]


def of(competition: Competition) -> list[Row]:
    """The final's result once it has finished, and until then the leaderboard."""
    return _final_result(competition) if competition.finished_at else _leaderboard(competition)


def _leaderboard(competition: Competition) -> list[Row]:
    """By the latest practice round, best first. Entrants who did not play in it follow."""
    played = [_Round(each) for each in _finished_practices(competition).reverse()[:2]]
    rows = played[0].rows() if played else []
    before = {row.entrant: row.rank for each in played[1:] for row in each.rows()}
    for index, row in enumerate(rows):
        if row.rank and (was := before.get(row.entrant)):
            rows[index] = replace(row, movement=was - row.rank)
    return _with_the_rest(competition, rows, withdrawals.of(competition, PRACTICE))


def _final_result(competition: Competition) -> list[Row]:
    """Those in the deciding round come first, by that round alone."""
    out = withdrawals.of(competition, FINAL, DECIDER)
    played = [_Round(each) for kind in (DECIDER, FINAL) for each in rounds.of(competition, kind)]
    rows: list[Row] = []
    for each in played:
        placed = out.keys() | {row.bot.pk for row in rows if row.bot}
        rest = [entry for entry in each.entrants if entry.bot_id not in placed]
        rows = [
            replace(row, too_close_to=row.too_close_to + each.close_to(row.bot, rest))
            for row in rows
        ] + each.ranking(rest, after=len(rows))
    return _with_the_rest(competition, rows, out)


def podium(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.rank and row.rank <= PODIUM]


def history(competition: Competition, *, most_rounds: int | None = None) -> list[Line]:
    """The practice rounds' figures, oldest first: all, or evenly spaced ones up to the latest."""
    practices = list(_finished_practices(competition).values_list("pk", flat=True))
    if most_rounds and practices:
        practices = practices[:: -ceil(len(practices) / most_rounds)]
    played = Entry.objects.filter(tournament__in=practices)
    played = played.select_related("tournament", "bot__entrant").order_by("tournament", "number")
    by_round = defaultdict(list)
    for entry in played.defer("bot__source", "tournament__orders", "tournament__tally"):
        by_round[entry.tournament].append(entry)
    lines: dict[str, Line] = {}
    for practice, playing in by_round.items():
        ranks = _ranks(_of_entrants(playing))
        for entry in [*ranks, *_of_marks(playing, competition)]:
            bot, at = entry.bot, practice.ended_at or practice.created_at
            line = lines.setdefault(bot.name, Line(_name(bot), bot.entrant, []))
            line.points.append(
                Point(practice.pk, at, bot.version, ranks.get(entry), entry.deals, entry.losses)
            )
    return list(lines.values())


def best_of(final: Tournament, *, among: Collection[Bot], places: int) -> list[Bot]:
    """All who tie for the last place go through."""
    playing = [entry for entry in _Round(final).entrants if entry.bot in among]
    ranks = _ranks(playing)
    return [entry.bot for entry in playing if ranks.get(entry, places + 1) <= places]


class _Round:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._entries = tournament.entries_with_bots()
        self._analysis = analyse(tournament, self._entries)
        self.entrants = _of_entrants(self._entries)

    def rows(self) -> list[Row]:
        assert self._tournament.competition
        marks = map(self._row, _of_marks(self._entries, self._tournament.competition))
        return sorted([*self.ranking(self.entrants), *marks], key=lambda row: row.loss_rate)

    def ranking(self, playing: list[Entry], *, after: int = 0) -> list[Row]:
        ranks = _ranks(playing)
        return [
            replace(
                self._row(entry),
                rank=after + rank,
                too_close_to=self.close_to(entry.bot, list(ranks)[place:]),
            )
            for place, (entry, rank) in enumerate(ranks.items(), 1)
        ]

    def close_to(self, bot: Bot | None, below: list[Entry]) -> list[str]:
        number = next(entry.number for entry in self._entries if entry.bot == bot)
        gaps = ((other, self._analysis.gap(number, other.number)) for other in _ranks(below))
        return [_name(other.bot) for other, gap in gaps if gap.holds(0)]

    def _row(self, entry: Entry) -> Row:
        count = self._analysis.overall[entry.number]
        return Row(
            name=_name(entry.bot),
            entrant=entry.bot.entrant,
            bot=entry.bot,
            round=self._tournament,
            deals=count.deals,
            losses=count.losses,
            forfeits=self._analysis.forfeits[entry.number],
            interval=self._analysis.interval(entry.number),
        )


def _finished_practices(competition: Competition) -> TournamentQuerySet:
    return rounds.of(competition, PRACTICE).filter(status=Tournament.Status.FINISHED)


def _name(bot: Bot) -> str:
    return bot.entrant.name if bot.entrant else bot.name


def _of_entrants(playing: list[Entry]) -> list[Entry]:
    return [entry for entry in playing if entry.bot.entrant and not entry.bot.entrant.is_removed]


def _of_marks(playing: list[Entry], competition: Competition) -> list[Entry]:
    """A mark that also fills seats is shown once."""
    marks = (entry for entry in reversed(playing) if entry.bot.name in competition.marks)
    return list({entry.bot_id: entry for entry in marks}.values())


def _ranks(playing: list[Entry]) -> dict[Entry, int]:
    """Best first, by loss rate. Equals share a rank."""
    figures = (Standing(each, each.deals, each.losses, Fraction(each.deals)) for each in playing)
    return {row.who: row.rank for row in ranked(figures) if row.rank}


def _with_the_rest(
    competition: Competition, rows: list[Row], withdrawn: dict[int, str]
) -> list[Row]:
    entered = {bot.entrant_id: bot for bot in entries.current(competition)}
    shown, rest = {row.entrant for row in rows}, []
    for entrant in competition.entrants.current():
        if entrant not in shown:
            bot = entered.get(entrant.pk)
            note = withdrawn.get(bot.pk, NOT_YET_PLAYED) if bot else NO_ENTRY
            rest.append(Row(name=entrant.name, entrant=entrant, bot=bot, note=note))
    return rows + rest
