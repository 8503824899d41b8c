"""Proposing, adjusting and starting a night's rounds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from math import ceil
from secrets import randbits

from django.utils import timezone

from engine.rules import MAX_PLAYERS_WITH_ONE_PACK, MIN_PLAYERS
from league.attendance import services as attendance
from league.common.errors import Refusal
from league.models import Night, Player, Round, Seat
from league.nights import knockout, seats
from league.nights.elimination import MOST_IN_A_FINAL
from league.nights.services import changing, require_not_closed
from league.seating import MAX_ROUNDS, Brief, Seating, most_at_a_table, suggest_tables, table_sizes
from league.standings import services as standings


def propose(*, night: Night) -> None:
    """Plan the rounds still to come, in place of any earlier proposal."""
    # Here, not above, because it loads numba, which no other page has to wait for.
    from league.seating import planner

    current, players = night.current_round(), _next_players(night)
    # Planning can take seconds, so the night is not locked meanwhile.
    plan = planner.plan(_brief(night, current, players))
    with changing(night):
        if (night.current_round(), _next_players(night)) != (current, players):
            raise Refusal("The night changed while the seating was being planned. Try again.")
        _replace_proposal(night, plan)


@contextmanager
def keeping_a_proposal(night: Night) -> Iterator[None]:
    """A change of people, wishes or set-up drops the rounds to come. This plans them again."""
    had_proposal = night.planned_rounds().exists()
    yield
    if had_proposal and not night.planned_rounds().exists():
        with suppress(Refusal):  # such as too few left to play
            propose(night=night)


def propose_in_order(*, night: Night) -> Round:
    """A next round filled in alphabetical order, as a start for seating everyone by hand."""
    with changing(night):
        brief = _brief(night, night.current_round(), _next_players(night))
        waiting = iter(brief.players)
        sizes = table_sizes(len(brief.players), brief.tables, brief.chairs)
        tables = tuple(tuple(next(waiting) for _ in range(size)) for size in sizes)
        return _replace_proposal(night, [Seating(tables, tuple(waiting))])[0]


def swap(*, round: Round, first: Player, second: Player) -> None:
    with changing(round.night):
        _require_still_to_finish(round)
        pair = list(round.seats.filter(player__in=[first, second]))
        if len(pair) != 2:
            raise Refusal("Choose two different people from this round.")
        places = [(seat.table_id, seat.position) for seat in pair]
        for seat, place in zip(pair, reversed(places), strict=True):
            seat.table_id, seat.position = place
            seat.save()


def seat_by_hand(*, round: Round, seating: Seating) -> None:
    with changing(round.night):
        _require_still_to_finish(round)
        if _everyone_in(seating) != _everyone_in(seats.read(round)):
            raise Refusal("People have come or gone since this page was opened. Open it again.")
        in_use = {n: players for n, players in enumerate(seating.tables, 1) if players}
        most = most_at_a_table(len(in_use))
        if not in_use:
            raise Refusal(
                "Everyone is sitting out. Seat at least three at a table.", field="tables"
            )
        if round.night.is_knockout and seating.sitting_out:
            raise Refusal(
                "Nobody sits out in a knockout, since all must play as many deals.",
                field="sitting_out",
            )
        for number, players in in_use.items():
            if not MIN_PLAYERS <= len(players) <= most:
                raise Refusal(
                    f"Table {number} has {len(players)}. It needs {MIN_PLAYERS} to {most}.",
                    field="tables",
                )
        seats.write(round, seating)


def start(*, round: Round) -> None:
    """Publish a proposed round. Pressing the button twice starts it once."""
    night = round.night
    with changing(night):
        if night.rounds.filter(pk=round.pk, started_at__isnull=False).exists():
            return
        players = {player.pk for player in _next_players(night)}
        if night.planned_rounds().first() != round or _everyone_in(seats.read(round)) != players:
            raise Refusal("This seating is out of date. Plan it again.")
        if night.is_knockout:
            knockout.end_stage(night)
        round.started_at = timezone.now()
        round.save()
        night.status = Night.Status.OPEN
        night.save()


def why_no_next_round(night: Night) -> str | None:
    current = night.current_round()
    if current is None:
        return None
    if night.is_knockout:
        return knockout.why_no_next_stage(night, current)
    if night.ending == Night.Ending.ROUNDS and current.number >= night.round_count:
        return "This is the last round. To play another, change the night’s set-up."
    return None


def _next_players(night: Night) -> list[Player]:
    require_not_closed(night)
    if reason := why_no_next_round(night):
        raise Refusal(reason)
    players = knockout.survivors(night) if night.is_knockout else list(attendance.present(night))
    if len(players) < MIN_PLAYERS:
        raise Refusal(f"Getaway needs at least three players, and this night has {len(players)}.")
    return players


def _brief(night: Night, current: Round | None, players: Sequence[Player]) -> Brief:
    is_mixer = night.format == Night.Format.MIXER
    rounds_left = night.round_count - (current.number if current else 0)
    tables, chairs = _furniture(night, len(players))
    return Brief(
        players=[player.pk for player in players],
        tables=tables,
        chairs=chairs,
        # In the other formats each round depends on the results of the one before.
        rounds=min(max(rounds_left, 1), MAX_ROUNDS) if is_mixer else 1,
        played=[seats.read(each) for each in night.rounds.filter(started_at__isnull=False)],
        earlier=_earlier_tables(night),
        wishes=[wish.for_planner() for wish in night.wishes.all()],
        ranking=_ranking(night, players) if night.format == Night.Format.SWISS else (),
        seed=randbits(63),
    )


def _furniture(night: Night, players: int) -> tuple[int, int]:
    """How many tables to use, and the most chairs at each."""
    chairs = None if night.is_knockout else night.most_chairs
    tables = night.most_tables or max(suggest_tables(players), ceil(players / (chairs or players)))
    if night.is_knockout and players > tables * most_at_a_table(tables):
        tables = ceil(players / MAX_PLAYERS_WITH_ONE_PACK)
    tables = min(tables, players // MIN_PLAYERS)
    most = most_at_a_table(tables)
    return tables, min(chairs or most, most)


def _ranking(night: Night, players: Sequence[Player]) -> list[int]:
    """Best first: by tonight's results, then by the season's. The unknown count as average."""
    measures = [
        {row.who: row.score for row in rows if row.deals}
        for rows in (
            standings.of_night(night),
            standings.of_league(night.league, standings.season_of(night)),
        )
    ]
    best_first = sorted(players, key=lambda player: [each.get(player, 1) for each in measures])
    return [player.pk for player in best_first]


def _earlier_tables(night: Night) -> list[list[int]]:
    season = standings.season_of(night)
    since = season.starts_on if season else night.date - timedelta(days=365)
    earlier = Seat.objects.filter(
        round__night__in=night.league.nights.filter(date__range=(since, night.date)).exclude(
            pk=night.pk
        ),
        round__started_at__isnull=False,
        table__isnull=False,
    )
    tables = defaultdict(list)
    for round, table, player in earlier.values_list("round", "table", "player"):
        tables[round, table].append(player)
    return list(tables.values())


def _replace_proposal(night: Night, plan: Sequence[Seating]) -> list[Round]:
    night.planned_rounds().delete()
    rounds = []
    for number, seating in enumerate(plan, night.rounds.count() + 1):
        round = Round(night=night, number=number)
        if night.is_knockout:
            round.is_final = len(_everyone_in(seating)) <= MOST_IN_A_FINAL
            round.deals_a_table = night.deals_in_final if round.is_final else night.deals_a_stage
        round.save()
        seats.write(round, seating)
        rounds.append(round)
    return rounds


def _everyone_in(seating: Seating) -> set[int]:
    return set(seating.sitting_out).union(*seating.tables)


def _require_still_to_finish(round: Round) -> None:
    night = round.night
    require_not_closed(night)
    if round != night.current_round() and round not in night.planned_rounds():
        raise Refusal("That round is over, or has been planned again.")
