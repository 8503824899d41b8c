"""Standings, always worked out from the deals that count."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction

from django.db.models import Count, F, Max, Q, QuerySet

from league.models import Deal, Hand, League, Night, Player, Season
from league.standings import Standing, deals_to_qualify, ranked


def season_of(night: Night) -> Season | None:
    return night.league.seasons.filter(starts_on__lte=night.date, ends_on__gte=night.date).first()


def of_league(league: League, season: Season | None = None) -> list[Standing[Player]]:
    deals = league.deals.counted()
    if season:
        deals = deals.filter(date__range=(season.starts_on, season.ends_on))
    rows = _count(league, deals)
    return ranked(rows, fewest_deals=deals_to_qualify(rows))


def of_night(night: Night) -> list[Standing[Player]]:
    rows = _count(night.league, night.deals.counted())
    return _rank_knockout(night, rows) if night.is_knockout else ranked(rows)


def _count(league: League, deals: QuerySet[Deal]) -> list[Standing[Player]]:
    by_table_size = (
        Hand.objects.filter(deal__in=deals)
        .values_list("player", "deal__size")
        .annotate(deals=Count("pk"), losses=Count("pk", filter=Q(deal__loser=F("player"))))
        .order_by()
    )
    played: Counter[int] = Counter()
    lost: Counter[int] = Counter()
    expected: dict[int, Fraction] = defaultdict(Fraction)
    for player, size, deals_played, losses in by_table_size:
        played[player] += deals_played
        lost[player] += losses
        expected[player] += Fraction(deals_played, size)
    return [
        Standing(
            each, played[each.pk], lost[each.pk], expected[each.pk], note="guest" * each.is_guest
        )
        for each in league.players.filter(pk__in=played)
    ]


def _rank_knockout(night: Night, rows: list[Standing[Player]]) -> list[Standing[Player]]:
    """By how far each got; then by losses in the final; then by all their losses."""
    final_losses = Counter(
        night.deals.counted().filter(round__is_final=True).values_list("loser", flat=True)
    )
    last_played = dict(
        night.deals.counted().values_list("hands__player").annotate(Max("round__number")).order_by()
    )
    attendances = {each.player_id: each for each in night.attendances.all()}
    stage = night.current_round()
    final_is_over = bool(
        stage and stage.is_final and final_losses.total() >= (stage.deals_a_table or 0)
    )

    def fate(player: Player) -> tuple[float, str]:
        came = attendances[player.pk]
        if came.out_after:
            return came.out_after, "out"
        # Going home after the final is not giving up.
        if came.has_left and not (
            final_is_over and stage and last_played[player.pk] == stage.number
        ):
            return last_played[player.pk] or 0, "left"
        return float("inf"), ""

    return ranked(
        (replace(row, note=fate(row.who)[1]) for row in rows),
        measure=lambda row: (-fate(row.who)[0], final_losses[row.who.pk], row.losses),
    )
