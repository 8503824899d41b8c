"""What the page on luck says of one player, from their losses and their rating."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from league.standings.rating import AVERAGE, FEWEST_DEALS, Rating, Reals

# How seldom luck alone must do as well, or as badly, for a result to be called so.
RARE, UNUSUAL = 0.025, 0.1


class Judgement(NamedTuple):
    certainty: Literal["too few deals", "luck", "unsure", "probable", "sure"]
    is_better: bool


def judge(losses: int, deals_by_table_size: Mapping[int, int], rating: Rating) -> Judgement:
    """To be sure, the plain count that the page quotes must agree with the rating."""
    chances = chances_of_losses(deals_by_table_size)
    as_few, as_many = float(chances[: losses + 1].sum()), float(chances[losses:].sum())
    by_luck, lost_fewer = min(as_few, as_many), as_few < as_many
    if sum(deals_by_table_size.values()) < FEWEST_DEALS:
        return Judgement("too few deals", lost_fewer)
    if by_luck < RARE:
        agrees = not rating.could_be_luck and rating.is_better == lost_fewer
        return Judgement("sure" if agrees else "probable", lost_fewer)
    if by_luck < UNUSUAL:
        return Judgement("unsure", lost_fewer)
    is_far_from_average = abs(rating.chance - AVERAGE) > AVERAGE / 5
    if is_far_from_average or not rating.could_be_luck:
        return Judgement("unsure", rating.is_better)
    return Judgement("luck", lost_fewer)


def chances_of_losses(deals_by_table_size: Mapping[int, int]) -> Reals:
    """Of losing 0, 1, 2... of these deals, if each loser were picked out of a hat.

    It is a sum of binomials, found exactly from the product of their Fourier transforms.
    """
    outcomes = sum(deals_by_table_size.values()) + 1
    roots = np.exp(-2j * np.pi * np.arange(outcomes) / outcomes)
    transforms = [(1 + (roots - 1) / size) ** deals for size, deals in deals_by_table_size.items()]
    return np.fft.ifft(np.prod(transforms, axis=0)).real
