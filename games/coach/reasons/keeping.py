"""Why one card is better kept than another. `better` is the one to be rid of."""

from collections.abc import Iterator

from games.card_names import one_of
from games.coach.reasons.contrast import Contrast, named, number_or_none, some


def reasons(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    clears_a_suit = len(known.mine(better.suit)) == 1 < len(known.mine(worse.suit))
    if clears_a_suit and len(known.outside(better.suit)) > len(known.rivals):
        yield contrast.say(
            "The {better} is your last {suit}. Without it, you can throw a {thulla} whenever "
            "someone leads {better_suit}.",
            suit=one_of(better.suit),
        )
    yield from of_rank(contrast)


def of_rank(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if better.suit == worse.suit:
        yield from _of_one_suit(contrast)
        return
    is_a_way_out = known.is_beaten_by_all(worse)
    if is_a_way_out and known.under(better) and not known.lacks(known.rivals[0], worse.suit):
        yield contrast.say(
            "Nobody can play lower than the {worse}. Keep it for when you need to lose the lead, "
            "and play the {better}."
        )
    if known.under(better) > known.under(worse) and known.over(better) <= known.over(worse):
        yield contrast.say(
            "The {better} is more likely to make you pick up later, so play it now. Other players "
            "have {cards} lower than it, and {fewer} lower than the {worse}.",
            cards=some(known.under(better), better.suit),
            fewer=some(known.under(worse), worse.suit),
        )


def _of_one_suit(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    lowest = known.mine(better.suit)[0]
    if known.under(better) > known.under(worse):
        yield contrast.say(
            "Keep the low card. Other players have {cards} lower than the {better_rank}, and "
            "{fewer} lower than the {worse_rank}.",
            cards=some(known.under(better), better.suit),
            fewer=number_or_none(known.under(worse)),
        )
    elif lowest < better and known.under(worse) > known.under(better):
        yield contrast.say(
            "You still have the {lowest} as a low card. Keep the {worse_rank}, which can win the "
            "lead when you want it.",
            lowest=named(lowest),
        )
