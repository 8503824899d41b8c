"""Random deals are written in every layout, among other figures. Each is read right, or stops."""

import os
from collections import Counter
from datetime import date, timedelta
from itertools import groupby
from random import Random

import pytest

from league.common.errors import Refusal
from tests.league.imports import layouts
from tests.league.imports.helpers import as_csv, read
from tests.league.imports.layouts import Deal, grid, marks

pytestmark = pytest.mark.slow

SEEDS = int(os.environ.get("TEST_SHEET_SEEDS", "12"))
# The reader's guesses and checks look at 2,000 deals at most.
LONG_ENOUGH_TO_BE_SAMPLED = 2100
LOWEST, HIGHEST = {"lost": "lowest"}, {"lost": "highest"}


def some_deals(dice, count):
    family, day, deals = dice.sample(layouts.NAMES, dice.randint(4, 7)), date(1995, 1, 13), []
    while len(deals) < count:
        came = dice.sample(family, dice.randint(max(3, len(family) - 2), len(family)))
        night = dice.randint(2, 5 + count // 200)
        deals += [Deal(day, dice.sample(came, len(came))) for _ in range(night)]
        day += timedelta(dice.choice([7, 14]))
    return deals[:count]


def scored(dice):
    def rows(deals):
        names = layouts.everyone(deals)
        scores = (
            dict(zip(order, sorted(dice.sample(range(60), len(order)))[::-1], strict=True))
            for _, order in deals
        )
        return [names, *([each.get(name, "") for name in names] for each in scores)]

    return rows


def running(layout):
    def rows(deals):
        names, *written = layout(deals)
        sums, totals = [0] * len(names), []
        for row in written:
            sums = [total + (cell or 0) for total, cell in zip(sums, row, strict=True)]
            totals.append(["" if cell == "" else n for n, cell in zip(sums, row, strict=True)])
        return [names, *totals]

    return rows


up_and_down = grid(lambda place, size: (place == 1) - (place == size))
# Each takes the dice. All but the lists are grids, which can have rows of totals.
GRIDS = {
    "0 and 1": (lambda dice: marks(0, 1), {}),
    "x and L": (lambda dice: marks("x", "L", "-"), {}),
    "own words": (lambda dice: marks("safe", "caught"), {}),
    "places": (lambda dice: layouts.places, {}),
    "places and drinks": (lambda dice: layouts.with_extras, {}),
    "points": (scored, LOWEST),
    "few points": (lambda dice: grid(lambda place, size: size - place), LOWEST),
    "up and down": (lambda dice: up_and_down, LOWEST),
    "cards left": (lambda dice: grid(lambda place, size: 3 * (place - 1), "DNP"), HIGHEST),
    "running points": (lambda dice: running(scored(dice)), LOWEST),
    "running losses": (lambda dice: running(marks(0, 1)), HIGHEST),
    "running up and down": (lambda dice: running(up_and_down), LOWEST),
}
LISTS = {
    "names in order": (lambda dice: layouts.in_order, {}),
    "pairs": (lambda dice: layouts.pairs("player", "score"), LOWEST),
    "pairs in German": (lambda dice: layouts.pairs("Spieler", "Punkte"), LOWEST),
    "log": (lambda dice: layouts.log, {}),
}


def extra_columns(dice, deals):
    """Most have headings that no list of words would know."""
    nights = [list(night) for _, night in groupby(deals, lambda deal: deal.day)]
    return {
        "Partie": range(1, len(deals) + 1),
        "Runde": [n for night in nights for n in range(1, len(night) + 1)],
        "Abend": [n for n, night in enumerate(nights, 1) for _ in night],
        "Wertung": [dice.randint(900, 1300) for _ in deals],
        "Rating": [dice.randint(1, 9) for _ in deals],
        "Anzahl": [len(deal.order) for deal in deals],
        "Spät": [dice.choice(["TRUE", "FALSE"]) for _ in deals],
        "Notiz": [dice.choice(["", "", "", "total wipeout", "close one"]) for _ in deals],
        "Geber": [dice.choice(deal.order) for deal in deals],
    }


def total_of(rows, start, label):
    def add(cells):
        return sum(n if isinstance(n, int) else n in ("L", "caught") for n in cells)

    return [label, *[""] * (start - 1), *map(add, list(zip(*rows, strict=True))[start:])]


def sheet(dice, deals, layout):
    write, answers = (GRIDS | LISTS)[layout]
    extras = dict(dice.sample(sorted(extra_columns(dice, deals).items()), dice.randint(0, 3)))
    header, *rows = write(dice)(deals)
    header = ["Date", *extras, *header]
    rows = [
        [deal.day, *(column[n] for column in extras.values()), *row]
        for n, (deal, row) in enumerate(zip(deals, rows, strict=True))
    ]
    rows = rows[::-1] if dice.random() < 0.3 else rows
    if layout in GRIDS and "running" not in layout and "drinks" not in layout:
        start, label = 1 + len(extras), dice.choice(["Total", "Summe", ""])
        foot = [total_of(rows, start, label)] * (dice.random() < 0.5)
        if dice.random() < 0.25:
            nights = [list(night) for _, night in groupby(rows, lambda row: row[0])]
            rows = [
                row
                for night in nights
                for row in [*night, total_of(night, start, dice.choice([label, night[0][0]]))]
            ]
        rows += foot
    rows = [header, *rows]
    return as_csv(layouts.sideways(rows) if dice.random() < 0.25 else rows), answers


def long_sheet(dice, deals, headings):
    ratings = {name: dice.randint(900, 1300) for name in layouts.everyone(deals)}
    rows = [
        [number, day, who, 50 - 7 * order.index(who) + dice.randint(0, 6), ratings[who]]
        for number, (day, order) in enumerate(deals, 1)
        for who in sorted(order)
    ]
    width = dice.choice([4, 5])
    return as_csv(row[:width] for row in [headings, *rows]), LOWEST


LONG = {
    "a row a player": ["Game", "Date", "Player", "Score", "Rating"],
    "a row a player in Spanish": ["Partida", "Fecha", "Jugador", "Puntos", "Nivel"],
}


def outcome(layout, seed):
    dice = Random(f"{layout} {seed}")
    count = (
        LONG_ENOUGH_TO_BE_SAMPLED if seed == 0 else dice.choice([10, 10, 12, 15, 20, 40, 100, 300])
    )
    deals = some_deals(dice, count)
    content, answers = (
        long_sheet(dice, deals, LONG[layout]) if layout in LONG else sheet(dice, deals, layout)
    )
    try:
        results, inquiry = read(content, answers)
    except Refusal as refusal:
        return "stopped", content, str(refusal)
    if inquiry.unanswered:
        return "stopped", content, inquiry.unanswered[0].text
    found = [
        (each.date, sorted(str(who.name) for who in each.players), str(each.loser.name))
        for each in results
    ]
    is_right = found == [(day, sorted(order), order[-1]) for day, order in deals]
    return "right" if is_right else "wrong", content, inquiry.reading


@pytest.mark.parametrize("layout", [*GRIDS, *LISTS, *LONG])
def test_a_sheet_is_read_right_or_stops(layout):
    verdicts = Counter()
    for seed in range(SEEDS):
        verdict, content, said = outcome(layout, seed)
        assert verdict != "wrong", f"seed {seed}: {said}\n{content[:2000]}"
        verdicts[verdict] += 1
    # Stopping every time would be no use.
    assert "running" in layout or verdicts["right"] >= SEEDS / 3


@pytest.mark.parametrize(("layout", "seed"), [("places", 4106), ("few points", 4178)])
def test_a_short_sheet_whose_columns_follow_a_rule_by_chance_is_not_misread(layout, seed):
    assert outcome(layout, seed)[0] != "wrong"
