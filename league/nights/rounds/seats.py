"""Who sits where in one round. Functions that write must be called inside `changing`."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from engine.rules import MIN_PLAYERS
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Attendance, Deal, Night, Player, Round, Seat, Table, Wish
from league.nights.online import groups
from league.nights.paper import former_seats
from league.seating import Seating, most_at_a_table, placing, unmet_wishes


def by_table(round: Round) -> dict[Table, list[Seat]]:
    seats: dict[Table, list[Seat]] = defaultdict(list)
    for seat in round.seats.select_related("player", "table"):
        if seat.table:
            seats[seat.table].append(seat)
    return dict(sorted(seats.items(), key=lambda item: item[0].number))


def in_play(round: Round, table: Table) -> list[Player]:
    """The players of the deal under way, in the order of play."""
    seats = round.seats.filter(table=table).select_related("player")
    # Every tap asks this, and few tables have had a latecomer.
    if any(seat.arrived_after is not None for seat in seats):
        seats = seats.exclude(pk__in=waiting(round))
    return [seat.player for seat in seats]


def waiting(round: Round) -> QuerySet[Seat]:
    """Those who sat down during the deal under way, and join at the next."""
    return round.seats.filter(is_waiting())


def is_waiting() -> Q:
    """A filter for the seats of latecomers at whose table no deal has ended since they arrived."""
    later_deal = Deal.objects.counted().filter(
        round=OuterRef("round"), table=OuterRef("table"), number__gt=OuterRef("arrived_after")
    )
    return Q(~Exists(later_deal), arrived_after__isnull=False)


def keep_waiting(round: Round, table: Table, *, arrived_since: datetime, through: int) -> None:
    """Keep latecomers waiting when a deal from before their arrival is recorded late."""
    waiting(round).filter(table=table, arrived_at__gt=arrived_since).update(arrived_after=through)


def confirm_those_in_play(round: Round, table: Table) -> None:
    """Keep latecomers who have joined in play, even if the deal that they sat out is voided."""
    round.seats.filter(~is_waiting(), table=table).update(arrived_after=None)


def restore_players_of(undone: Deal) -> None:
    """After an undo, make those who joined since that deal wait again for its replacement."""
    assert undone.round
    assert undone.table
    assert undone.number
    next_number = undone.table.last_deal_number() + 1
    since = waiting(undone.round).filter(table=undone.table, arrived_after__gte=undone.number)
    since.update(arrived_after=next_number)
    counted = undone.round.deals.counted().filter(table=undone.table)
    highest = counted.aggregate(highest=Max("number", default=0))["highest"]
    in_play_now = undone.round.seats.filter(~is_waiting(), table=undone.table)
    joined = in_play_now.exclude(player__in=undone.players)
    joined.update(arrived_after=max(highest, undone.number - 1))


def read(round: Round) -> Seating:
    seats: dict[int | None, list[int]] = defaultdict(list)
    for number, player in round.seats.values_list("table__number", "player"):
        seats[number].append(player)
    sitting_out = seats.pop(None, ())
    return Seating.of({number: row for number, row in seats.items() if number}, sitting_out)


def write(round: Round, seating: Seating) -> None:
    """Replace the round's seats. A latecomer who was waiting still waits, even at another table."""
    latecomers = set(waiting(round).values_list("player", flat=True))
    before = {seat.player_id: seat for seat in round.seats.all()}
    round.seats.all().delete()
    seats = [Seat(round=round, player_id=player) for player in seating.sitting_out]
    tables = {table.number: table for table in round.night.tables.all()}
    for index, players in seating.in_use.items():
        table = tables.get(index + 1) or round.night.tables.create(number=index + 1)
        for position, player in enumerate(players):
            seat = Seat(round=round, table=table, player_id=player, position=position)
            if player in before and before[player].table_id == table.pk:
                seat.arrived_after = before[player].arrived_after
                seat.arrived_at = before[player].arrived_at
            elif player in latecomers:
                seat.arrived_after, seat.arrived_at = table.last_deal_number(), timezone.now()
            seats.append(seat)
    Seat.objects.bulk_create(seats)
    round.online_tables = groups.online_table_numbers(round.night, seating)
    round.save(update_fields=["online_tables"])


def check_playable(night: Night, seating: Seating) -> None:
    if not seating.in_use:
        raise Refusal(
            say("Everyone is sitting out. Seat at least three at a table."), field="tables"
        )
    if night.is_knockout and seating.sitting_out:
        raise Refusal(
            say(
                "Nobody can sit out in a knockout, because everyone must play the same number "
                "of deals."
            ),
            field="sitting_out",
        )
    most, online = most_at_a_table(len(seating.in_use)), groups.online_table_numbers(night, seating)
    for index, players in seating.in_use.items():
        least = night.fewest_players if index + 1 in online else MIN_PLAYERS
        if not least <= len(players) <= most:
            raise Refusal(
                say(
                    "Table {number} needs {least} to {most} players, and it has {count}.",
                    number=index + 1,
                    count=len(players),
                    least=least,
                    most=most,
                ),
                field="tables",
            )


