"""Stores new deals. Taps, the API, paper sheets, online rooms and imports all come through here."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import cycle, islice

from django.utils import timezone

from engine.rules import MIN_PLAYERS
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Account, Change, Deal, Night, Player, Round, Table
from league.nights import dates
from league.nights.changing import changing
from league.nights.night_state import next_dealer
from league.nights.rounds import seats
from league.results import deal_rows, duplicate_taps, log
from league.results.deal_rows import DealRows
from league.results.validation import (
    MIN_NAMED_PLAYERS,
    NewDeal,
    OverridableRefusal,
    validate,
)


def record(
    deals: Sequence[NewDeal],
    *,
    by: Account | None,
    action: Change.Action = Change.Action.RECORDED,
    imported: DealRows | None = None,
    despite: tuple[type[OverridableRefusal], ...] = (),
) -> list[int]:
    """Validate, number, store and log these deals, all or none, and return their ids.

    They must have the same players, night and table, unless they are an import's. That passes their
    rows as `imported`, having made them before it locked the league. `despite` names the refusals
    to ignore.
    """
    if imported:
        with changing(imported.owner.league):
            validate(deals, fewest=MIN_NAMED_PLAYERS, despite=despite)
            _mark_present(deals)
            return _store(imported)
    night, table = deals[0].night, deals[0].table
    assert night
    with changing(table or night):
        fewest = MIN_NAMED_PLAYERS if deals[0].is_online else MIN_PLAYERS
        overridden = validate(deals, fewest=fewest, despite=despite)
        if not table:
            _check_still_in_the_league(night, deals[0].players)
        dates.before_recording(night)
        ids = _store_at_table(deals) if table else _store(deal_rows.of(deals))
        # Players who are seated at a table are already marked as present.
        if overridden or not table:
            _mark_present(deals)
        if table:
            # If a refusal was overridden, the players may be at other tables now. Changing the
            # whole night refreshes the tallies there.
            with changing(table.night) if overridden else nullcontext():
                duplicate_taps.match_waiting_taps(table, ids)
        Change.objects.bulk_create(
            Change(deal_id=pk, action=action, account=by, after=log.snapshot_of_new(deal))
            for pk, deal in zip(ids, deals, strict=True)
        )
        return ids


def _check_still_in_the_league(night: Night, players: Sequence[Player]) -> None:
    """Undoing an import can remove a player meanwhile, though never one who is at a table."""
    here = Player.objects.filter(league=night.league_id, pk__in=[each.pk for each in players])
    if here.count() < len(players):
        raise Refusal(say("That night, or one of those players, is no longer in the league."))


def _store_at_table(deals: Sequence[NewDeal]) -> list[int]:
    """A deal takes the table's next number, even if it was played before others."""
    table, round, players = deals[0].table, deals[0].round, deals[0].players
    assert table
    assert round
    last, played_at = table.deals_in(round).last(), deals[0].played_at
    first = players.index(next_dealer(players, last))
    dealt_by = islice(cycle(players), first, first + len(deals))
    turns = list(enumerate(dealt_by, table.last_deal_number() + 1))
    if played_at:
        seats.keep_waiting(round, table, arrived_since=played_at, through=turns[-1][0])
    elif last and last.time_of_play > timezone.now():
        # The server's clock has been put back, which must not change the order of play.
        played_at = last.time_of_play
    ids = _store(deal_rows.of(deals, turns=turns, played_at=played_at))
    if last and played_at and played_at < last.time_of_play:
        _reassign_dealers(ids[0], round, table)
    return ids


def _reassign_dealers(deal_id: int, round: Round, table: Table) -> None:
    """Work out the dealers again from this deal on, after it was inserted before later ones."""
    played = list(table.deals_in(round).prefetch_related("hands__player"))
    place = [deal.pk for deal in played].index(deal_id)
    before = played[place - 1] if place else None
    for deal in played[place:]:
        deal.dealer = next_dealer(deal.players, before)
        before = deal
    Deal.objects.bulk_update(played[place:], ["dealer"])


def _store(rows: DealRows) -> list[int]:
    rows.deals.insert()
    rows.hands.insert()
    return list(rows.ids)


def _mark_present(deals: Sequence[NewDeal]) -> None:
    """Add an attendance for anyone who played but was never ticked, and open a planned night."""
    came = {(night.pk, who.pk) for each in deals if (night := each.night) for who in each.players}
    deal_rows.missing_attendances(came).insert()
    for night in {each.night for each in deals if each.night}:
        night.open_if_planned()
