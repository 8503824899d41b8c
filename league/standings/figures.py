"""The one figure that a row shows to explain its rank, and the gaps between rows."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil
from operator import attrgetter
from typing import Any

from league.standings.ranking import Figure, Standing

# Decimal places. Players who would look level, but are not, get more.
_USUAL_PLACES = {"score": 2, "rate": 1, "losses": 0}
_MOST_PLACES = 8


def of(rows: Sequence[Standing[Any]], ranking: str) -> list[Figure]:
    """A figure for each of these rows, which are in order. Unranked rows have no gap."""
    levels = [list(level) for rank, level in groupby(rows, attrgetter("rank")) if rank]
    values = [_value(level[0], ranking) for level in levels]
    usual, unit = _USUAL_PLACES[ranking], "%" if ranking == "rate" else ""
    texts = _told_apart(values, usual)
    figures = []
    for index, (level, text) in enumerate(zip(levels, texts, strict=True)):
        figure = Figure(ranking, text + unit, _gap(texts[0], text) + unit if index else "")
        above = levels[index - 1][-1]
        for row in level:
            is_puzzling = index and row.losses <= above.losses and row.deals >= above.deals
            if is_puzzling and ranking == "score":
                figures.append(figure._replace(reason="bigger tables", behind=above.who))
            else:
                figures.append(figure)
    unranked = rows[len(figures) :]
    return figures + [Figure(ranking, f"{_value(r, ranking):.{usual}f}{unit}") for r in unranked]


def losses_behind(row: Standing[Any], target: Standing[Any], ranking: str) -> int:
    """With this many fewer losses, `row` would be level with `target` or ahead."""
    allowed = {
        "score": target.score * row.expected,
        "rate": target.loss_rate * row.deals,
        "losses": Fraction(target.losses),
    }
    return max(ceil(row.losses - allowed[ranking]), 0)


def _value(row: Standing[Any], ranking: str) -> float:
    if ranking == "score":
        return row.losses / float(row.expected)
    return 100 * row.losses / row.deals if ranking == "rate" else row.losses


def _told_apart(values: Sequence[float], usual_places: int) -> list[str]:
    """Each value with the fewest decimal places that show it to be above the one before."""
    places = [usual_places] * len(values)
    shown = [round(value, usual_places) for value in values]
    for _ in range(usual_places, _MOST_PLACES):
        clashes = [index for index in range(1, len(values)) if shown[index - 1] >= shown[index]]
        for index in {*clashes, *(index - 1 for index in clashes)}:
            places[index] += 1
            shown[index] = round(values[index], places[index])
    return [f"{value:.{count}f}" for value, count in zip(values, places, strict=True)]


def _gap(first: str, text: str) -> str:
    """The difference of the figures as they are shown, so that a reader's own sum agrees."""
    gap = float(text) - float(first)
    own_places, first_places = (len(each.partition(".")[2]) for each in (text, first))
    return f"+{gap:.{own_places if round(gap, own_places) else first_places}f}"