def unmet(seating: Seating, wishes: Iterable[Wish]) -> list[Wish]:
    by_meaning = {wish.for_planner(): wish for wish in wishes}
    return [by_meaning[wish] for wish in unmet_wishes(seating, list(by_meaning))]


def match_to_attendance(night: Night) -> None:
    """Give a seat to everyone who is playing, and take it from everyone who is not."""
    attendances = list(night.attendances.order_by())
    if (round := night.current_round()) and not _seats_match(round, attendances):
        playing = night.still_in()
        _remember_seats_of_leavers(night, round)
        round.seats.exclude(player__in=playing).delete()
        seat(round, playing.exclude(seats__round=round))
    if any(each.has_left for each in attendances):
        # Someone ticked by mistake leaves no trace.
        played = Player.objects.filter(hands__deal__night=night)
        seated = Player.objects.filter(seats__round__in=night.started_rounds())
        gone = night.attendances.filter(has_left=True)
        gone.exclude(player__in=played).exclude(player__in=seated).delete()


def _seats_match(round: Round, attendances: Collection[Attendance]) -> bool:
    """Whether this round seats just those who play, none came late, and no leaver has a seat."""
    present = {each.player_id: each for each in attendances if not each.has_left}
    playing = {player for player, each in present.items() if each.out_after is None}
    taken = Seat.objects.filter(round__night=round.night_id, round__number__gte=round.number)
    seated = set()
    for round_id, player, arrived_after in taken.values_list("round", "player", "arrived_after"):
        if player not in present or arrived_after is not None:
            return False
        if round_id == round.pk:
            seated.add(player)
    return seated == playing


def _remember_seats_of_leavers(night: Night, round: Round) -> None:
    """Store leavers' seats in the current round and in future rounds that have been printed."""
    taken = Seat.objects.filter(round__night=night, round__number__gte=round.number)
    of_leavers = taken.filter(~is_waiting()).exclude(table=None).exclude(player__in=night.present())
    # In reverse order, because `former_seats.put_back` restores the newest row first.
    for each in of_leavers.select_related("round", "table").reverse():
        assert each.table
        if each.round == round or each.round.sheet_key(each.table) in night.printed:
            former_seats.remember(each)


def seat(
    round: Round,
    players: Iterable[Player],
    table: Table | None = None,
    *,
    extra_chairs: bool = False,
) -> list[Seat]:
    """Seat each player from the next deal, or sit them out if there is no space. Nobody moves."""
    taken = [_seat_one(round, player, table, extra_chairs) for player in players]
    # A table of fewer than three has no deal under way, so nobody need wait for its end.
    for awaited in Table.objects.filter(seats__in=waiting(round)).distinct():
        if len(in_play(round, awaited)) < MIN_PLAYERS:
            round.seats.filter(table=awaited).update(arrived_after=None)
    return taken


def deal_in_from_the_start(round: Round, players: Collection[Player]) -> None:
    """Let these players play the first deal, at tables where none has been recorded yet."""
    begun = round.deals.counted().values("table")
    round.seats.filter(player__in=players).exclude(table__in=begun).update(arrived_after=None)


def move(round: Round, players: Collection[Player], table: Table | None = None) -> list[Seat]:
    round.seats.filter(player__in=players).delete()
    return seat(round, players, table, extra_chairs=True)


def _seat_one(round: Round, player: Player, table: Table | None, extra_chairs: bool) -> Seat:
    night, seating = round.night, read(round)
    chairs = None if table or extra_chairs else night.chairs
    finished = round.tables_played_out()
    open_tables = [
        index
        for index in placing.tables_with_free_seats(seating, chairs)
        if index + 1 not in finished and (table is None or table.number == index + 1)
    ]
    if night.remote_players().contains(player):
        open_tables = [index for index in open_tables if index + 1 in round.online_tables]
    elif not table:
        # In the room, play with real cards. Only a knockout cannot wait for the next round.
        in_person = [index for index in open_tables if index + 1 not in round.online_tables]
        open_tables = in_person or (open_tables if night.is_knockout else [])
    place = placing.best_place(seating, player.pk, open_tables, night.planner_wishes())
    if place is None:
        if table:
            raise Refusal(
                say(
                    "{table} has no free chair for {name}. Choose another table.",
                    table=table,
                    name=player,
                ),
                field="table",
            )
        return round.seats.create(player=player)

    table = night.tables.get(number=place.table + 1)
    row = list(round.seats.filter(table=table))
    new_seat = Seat(round=round, table=table, player=player, arrived_after=table.last_deal_number())
    new_seat.arrived_at = timezone.now()
    row.insert(place.position, new_seat)
    for position, each in enumerate(row):
        each.position = position
        each.save()
    return new_seat
