"""A deal's log: what each line stores, and how it reads."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NotRequired, TypedDict

from django.db.models import QuerySet
from django.template.defaultfilters import date as format_date

from league.common.names import in_words
from league.models import Change, Deal, League, Player
from league.results.admission import NewDeal


class Snapshot(TypedDict):
    players: list[int]
    loser: int
    away: list[int]
    void: bool
    # Only of a deal with no night.
    date: NotRequired[str | None]


def snapshot(deal: Deal) -> Snapshot:
    players = [hand.player_id for hand in deal.hands.all()]
    taken = Snapshot(players=players, loser=deal.loser_id, away=deal.away_ids, void=deal.is_void)
    if deal.night_id is None:
        taken["date"] = deal.date.isoformat() if deal.date else None
    return taken


def date_in(taken: Snapshot) -> date | None:
    return date.fromisoformat(text) if (text := taken.get("date")) else None


def snapshot_of_new(deal: NewDeal) -> Snapshot:
    players, away = ([each.pk for each in group] for group in (deal.players, deal.away))
    return Snapshot(players=players, loser=deal.loser.pk, away=away, void=False)


def lines(league: League, changes: QuerySet[Change]) -> list[tuple[Change, str]]:
    players = league.players.in_bulk()
    return [
        (change, " ".join(_differences(change.before, change.after, players)))
        for change in changes.select_related("account", "deal__table")
    ]


def _differences(
    before: Snapshot | None, after: Snapshot, players: Mapping[int, Player]
) -> Iterator[str]:
    def names(ids: Sequence[int]) -> str:
        return in_words(players.get(pk, "someone since deleted") for pk in ids)

    if before is None or before["void"] != after["void"]:
        yield f"{names([after['loser']])} lost, among {names(after['players'])}."
        return
    if before["loser"] != after["loser"]:
        yield f"{names([after['loser']])} lost, not {names([before['loser']])}."
    if added := [pk for pk in after["players"] if pk not in before["players"]]:
        yield f"{names(added)} played too."
    if removed := [pk for pk in before["players"] if pk not in after["players"]]:
        yield f"{names(removed)} did not play."
    if not (added or removed) and before["players"] != after["players"]:
        yield f"Order of play: {names(after['players'])} (was {names(before['players'])})."
    if before["away"] != after["away"]:
        was = f" (was {names(before['away'])})" if before["away"] else ""
        yield f"Order of getting away: {names(after['away']) or 'not known'}{was}."
    if before.get("date") != after.get("date"):
        was, now = (format_date(date_in(each), "j F Y") or "none" for each in (before, after))
        yield f"Date: {now} (was {was})."
