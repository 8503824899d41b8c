"""Storing deals and changing them. Every change goes into the deal's log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.db import transaction

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league.errors import Refusal
from league.models import Account, Attendance, Change, Deal, Hand, Night, Player, Round, Table
from league.services import seats
from league.services.nights import changing, require_not_closed

Action = Change.Action


def next_dealer(players: Sequence[Player], last: Deal | None) -> Player:
    """The deal passes on in the order of play, past anyone who has left."""
    if last is None or last.dealer is None:
        return players[0]
    for order in (list(players), last.players):
        if last.dealer in order:
            after = order.index(last.dealer) + 1
            return next(
                (each for each in order[after:] + order[:after] if each in players), players[0]
            )
    return players[0]


def record(
    *,
    night: Night,
    players: Sequence[Player],
    loser: Player,
    by: Account | None,
    round: Round | None = None,
    table: Table | None = None,
    action: Action = Action.RECORDED,
    uuid: UUID | None = None,
) -> Deal:
    """At a table, `players` are in the order of play."""
    check_result(players, loser)
    with changing(night):
        deal = Deal(
            uuid=uuid or uuid4(),
            league=night.league,
            night=night,
            round=round,
            table=table,
            date=night.date,
            house_rules=night.house_rules,
            size=len(players),
            loser=loser,
        )
        if table:
            deal.number = table.last_deal_number() + 1
            deal.dealer = next_dealer(players, table.deals.counted().filter(round=round).last())
        deal.save()
        _store_hands(deal, players, seats_known=table is not None)
        deal.changes.create(action=action, account=by, after=_snapshot(deal))
        return deal


def type_in(
    *,
    night: Night,
    sheet_id: UUID,
    players: Sequence[Player],
    losers: Sequence[Player],
    by: Account,
    round: Round | None = None,
    table: Table | None = None,
) -> int:
    """Add a paper sheet, once however often it is sent. Returns how many deals were new."""
    with changing(night):
        seated = seats.in_play(round, table) if round and table else []
        in_order = [each for each in seated if each in players]
        in_order += [each for each in players if each not in seated]
        sheet = f"{[each.pk for each in in_order]} {[each.pk for each in losers]}"
        ids = [uuid5(sheet_id, f"{sheet} {row}") for row in range(len(losers))]
        if night.deals.filter(uuid__in=ids).exists():
            return 0
        for uuid, loser in zip(ids, losers, strict=True):
            deal = record(
                night=night,
                players=in_order,
                loser=loser,
                by=by,
                round=round,
                table=table,
                action=Action.TYPED_IN,
                uuid=uuid,
            )
            if not set(players) <= set(seated):
                deal.hands.update(seat=None)
        Night.objects.filter(pk=night.pk, status=Night.Status.PLANNED).update(
            status=Night.Status.OPEN
        )
        return len(losers)


def correct(
    *, deal: Deal, loser: Player, players: Sequence[Player] | None = None, by: Account | None
) -> None:
    with _logged(deal, Action.CORRECTED, by):
        before = deal.players
        players = before if players is None else players
        check_result(players, loser)
        if set(players) != set(before):
            # Where an added player sat is not known, so then nobody's neighbours are.
            seats_known = set(players) < set(before) and not deal.hands.filter(seat=None).exists()
            in_order = [each for each in before if each in players]
            in_order += [each for each in players if each not in before]
            deal.hands.all().delete()
            _store_hands(deal, in_order, seats_known=seats_known)
        elif loser != deal.loser:
            deal.hands.update(place=None)
        deal.loser, deal.size = loser, len(players)


def set_order(*, deal: Deal, away: Sequence[Player], by: Account | None) -> None:
    """Who got away first, second and so on. It may stop short, or be empty."""
    with _logged(deal, Action.ORDERED, by):
        if by is None and deal.night:
            require_not_closed(deal.night)
        if len(set(away)) != len(away) or not set(away) <= set(deal.players) - {deal.loser}:
            raise Refusal("Name each player who got away only once.")
        deal.hands.update(place=None)
        for place, player in enumerate(away, 1):
            deal.hands.filter(player=player).update(place=place)


def set_void(*, deal: Deal, is_void: bool, by: Account | None) -> None:
    with _logged(deal, Action.VOIDED if is_void else Action.RESTORED, by):
        deal.is_void = is_void


@contextmanager
def _logged(deal: Deal, action: Action, by: Account | None) -> Iterator[None]:
    with transaction.atomic(), changing(deal.night) if deal.night else nullcontext():
        deal.refresh_from_db(from_queryset=Deal.objects.select_for_update())
        before = _snapshot(deal)
        yield
        deal.save()
        if (after := _snapshot(deal)) != before:
            deal.changes.create(action=action, account=by, before=before, after=after)


def _snapshot(deal: Deal) -> dict[str, Any]:
    hands = list(deal.hands.values_list("place", "player"))
    return {
        "players": [player for _, player in hands],
        "loser": deal.loser_id,
        "away": [player for _, player in sorted(hand for hand in hands if hand[0])],
        "void": deal.is_void,
    }


def check_result(players: Sequence[Player], loser: Player) -> None:
    if len(set(players)) != len(players) or not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
        raise Refusal(f"A deal has {MIN_PLAYERS} to {MAX_PLAYERS} different players.")
    if loser not in players:
        raise Refusal(f"{loser} cannot have lost without playing. Tick them, or choose another.")


def _store_hands(deal: Deal, players: Sequence[Player], *, seats_known: bool) -> None:
    Hand.objects.bulk_create(
        Hand(deal=deal, player=player, seat=seat if seats_known else None)
        for seat, player in enumerate(players)
    )
    if deal.night:
        # Whoever played was there, even if the host never ticked them.
        Attendance.objects.bulk_create(
            (Attendance(night=deal.night, player=player, has_left=True) for player in players),
            ignore_conflicts=True,
        )
