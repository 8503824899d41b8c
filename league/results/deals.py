"""Storing deals and changing them. Every change goes into the deal's log."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league.common.errors import Refusal
from league.leagues.services import touch
from league.models import Account, Attendance, Change, Deal, Hand, Night, Player, Round, Table
from league.nights.services import changing, require_not_closed

Action = Change.Action
MAX_DEALS_A_NIGHT = 10_000


def next_dealer(players: Sequence[Player], last: Deal | None) -> Player:
    """The deal passes on in the order of play, past anyone who has left."""
    if last is None or last.dealer is None:
        return players[0]
    order = list(players) if last.dealer in players else last.players
    after = order.index(last.dealer) + 1 if last.dealer in order else 0
    return next((each for each in order[after:] + order[:after] if each in players), players[0])


def record(
    *,
    night: Night,
    players: Sequence[Player],
    loser: Player,
    by: Account | None,
    round: Round | None = None,
    table: Table | None = None,
    seats_known: bool = True,
    action: Action = Action.RECORDED,
    id: UUID | None = None,
) -> Deal:
    """Call this while `changing` the night. `players` are in the order of play."""
    check_result(players, loser)
    if night.deals.count() >= MAX_DEALS_A_NIGHT:
        raise Refusal(f"A night has at most {MAX_DEALS_A_NIGHT:,} deals. Start another.")
    if night.status == Night.Status.PLANNED:
        night.status = Night.Status.OPEN
        night.save()
    deal = Deal(
        uuid=id or uuid4(),
        league_id=night.league_id,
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
        played = table.deals.counted().filter(round=round).select_related("dealer")
        deal.dealer = next_dealer(players, played.last())
    deal.save()
    hands = _store_hands(deal, players, seats_known=seats_known)
    deal.changes.create(action=action, account=by, after=_snapshot(deal, hands))
    return deal


def correct(
    *, deal: Deal, loser: Player, players: Sequence[Player] | None = None, by: Account | None
) -> None:
    with _logged(deal, Action.CORRECTED, by):
        before = deal.players
        players = before if players is None else players
        check_result(players, loser, fewest=min(deal.size, MIN_PLAYERS))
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
            raise Refusal("Name only players of this deal who got away, each once.", field="away")
        deal.hands.update(place=None)
        for place, player in enumerate(away, 1):
            deal.hands.filter(player=player).update(place=place)


def set_void(*, deal: Deal, is_void: bool, by: Account | None) -> None:
    with _logged(deal, Action.VOIDED if is_void else Action.RESTORED, by):
        deal.is_void = is_void


@contextmanager
def _logged(deal: Deal, action: Action, by: Account | None) -> Iterator[None]:
    with transaction.atomic(), changing(deal.night) if deal.night else nullcontext():
        touch(deal.league_id)
        deal.refresh_from_db()
        before = _snapshot(deal, deal.hands.all())
        yield
        deal.save()
        if (after := _snapshot(deal, deal.hands.all())) != before:
            deal.changes.create(action=action, account=by, before=before, after=after)


def _snapshot(deal: Deal, hands: Iterable[Hand]) -> dict[str, Any]:
    places = [(hand.place, hand.player_id) for hand in hands]
    return {
        "players": [player for _, player in places],
        "loser": deal.loser_id,
        "away": [player for _, player in sorted(each for each in places if each[0])],
        "void": deal.is_void,
    }


def check_result(players: Sequence[Player], loser: Player, *, fewest: int = MIN_PLAYERS) -> None:
    if len(set(players)) != len(players) or not fewest <= len(players) <= MAX_PLAYERS:
        raise Refusal(f"A deal has {fewest} to {MAX_PLAYERS} different players.", field="players")
    if loser not in players:
        raise Refusal(
            f"{loser} cannot have lost without playing. Add them, or choose another.",
            field="loser",
        )


def _store_hands(deal: Deal, players: Sequence[Player], *, seats_known: bool) -> list[Hand]:
    if deal.night:
        # Whoever played was there, even if the host never ticked them.
        Attendance.objects.bulk_create(
            (Attendance(night=deal.night, player=player, has_left=True) for player in players),
            ignore_conflicts=True,
        )
    return Hand.objects.bulk_create(
        Hand(deal=deal, player=player, seat=seat if seats_known else None)
        for seat, player in enumerate(players)
    )
