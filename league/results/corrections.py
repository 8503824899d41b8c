"""Changing a deal after it was recorded. Every change goes into the deal's log."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import EllipsisType

from engine.rules import MIN_PLAYERS
from league.common.dates import YEARS
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Account, Attendance, Change, Deal, Hand, Player, Round
from league.models.results import DealQuerySet
from league.nights.changing import changing
from league.nights.rounds import seats
from league.results import duplicate_taps, log
from league.results.validation import check_result, knocked_out_before, too_many_for_stage

Action = Change.Action


def correct(
    *,
    deal: Deal,
    by: Account | None,
    loser: Player | None = None,
    players: Sequence[Player] | None = None,
    whole_round: bool = False,
    away: Sequence[Player] | None = None,
    is_void: bool | None = None,
    date: datetime.date | EllipsisType | None = ...,
    whole_day: bool = False,
) -> None:
    """Changes what is given, all or nothing. `players` are in the order of play.

    `whole_round` makes the same change of players to the table's other deals of that round.
    `whole_day` gives the date to the other deals of that day from the same file.
    """
    with changing(deal.night or deal.league):
        deal.refresh_from_db()
        were = deal.players
        if loser or players is not None:
            are = were if players is None else players
            _set_result(deal, are, loser or deal.loser, by, seats_known=whole_round)
        if whole_round and players and deal.round and deal.table:
            if set(players) != set(were) and deal.round == deal.round.night.current_round():
                raise Refusal(
                    say(
                        "This round is still being played. "
                        "To change who is at a table, press “Choose who sits where” "
                        "on the night’s page. "
                        "You can correct the round’s deals there too."
                    ),
                    field="whole_round",
                )
            others = deal.round.deals.filter(table=deal.table).exclude(pk=deal.pk)
            correct_seats(deals=others, were=were, are=players, by=by)
            _reorder_seats(deal, players)
        if away is not None:
            _set_away(deal, away, by)
        if is_void is not None:
            _set_void(deal, is_void, by)
        if date is not ...:
            _set_date(deal, date, by, whole_day=whole_day)


def correct_seats(
    *, deals: DealQuerySet, were: Sequence[Player], are: Sequence[Player], by: Account | None
) -> None:
    """Change the players of these deals from `were` to `are`.

    A deal that differed from `were`, because of a leaver or a latecomer, keeps that difference.
    """
    for deal in deals.counted():
        before = deal.players
        players = [each for each in are if each in before or each not in were]
        for place, player in enumerate(before):
            if player not in were and player not in are:
                ahead = next((each for each in before[:place][::-1] if each in players), None)
                players.insert(players.index(ahead) + 1 if ahead else 0, player)
        if deal.loser not in players:
            raise Refusal(
                say(
                    "{name} lost {deal}. Correct that deal first.",
                    name=deal.loser,
                    deal=str(deal).lower(),
                )
            )
        with changing(deal.night or deal.league):
            _set_result(deal, players, deal.loser, by, seats_known=True)


def _set_result(
    deal: Deal, players: Sequence[Player], loser: Player, by: Account | None, *, seats_known: bool
) -> None:
    check_result(players, loser, fewest=min(deal.size, MIN_PLAYERS))
    with _logged(deal, Action.CORRECTED, by):
        hands = {hand.player: hand for hand in deal.hands.select_related("player")}
        if deal.round and (out := knocked_out_before(deal.round, set(players) - set(hands))):
            raise out
        is_same_people = set(players) == set(hands)
        places = {player: hand.place for player, hand in hands.items()}
        if not is_same_people or loser != deal.loser:
            places = {}
        # A new order says who sat where. Where an added player sat is not known, though.
        seats_known |= is_same_people and list(players) != list(hands)
        if [each for each in hands if each in players] == list(players):
            seats_known |= all(hand.seat is not None for hand in hands.values())
        deal.hands.all().delete()
        Hand.objects.bulk_create(
            Hand(deal=deal, player=each, seat=seat if seats_known else None, place=places.get(each))
            for seat, each in enumerate(players)
        )
        deal.loser, deal.size = loser, len(players)
    # `person`, because a void deal may still refer to a player who has since been merged.
    for player in players if deal.night else ():
        Attendance.objects.get_or_create(
            night=deal.night, player=player.person, defaults={"has_left": True}
        )


def _reorder_seats(deal: Deal, players: Sequence[Player]) -> None:
    """Put the round's seats in the corrected order, so that the next deal is right too."""
    assert deal.round
    row = list(deal.round.seats.filter(table=deal.table, player__in=players))
    in_order = sorted(row, key=lambda seat: players.index(seat.player))
    for seat, position in zip(in_order, [each.position for each in row], strict=True):
        seat.position = position
        seat.save()
    Round.objects.filter(pk=deal.round_id or 0, made_by=Round.MadeBy.NOBODY).update(
        made_by=Round.MadeBy.HAND
    )


def _set_away(deal: Deal, away: Sequence[Player], by: Account | None) -> None:
    """Store who got away first, second and so on. The list may be partial or empty."""
    if by is None and deal.night and not deal.source_id:
        deal.night.require_not_closed()
    if len(set(away)) != len(away) or not set(away) <= set(deal.players) - {deal.loser}:
        raise Refusal(
            say("Choose only players who got away in this deal. Choose each player once."),
            field="away",
        )
    with _logged(deal, Action.ORDERED, by):
        deal.hands.update(place=None)
        for place, player in enumerate(away, 1):
            deal.hands.filter(player=player).update(place=place)


def _set_void(deal: Deal, is_void: bool, by: Account | None) -> None:
    if deal.is_void and not is_void:
        if alias := next((each for each in deal.players if each.person != each), None):
            raise Refusal(
                say(
                    "{alias} has been merged into {name}. Correct who played first.",
                    alias=alias,
                    name=alias.person,
                )
            )
        if deal.round and deal.table and (refusal := too_many_for_stage(deal.round, deal.table, 1)):
            raise Refusal(say("{reason} Cancel one of the other deals first.", reason=refusal))
    if is_void and deal.round and deal.table:
        seats.confirm_those_in_play(deal.round, deal.table)
    with _logged(deal, Action.VOIDED if is_void else Action.RESTORED, by):
        deal.is_void = is_void
    if deal.table and not is_void:
        duplicate_taps.match_waiting_taps(deal.table, [deal.pk])


def _set_date(
    deal: Deal, date: datetime.date | None, by: Account | None, *, whole_day: bool
) -> None:
    """It writes in bulk, because one day of a file may have thousands of deals."""
    if date and date.year not in YEARS:
        raise Refusal(say("Check the year."), field="date")
    if deal.night_id:
        raise Refusal(
            say("This deal has the same date as its night. Change the night’s date instead."),
            field="date",
        )
    if date == deal.date:
        return
    same_day = deal.league.deals.filter(source=deal.source_id, night=None, date=deal.date)
    moving = same_day if whole_day and deal.date else same_day.filter(pk=deal.pk)
    lines = []
    for each in moving.prefetch_related("hands"):
        before, each.date = log.snapshot(each), date
        after = log.snapshot(each)
        lines.append(
            Change(deal=each, action=Action.CORRECTED, account=by, before=before, after=after)
        )
    moving.update(date=date)
    Change.objects.bulk_create(lines)
    deal.date = date


@contextmanager
def _logged(deal: Deal, action: Action, by: Account | None) -> Iterator[None]:
    before = log.snapshot(deal)
    yield
    deal.save()
    if (after := log.snapshot(deal)) != before:
        deal.changes.create(action=action, account=by, before=before, after=after)
