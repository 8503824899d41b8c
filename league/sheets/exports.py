from collections.abc import Iterator, Sequence
from itertools import groupby

from league.common import spreadsheets as writing
from league.common.names import Name
from league.models import League, Player
from league.sheets.reading import exported
from league.sheets.reading.results import FEWEST_PLAYERS, Occasion, Person, Result
from league.standings import Standing


def deals(league: League, kind: str) -> bytes:
    """Every deal that counts, in a form that can be imported again."""
    results = list(_results(league))
    largest_table = max((len(result.players) for result in results), default=FEWEST_PLAYERS)
    return writing.as_file(exported.rows(results, largest_table), kind)


def standings(rows: Sequence[Standing[Player]], kind: str) -> bytes:
    headings = ["Rank", "Player", "Deals", "Losses", "Loss rate", "Expected losses", "Score"]
    figures = (
        [
            row.rank,
            str(row.who),
            row.deals,
            row.losses,
            *(round(float(each), 4) for each in (row.loss_rate, row.expected, row.score)),
        ]
        for row in rows
    )
    return writing.as_file([headings, *figures], kind)


def _results(league: League) -> Iterator[Result]:
    # One query for deals and hands, so that a result coming in cannot fall between two.
    hands = list(
        league.deals.counted()
        .in_order_of_play("hands")
        .values_list(
            "uuid", "date", "night", "loser", "hands__player", "hands__seat", "hands__place"
        )
    )
    people = {
        each.pk: Person(Name(each.name, each.nickname), each.code) for each in league.players.all()
    }
    nights = {each.pk: Occasion(each.code, each.title) for each in league.nights.all()}
    for (uuid, date, night, loser), group in groupby(hands, key=lambda hand: hand[:4]):
        players, seats, places = zip(*(hand[4:] for hand in group), strict=True)
        away = sorted(
            (place, player) for place, player in zip(places, players, strict=True) if place
        )
        yield Result(
            where="",
            date=date,
            players=tuple(people[player] for player in players),
            loser=people[loser],
            id=uuid,
            night=nights.get(night),
            seats_known=None not in seats,
            away=tuple(people[player] for _, player in away),
        )
