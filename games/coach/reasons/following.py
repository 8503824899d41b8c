"""Why one card of the suit led is better than another."""

from collections.abc import Iterator

from engine import Suit
from games.coach.reasons import keeping
from games.coach.reasons.contrast import Contrast, capital, one, rank, some, the
from games.replays.moments import suit_name
from league.common.names import in_words


def reasons(contrast: Contrast) -> Iterator[str]:
    yield from _for_high(contrast) if contrast.better > contrast.worse else _for_low(contrast)


def _for_high(contrast: Contrast) -> Iterator[str]:
    known, better, worse, words = contrast
    suit, (top_seat, top) = better.suit, known.top
    cutter = known.first_to_lack(suit)
    shed = f"be rid of {rank(better)} and keep {rank(worse)}"
    if known.goes_on_top(better) and not known.goes_on_top(worse) and not known.still_to_play:
        shed = f"take the lead with {rank(better)}, and keep {rank(worse)}"
    if known.is_first_trick:
        yield f"The first trick is always thrown away, so it is a free chance to {shed}."
    elif not known.goes_on_top(better):
        yield f"Neither beats {contrast.name(top_seat)}’s {the(top)[4:]}, so {shed}."
    elif not known.still_to_play:
        yield f"You are last to play, so no {words.thulla} can follow: {shed}."
    elif all(known.has_some(seat, suit) for seat in known.still_to_play):
        names = [contrast.name(seat) for seat in known.still_to_play]
        yield (
            f"{in_words(names)} {'is' if len(names) == 1 else 'are'} known to hold a {one(suit)}, "
            f"so no {words.thulla} can follow: {shed}."
        )
    elif known.goes_on_top(worse):
        yield f"Either card puts you top, so {shed}."
    elif cutter is None and len(known.outside(suit)) > len(known.still_to_play):
        yield (
            f"The others still hold {some(len(known.outside(suit)), suit)}, and nobody after you "
            f"is known to be out of them, so {shed}."
        )
    elif cutter is not None and cutter != known.still_to_play[0] and known.over(better):
        yield (
            f"{contrast.is_out_of(cutter, suit)}, but {contrast.name(known.still_to_play[0])} "
            f"plays first and may have to go over {rank(better)}, so keep {rank(worse)} for later."
        )
    yield from keeping.of_height(contrast)


def _for_low(contrast: Contrast) -> Iterator[str]:
    known, better, worse, words = contrast
    suit, (top_seat, top) = better.suit, known.top
    cutter, out = known.first_to_lack(suit), len(known.outside(suit))
    if not known.goes_on_top(worse):
        yield from keeping.of_height(contrast)
        return
    if known.goes_on_top(better):
        if known.still_to_play and known.over(better) > known.over(worse):
            yield (
                f"Someone after you may have to go over {rank(better)}: {contrast.others_hold} "
                f"{some(known.over(better), suit)} above it, and {known.over(worse) or 'none'} "
                f"above {rank(worse)}."
            )
        return
    ducks = f"stay under {contrast.name(top_seat)}’s {rank(top)[4:]}"
    if cutter is not None:
        yield f"{contrast.is_out_of(cutter, suit)} and plays after you, so {ducks}."
    elif not all(known.has_some(seat, suit) for seat in known.still_to_play):
        yield (
            f"With {some(out, suit)} left in the other {len(known.rivals)} hands, a {words.thulla} "
            f"may still come, so {ducks}."
        )
    else:
        yield _against_the_lead(contrast)


def _against_the_lead(contrast: Contrast) -> str:
    known, better, worse, _ = contrast
    left = list(known.view.hand)
    left.remove(worse)
    following, suits = known.rivals[0], {card.suit for card in left}
    opening = f"{capital(the(worse))} puts you top, and the top card must lead"
    if cut := [suit_name(suit) for suit in Suit if suit in suits and known.lacks(following, suit)]:
        return f"{opening}, with {contrast.name(following)} after you out of {in_words(cut)}."
    return f"{opening}; {rank(better)} leaves that to {contrast.name(known.top[0])}."
