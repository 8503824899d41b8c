"""A league's deals or standings, written to a file. Each function returns how many rows it has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO

from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from league.common import spreadsheets, transactions
from league.common.errors import Refusal
from league.common.names import Name
from league.imports.name_matching import main_name
from league.imports.reading import exported
from league.imports.reading.location import NOWHERE
from league.imports.reading.results import FEWEST_PLAYERS, ExportedNight, Person, Result
from league.models import Deal, Hand, League, Player
from league.standings import Standing

DEALS_AT_A_TIME = 1000
_DAMAGED = _("A deal has lost its players, so the database is damaged. Restore a backup.")


def deals(league: League, kind: str, file: IO[bytes]) -> int:
    """Every deal that counts, in a form that can be imported again."""
    with transactions.consistent_read():
        largest_table = league.deals.counted().aggregate(most=Max("size"))["most"]
        has_nameless = league.players.filter(is_nameless=True).exists()
        size = largest_table or FEWEST_PLAYERS
        rows = exported.rows(_results(league), size, has_nameless=has_nameless)
        return spreadsheets.write(rows, kind, file)


def standings(rows: Sequence[Standing[Player]], kind: str, file: IO[bytes]) -> int:
    headings = ["Rank", "Player", "Deals", "Losses", "Loss rate", "Expected losses", "Score"]
    figures = (
        [
            row.rank,
            main_name(row.who),
            row.deals,
            row.losses,
            *(round(float(each), 4) for each in (row.loss_rate, row.expected, row.score)),
        ]
        for row in rows
    )
    return spreadsheets.write([headings, *figures], kind, file)


def _results(league: League) -> Iterator[Result]:
    people = {
        each.pk: Person(Name(each.name, each.nickname), each.code, each.is_nameless)
        for each in league.players.all()
    }
    titles = league.nights.values_list("pk", "code", "title")
    nights = {pk: ExportedNight(code, title) for pk, code, title in titles}
    in_order = list(league.deals.counted().in_order_of_play().values_list("pk", flat=True))
    for start in range(0, len(in_order), DEALS_AT_A_TIME):
        some = in_order[start : start + DEALS_AT_A_TIME]
        hands: dict[int, list[tuple[int, int | None, int | None]]] = defaultdict(list)
        dealt = Hand.objects.filter(deal__in=some).values_list("deal", "player", "seat", "place")
        for pk, player, seat, place in dealt:
            hands[pk].append((player, seat, place))
        columns = ("pk", "uuid", "date", "night", "loser", "size")
        stored = {row[0]: row for row in Deal.objects.filter(pk__in=some).values_list(*columns)}
        for pk, uuid, date, night, loser, size in map(stored.__getitem__, some):
            if len(hands[pk]) != size:
                raise Refusal(str(_DAMAGED))
            away = sorted((place, player) for player, _, place in hands[pk] if place)
            yield Result(
                where=NOWHERE,
                date=date,
                players=tuple(people[player] for player, _, _ in hands[pk]),
                loser=people[loser],
                id=uuid,
                night=nights.get(night),
                seats_known=all(seat is not None for _, seat, _ in hands[pk]),
                away=tuple(people[player] for _, player in away),
            )
