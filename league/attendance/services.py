"""People coming, going and changing tables, while everyone else stays where they are."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db.models import QuerySet

from engine.rules import MAX_PLAYERS_WITH_ONE_PACK, MIN_PLAYERS
from league.common.errors import Refusal
from league.models import Attendance, Night, Player, Round, Seat, Table
from league.nights import seats
from league.nights.services import changing, require_not_closed
from league.seating import MAX_PLAYERS, Seating, most_at_a_table


def present(night: Night) -> QuerySet[Player]:
    return Player.objects.filter(attendances__night=night, attendances__has_left=False)


def tick(*, night: Night, players: Collection[Player]) -> None:
    """Before the first round: these, and only these, have come."""
    with changing(night):
        if night.current_round():
            raise Refusal("The night has started. Add and remove people from its page instead.")
        leave(night=night, players=set(present(night)) - set(players))
        arrive(night=night, players=players)


def arrive(*, night: Night, players: Collection[Player], table: Table | None = None) -> list[Seat]:
    """Latecomers take a seat from the next deal, or sit out if no table has room."""
    with changing(night):
        require_not_closed(night)
        if beaten := night.attendances.filter(player__in=players, out_after__isnull=False).first():
            raise Refusal(
                f"{beaten.player} is out of the knockout, and cannot be seated again.",
                field="players",
            )
        here = set(present(night))
        newcomers = [player for player in dict.fromkeys(players) if player not in here]
        if len(here) + len(newcomers) > MAX_PLAYERS:
            raise Refusal(f"A night has at most {MAX_PLAYERS} players.", field="players")
        round = night.current_round()
        for player in newcomers:
            Attendance.objects.update_or_create(
                night=night, player=player, defaults={"has_left": False}
            )
            if round and round.is_final and not round.deals.filter(hands__player=player).exists():
                raise Refusal("The final has started, so nobody new can join.")
        if newcomers:
            night.planned_rounds().delete()
        return find_seats(round, newcomers, table) if round else []


def leave(*, night: Night, players: Collection[Player]) -> None:
    with changing(night):
        require_not_closed(night)
        if not players:
            return
        night.planned_rounds().delete()
        going = night.attendances.filter(player__in=players)
        going.update(has_left=True)
        if round := night.current_round():
            unseat(round, players)
        # Someone ticked by mistake leaves no trace.
        played = Player.objects.filter(hands__deal__night=night)
        seated = Player.objects.filter(seats__round__night=night)
        going.exclude(player__in=played).exclude(player__in=seated).delete()


def merge_table(*, table: Table) -> list[Seat]:
    """Fill a table of one or two from those sitting out or, if they are too few, move it."""
    with changing(table.night):
        require_not_closed(table.night)
        round = table.night.current_round()
        movers = [seat.player for seat in seats.by_table(round).get(table, [])] if round else []
        if not round or not 0 < len(movers) < MIN_PLAYERS:
            raise Refusal(f"{table} does not need merging any more.")
        resting = [seat.player for seat in round.seats.filter(table=None)]
        if len(movers) + len(resting) >= MIN_PLAYERS:
            chairs = min(table.night.most_chairs or MAX_PLAYERS, MAX_PLAYERS_WITH_ONE_PACK)
            joining = resting[: chairs - len(movers)]
            unseat(round, joining)
            return find_seats(round, joining, table)
        unseat(round, movers)
        taken = find_seats(round, movers, extra_chairs=True)
        if not all(seat.table for seat in taken):
            raise Refusal(
                "No other table has room and a deal to play. Start the next round instead."
            )
        return taken


def deal_in_now(*, table: Table) -> None:
    """The cards had not been dealt yet, so those waiting need not sit a deal out."""
    with changing(table.night):
        require_not_closed(table.night)
        table.seats.update(arrived_after=None)


def unseat(round: Round, players: Collection[Player]) -> None:
    round.seats.filter(player__in=players).delete()
    _restart_stopped_tables(round)


def find_seats(
    round: Round,
    players: Iterable[Player],
    table: Table | None = None,
    *,
    extra_chairs: bool = False,
) -> list[Seat]:
    taken = [_find_seat(round, player, table, extra_chairs) for player in players]
    _restart_stopped_tables(round)
    return taken


def _find_seat(round: Round, player: Player, table: Table | None, extra_chairs: bool) -> Seat:
    """The free place that breaks fewest wishes, at the emptiest table, after the last player."""
    seating, wishes = seats.read(round), seats.wishes_of(round.night)
    in_use = {index: players for index, players in enumerate(seating.tables) if players}
    room = most_at_a_table(len(in_use))
    if table is None and not extra_chairs:
        room = min(room, round.night.most_chairs or room)
    played = Counter(round.deals.counted().values_list("table__number", flat=True))
    places = [
        (index, position)
        for index, players in in_use.items()
        if not round.deals_a_table or played[index + 1] < round.deals_a_table
        if len(players) < room and (table is None or table.number == index + 1)
        for position in range(len(players), 0, -1)
    ]
    if table and not places:
        raise Refusal(f"{table} has no room for {player}. Choose another table.", field="table")
    if not places:
        return round.seats.create(player=player)

    def drawbacks(place: tuple[int, int]) -> tuple[int, int]:
        return len(seats.unmet(_with(seating, player.pk, *place), wishes)), len(in_use[place[0]])

    index, position = min(places, key=drawbacks)
    table = round.night.tables.get(number=index + 1)
    row = list(round.seats.filter(table=table))
    new_seat = Seat(round=round, table=table, player=player, arrived_after=table.last_deal_number())
    row.insert(position, new_seat)
    for number, seat in enumerate(row):
        seat.position = number
        seat.save()
    return new_seat


def _with(seating: Seating, player: int, index: int, position: int) -> Seating:
    tables = list(seating.tables)
    tables[index] = (*tables[index][:position], player, *tables[index][position:])
    return replace(seating, tables=tuple(tables))


def _restart_stopped_tables(round: Round) -> None:
    """A table of fewer than three has no deal under way, so nobody need wait for its end."""
    for table in Table.objects.filter(seats__in=seats.waiting(round)).distinct():
        if len(seats.in_play(round, table)) < MIN_PLAYERS:
            table.seats.update(arrived_after=None)
