"""Opening a room for each online table of a round, and dealing to the players that it seats."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from django.db.models import Count
from django.dispatch import receiver

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.models import OnlineDeal, Participant, Room
from games.online_nights import progress
from games.rooms import bot_seats, dealing, delays, room_cache, seating
from games.rooms import services as rooms
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Night, Player, Round
from league.nights.attendance import services as attendance
from league.nights.night_state import next_dealer
from league.nights.online.signals import online_round_changed
from league.nights.rounds import seats


@receiver(online_round_changed)
def open_missing_rooms(round: Round, **kwargs: Any) -> None:
    """Each opens with its first deal dealt. Other rooms are left alone: they must lock first."""
    opened = Room.objects.filter(round=round).values_list("table__number", flat=True)
    if not (missing := set(round.online_tables) - set(opened)):
        return
    night, rows = round.night, seats.by_table(round)
    new = [
        Room(league=night.league, night=night, round=round, table=table)
        for table in night.tables.filter(number__in=missing)
    ]
    for room in new:
        room.rules, room.fewest_seats, room.most_seats = night.rules, MIN_PLAYERS, MAX_PLAYERS
    rooms.add(*new)
    busy, away = progress.holding_cards(round), _away_from_the_stage_before(round)
    played = progress.deals_played(round)
    players, seated = {}, {}
    for room in new:
        assert room.table
        players[room] = [seat.player for seat in rows.get(room.table, ())]
        seated[room] = [
            _participant(room, player, seat, is_absent=player.pk in away)
            for player, seat in zip(
                players[room], _seat_numbers(night, players[room]), strict=False
            )
        ]
    # All at once, because every player is waiting.
    Participant.objects.bulk_create(chain.from_iterable(seated.values()))
    OnlineDeal.objects.bulk_create(
        _new_deal(room, seated[room], number=1, dealer=seated[room][0])
        for room in new
        if room.table
        and not played[room.table.number]
        and not why_no_deal(round, players[room], played=0, busy=busy)
    )


def why_no_deal(
    round: Round, players: Collection[Player], *, played: int, busy: Collection[int] = ()
) -> str:
    """Why a table with these players cannot begin a deal now, or else an empty string."""
    night = round.night
    if night.is_closed or played >= (round.deals_a_table or 0):
        return say("This table has played all its deals in this round.")
    if night.is_paused:
        return say("The night is paused.")
    if night.is_ending or has_reached_the_loss_limit(night):
        return say("The night is ending, so no more deals are played.")
    if len(players) < night.fewest_players:
        return say("This table is waiting for more players.")
    if late := next((each for each in players if each.pk in busy), None):
        return say("{name} is still finishing a deal at another table.", name=late)
    return ""


def has_reached_the_loss_limit(night: Night) -> bool:
    if night.is_knockout or night.ending != Night.Ending.LOSSES:
        return False
    losses = night.deals.counted().order_by().values("loser").annotate(losses=Count("pk"))
    return losses.filter(losses__gte=night.loss_limit).exists()


def deal_now(*, by: Participant) -> int:
    """Deal without the usual wait, and return the number of the deal that is then under way."""
    snapshot = room_cache.read(by.room.code).snapshot
    seating.require_access(snapshot, by)
    if not snapshot.is_playing:
        room = Room.objects.get(pk=by.room_id)
        assert room.round
        settle_seats(room.round, [room])
        deal_next(room)
    return OnlineDeal.objects.filter(room=by.room_id).count()


def settle_seats(round: Round, between_deals: Collection[Room]) -> None:
    """Let absent players go, fill small tables and admit latecomers, as an organiser would."""
    night = round.night
    let_absent_players_go(night, between_deals)
    sizes = dict(round.seats.order_by().values_list("table").annotate(Count("pk")))
    for room in between_deals:
        if room.table and 0 < sizes.get(room.table_id, 0) < MIN_PLAYERS and len(sizes) > 1:
            # If no other table has space, two play on with a bot.
            with suppress(Refusal):
                attendance.merge_table(table=room.table)
    awaited = set(seats.waiting(round).values_list("table", flat=True))
    for room in between_deals:
        if room.table and room.table_id in awaited:
            attendance.deal_in_now(table=room.table)


def deal_next(room: Room) -> None:
    """Deal to those whom the night seats here now. It does nothing if a deal is under way."""
    with rooms.locked_room(room, with_league=True) as snapshot:
        room, last = snapshot.room, snapshot.deal
        round, table = room.round, room.table
        assert round
        assert table
        if snapshot.is_playing:
            return
        if snapshot.is_round_over or not round.is_online_at(table) or (last and last.is_to_count):
            raise Refusal(say("This table has played all its deals in this round."))
        participants = [
            seating.participant_of_player(snapshot, seat.player) or _participant(room, seat.player)
            for seat in round.seats.filter(table=table).select_related("player")
        ]
        # In a knockout everyone is dealt in, so that staying away avoids no loss.
        participants = [
            each for each in participants if round.night.is_knockout or not each.is_absent
        ]
        players = [each.player.person for each in participants if each.player]
        played = progress.deals_played(round, table)[table.number]
        if reason := why_no_deal(round, players, played=played, busy=progress.holding_cards(round)):
            raise Refusal(reason)
        _reseat(room, participants, _seat_numbers(round.night, players))
        dealer = participants[players.index(next_dealer(players, table.deals_in(round).last()))]
        _new_deal(room, participants, number=last.number + 1 if last else 1, dealer=dealer).save()


def let_absent_players_go(night: Night, between_deals: Iterable[Room]) -> None:
    """They can join again like any latecomer. Someone who came in person stays at the night."""
    if night.is_knockout:
        return
    absent = Participant.objects.filter(room__in=between_deals, is_absent=True, bot="")
    by_person = [(each.player.person, each) for each in absent if each.player]
    remote = set(night.remote_players()) if by_person else set()
    if gone := [(person, each) for person, each in by_person if person in remote]:
        attendance.leave(night=night, players=[person for person, _ in gone])
        for _, each in gone:
            with rooms.locked_room(each.room):
                Participant.objects.filter(pk=each.pk).update(is_absent=False, seat=None)


def _away_from_the_stage_before(round: Round) -> set[int]:
    """Their table need not wait for the turn clock again."""
    if not round.night.is_knockout:
        return set()
    before = Participant.objects.filter(
        room__round__night=round.night_id, room__round__number=round.number - 1, is_absent=True
    )
    return set(progress.rooms_by_person(before))


def _participant(
    room: Room, player: Player, seat: int | None = None, *, is_absent: bool = False
) -> Participant:
    person = Participant.Kind.PERSON
    return Participant(
        room=room, kind=person, player=player, hue=player.hue, seat=seat, is_absent=is_absent
    )


def _seat_numbers(night: Night, players: Collection[Player]) -> Sequence[int]:
    """The night lists players in the order of play, but a room numbers its seats one way only."""
    return night.rules.order_of_play(0, max(len(players), MIN_PLAYERS))


def _reseat(room: Room, participants: Sequence[Participant], seat_numbers: Sequence[int]) -> None:
    room.participants.update(seat=None)
    for participant, seat in zip(participants, seat_numbers, strict=False):
        participant.seat = seat
        participant.save(update_fields=["seat"] if participant.pk else None)


def _new_deal(
    room: Room, participants: Sequence[Participant], *, number: int, dealer: Participant
) -> OnlineDeal:
    """Not saved yet. If there are too few players, it first gives a seat to a bot."""
    assert room.night
    rules = room.night.rules
    if len(participants) < MIN_PLAYERS:
        bot_seats.fill_table(room)
        participants = list(room.participants.exclude(seat=None))
        dealer = participants[(number - 1) % len(participants)]
    return OnlineDeal(
        room=room,
        number=number,
        house_rules=rules.to_dict(),
        seed=dealing.new_seed(),
        dealer=dealer.seat or 0,
        lineup=[each.pk for each in sorted(participants, key=lambda each: each.seat or 0)],
        has_picks=rules.deal == "piles",
        resumed_at=delays.now(),
    )
