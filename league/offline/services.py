"""Receiving a score that a phone kept, and counting it once."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import groupby
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from league.common.errors import PageIsOutdated, Refusal
from league.common.i18n import say
from league.common.names import Name
from league.models import Account, League, Night, OfflineNight, Player
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.changing import changing
from league.nights.rounds import seats
from league.nights.starting import services as starting
from league.offline import reviews, scores
from league.offline.reviews import KeptDeal
from league.players import services as roster
from league.results import recording
from league.results.validation import NewDeal, NightIsClosed

Status = OfflineNight.Status

MAX_WAITING = 50
# Beyond either of these, an organiser is asked about the date.
_CLOCK_ERROR, _LONGEST_WAIT = timedelta(hours=1), timedelta(days=60)


def receive(
    *,
    league: League,
    id: UUID,
    phone: UUID,
    score: scores.Score,
    started_at: datetime,
    waited: timedelta,
    sender: Player | None = None,
    by: Account | None = None,
) -> OfflineNight:
    """Store a score. Sending the same `id` again adds nothing.

    `started_at` and `waited` are the time of the first deal and the time since, by the phone's
    clock. An organiser's score counts at once unless something is in doubt. Any other waits.
    """
    with changing(league):
        if known := league.offline_nights.filter(uuid=id).first():
            return known
        if league.offline_nights.waiting().count() >= MAX_WAITING:
            raise Refusal(
                say("Too many results from phones are waiting. Ask an organiser to check them.")
            )
        now = timezone.now()
        is_wait_likely = -_CLOCK_ERROR < waited < _LONGEST_WAIT
        offline = league.offline_nights.create(
            uuid=id,
            phone=phone,
            sender=sender,
            started_at=now - min(max(waited, timedelta()), _LONGEST_WAIT),
            is_time_doubtful=not is_wait_likely or abs(now - waited - started_at) > _CLOCK_ERROR,
            score=scores.with_current_names(league, score),
            received_at=now,
        )
        if by and not (review := reviews.review(offline)).doubts:
            # If it is refused it waits, and the organiser sees the reason on trying again.
            with suppress(Refusal), transaction.atomic():
                _record(offline, review.deals, review.night, review.date, by)
        return offline


def count(
    *,
    offline: OfflineNight,
    day: date,
    night: Night | None,
    numbers: Collection[int],
    review_id: str,
    by: Account,
) -> Night:
    """Count the deals with these numbers, in `night` or else in a night of their own."""
    with changing(offline.league):
        _require_not_counted(offline)
        review = reviews.review(offline, day)
        if review.id != review_id:
            raise PageIsOutdated
        if not (deals := [deal for deal in review.deals if deal.number in numbers]):
            raise Refusal(say("Tick at least one deal."))
        return _record(offline, deals, night, day, by)


def decline(*, offline: OfflineNight) -> None:
    """The score is kept, and can still be counted later."""
    with changing(offline.league):
        _require_not_counted(offline)
        offline.status = Status.DECLINED
        offline.save(update_fields=["status"])


def _require_not_counted(offline: OfflineNight) -> None:
    offline.refresh_from_db(fields=["status", "score"])
    if offline.status == Status.COUNTED:
        raise Refusal(say("These results have already been counted."))


def _record(
    offline: OfflineNight, deals: Sequence[KeptDeal], night: Night | None, day: date, by: Account
) -> Night:
    league = offline.league
    if day > timezone.localdate(timezone=league.zone):
        raise Refusal(say("The date cannot be later than today."))
    players = _players_for(league, {each for deal in deals for each in deal.players})
    night = night or _night_of_its_own(league, day, len(players))
    with changing(night):
        # An open night is left for its host to close, since other tables may still be playing.
        is_only_planned = night.is_planned
        if is_only_planned:
            attendance.tick(night=night, players=set(players.values()))
        new = [
            NewDeal(
                list(dict.fromkeys(players[each] for each in deal.players)),
                players[deal.loser],
                night,
                seats_known=False,
                id=deal.id,
                played_at=deal.played_at,
            )
            for deal in deals
        ]
        for _, together in groupby(new, lambda deal: deal.players):
            recording.record(list(together), by=by, despite=(NightIsClosed,))
        if is_only_planned:
            # As it is closed in the same change, nothing else would untick those who never came.
            seats.match_to_attendance(night)
            nights.close(night=night, confirmed=True)
    # The deals say who played now, so no name is left here for a rename to miss.
    offline.score["people"] = [scores.Person(code="", name="") for _ in offline.score["people"]]
    offline.status, offline.night = Status.COUNTED, night
    offline.save()
    return night


def _players_for(league: League, people: set[Player | Name]) -> dict[Player | Name, Player]:
    """Add the newcomers to the league, and map everyone to their player."""
    names = sorted(each for each in people if isinstance(each, Name))
    roster.add(league=league, names=list({name.key: name for name in names}.values()))
    added = {name: player for name, player in roster.recognise(league, names).items() if player}
    return {each: added[each] if isinstance(each, Name) else each for each in people}


def _night_of_its_own(league: League, day: date, player_count: int) -> Night:
    # Two nights of one date need different titles.
    title = say("Scored on a phone") if league.nights.filter(date=day, title="").exists() else ""
    usual = starting.set_up_for_unplanned_night(league, player_count)
    return nights.create(league=league, set_up=replace(usual, date=day, title=title))
