"""Writing the same deals down in every way that a club might."""

import json
from datetime import date, timedelta
from itertools import zip_longest
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal

NAMES = ["Anu", "Bilal", "Zoë", "Sam (Big)", "Mary Ann", "ਜੀਤ", "Dara", "Chen"]


class Deal(NamedTuple):
    day: date
    # In the order of getting away, the loser last.
    order: list[str]


def random_deals(dice):
    family, day, deals = dice.sample(NAMES, dice.randint(4, 8)), date(2024, 11, 13), []
    for _ in range(dice.randint(3, 6)):
        came = dice.sample(family, dice.randint(3, len(family)))
        deals += [Deal(day, dice.sample(came, len(came))) for _ in range(dice.randint(2, 5))]
        day += timedelta(dice.choice([7, 14, 35]))
    return deals


def everyone(deals):
    return sorted({name for deal in deals for name in deal.order})


def grid(write, absent=""):
    """`write` takes a place, from 1, and the number at the table."""

    def rows(deals):
        def cell(name, order):
            return write(order.index(name) + 1, len(order)) if name in order else absent

        names = everyone(deals)
        return [names, *([cell(name, deal.order) for name in names] for deal in deals)]

    return rows


def marks(played, lost, absent=""):
    return grid(lambda place, size: lost if place == size else played, absent)


places = grid(lambda place, size: place)
points = grid(lambda place, size: 12 * (size - place) - 5)


def with_extras(deals):
    names, *rows = grid(lambda place, size: place, "DNP")(deals)
    return [
        [f"{name} {word}" for name in names for word in ("Drink", "Place")],
        *([cell for place in row for cell in ("Tea", place)] for row in rows),
    ]


def with_helpers(layout):
    def rows(deals):
        names, *written = layout(deals)
        return [
            ["Lfd", *names, "At table", "Late"],
            *(
                [number, *row, len(deal.order), "TRUE" if number % 3 else "FALSE"]
                for number, (row, deal) in enumerate(zip(written, deals, strict=True), 1)
            ),
        ]

    return rows


def in_order(deals):
    most = max(len(deal.order) for deal in deals)
    padded = (deal.order + [""] * (most - len(deal.order)) for deal in deals)
    return [[ordinal(n) for n in range(1, most + 1)], *padded]


def pairs(name, score):
    def rows(deals):
        most = max(len(deal.order) for deal in deals)
        written = [
            [cell for who in sorted(order) for cell in (who, 40 - 9 * order.index(who))]
            for _, order in deals
        ]
        header = [f"{word}{n}" for n in range(1, most + 1) for word in (name, score)]
        return [header, *(row + [""] * (2 * most - len(row)) for row in written)]

    return rows


def log(deals):
    return [["Players", "Loser"], *([", ".join(sorted(order)), order[-1]] for _, order in deals)]


def dated(heading, write):
    return lambda deals: [[heading], *([write(deal.day)] for deal in deals)]


def once_a_night(deals):
    days = [deal.day for deal in deals]
    return [["Date"], *([day if n == days.index(day) else ""] for n, day in enumerate(days))]


def in_parts(deals):
    return [["Year", "Month", "Day"], *([day.year, day.month, day.day] for day, _ in deals)]


def beside(left, right):
    return [[*one, *other] for one, other in zip(left, right, strict=True)]


def sideways(rows):
    return list(zip_longest(*rows, fillvalue=""))


def row_a_player(deals):
    return [
        ["Date", "Game", "Player", "Place"],
        *(
            [day, number, who, order.index(who) + 1]
            for number, (day, order) in enumerate(deals)
            for who in sorted(order)
        ),
    ]


def bg_stats(deals, write):
    names = everyone(deals)
    plays = [
        {
            "uuid": str(number),
            "gameRefId": 1,
            "playDate": f"{day} 20:00:00",
            "playerScores": [
                {"playerRefId": names.index(who), "winner": who == order[0]}
                | write(order.index(who) + 1)
                for who in sorted(order)
            ],
        }
        for number, (day, order) in enumerate(deals)
    ]
    players = [{"id": number, "name": name} for number, name in enumerate(names)]
    return json.dumps({"games": [{"id": 1, "name": "Thulla"}], "players": players, "plays": plays})
