"""Why one card is better kept than another. `better` is the one to be rid of."""

from collections.abc import Iterator

from games.coach.reasons.contrast import Contrast, capital, one, rank, some, the
from games.replays.moments import suit_name


def reasons(contrast: Contrast) -> Iterator[str]:
    known, better, worse, words = contrast
    clears_a_suit = len(known.mine(better.suit)) == 1 < len(known.mine(worse.suit))
    if clears_a_suit and len(known.outside(better.suit)) > len(known.rivals):
        yield (
            f"{capital(the(better))} is your last {one(better.suit)}: without it, you can "
            f"throw a {words.thulla} whenever {suit_name(better.suit)} are led."
        )
    yield from of_height(contrast)


def of_height(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if better.suit == worse.suit:
        yield from _of_one_suit(contrast)
        return
    is_a_way_out = known.is_beaten_by_all(worse)
    if is_a_way_out and known.under(better) and not known.lacks(known.rivals[0], worse.suit):
        yield (
            f"Nobody can get under {the(worse)}, so keep it for when you need to give the lead "
            f"away, and be rid of {the(better)}."
        )
    if known.under(better) > known.under(worse) and known.over(better) <= known.over(worse):
        yield (
            f"{capital(the(better))} is the more dangerous card to keep: {contrast.others_hold} "
            f"{some(known.under(better), better.suit)} under it, and "
            f"{some(known.under(worse), worse.suit)} under {the(worse)}."
        )


def _of_one_suit(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    lowest = known.mine(better.suit)[0]
    if known.under(better) > known.under(worse):
        yield (
            f"Keep the low card: {contrast.others_hold} {some(known.under(better), better.suit)} "
            f"under {rank(better)}, and {known.under(worse) or 'none'} under {rank(worse)}."
        )
    elif lowest < better and known.under(worse) > known.under(better):
        yield (
            f"You still have {the(lowest)} to play low, so keep {rank(worse)}, which can win you "
            "the lead when you want it."
        )
