"""Why one card is better than another, for a player who cannot follow."""

from collections.abc import Iterator

from games.coach.reasons import keeping
from games.coach.reasons.contrast import Contrast, capital, one, rank, some, the
from games.replays.moments import suit_name


def reasons(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if better.suit != worse.suit:
        yield from _of_trumps(contrast)
        yield from _of_later_leads(contrast)
    elif better.suit == known.view.trump and not known.is_first_trick:
        yield from _of_two_trumps(contrast)
    else:
        yield from _of_mending_a_gap(contrast)
    yield from keeping.reasons(contrast)
    of_better, of_worse = len(known.mine(better.suit)), len(known.mine(worse.suit))
    if of_better < of_worse and known.outside(better.suit):
        yield (
            f"You hold {some(of_better, better.suit)} and {some(of_worse, worse.suit)}, so "
            f"{suit_name(better.suit)} are the quicker suit to be rid of."
        )
    if better.suit != worse.suit:
        yield from _of_the_gift(contrast)
        yield from _of_mending_a_gap(contrast)
        if known.over(better) < known.over(worse):
            yield (
                f"{capital(the(worse))} is the safer card to keep: {contrast.others_hold} "
                f"{some(known.over(worse), worse.suit)} above it, and "
                f"{some(known.over(better), better.suit)} above {the(better)}."
            )


def _of_trumps(contrast: Contrast) -> Iterator[str]:
    known, better, worse, words = contrast
    view, top = known.view, contrast.name(known.top[0])
    if view.rules.trump == "thrown" and view.trump is None:
        yield (
            f"The suit that you throw becomes trumps, and you hold "
            f"{some(len(known.mine(better.suit)), better.suit)} against "
            f"{some(len(known.mine(worse.suit)), worse.suit)}."
        )
    if known.is_first_trick:
        return
    if worse.suit == view.trump:
        yield (
            f"{capital(the(better))} is a {words.thulla} and makes {top} pick up "
            f"{len(view.trick) + 1} cards, while a trump lets {top} off."
            if known.goes_on_top(worse) or not known.still_to_play
            else f"{capital(the(better))} is a {words.thulla}, so {top} is sure to pick up."
        )
    elif better.suit == view.trump and not known.still_to_play:
        yield (
            f"You are last to play, so trumping rids you of {the(better)} for good, while "
            f"{the(worse)} would stay in play in {top}’s hand."
        )
    elif better.suit == view.trump and known.goes_on_top(better):
        yield (
            f"Trumping with {the(better)} puts you top, while {the(worse)} is a {words.thulla} "
            f"that hands {top} the lead."
        )


def _of_two_trumps(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if known.goes_on_top(worse) and not known.goes_on_top(better):
        top = contrast.name(known.top[0])
        yield f"{capital(the(better))} stays under {top}’s trump, while {rank(worse)} puts you top."


def _is_handed_over(contrast: Contrast) -> bool:
    """Whether either card would be a thulla."""
    known, better, worse, _ = contrast
    return not known.is_first_trick and known.view.trump not in (better.suit, worse.suit)


def _of_the_gift(contrast: Contrast) -> Iterator[str]:
    known, _, worse, _ = contrast
    taker = known.top[0]
    is_lowest = known.mine(worse.suit)[0] == worse and known.is_beaten_by_all(worse)
    if _is_handed_over(contrast) and is_lowest:
        yield (
            f"{contrast.name(taker)} picks this up and leads next, and {the(worse)} would be a "
            "gift, since nobody could get under it."
        )


def _of_mending_a_gap(contrast: Contrast) -> Iterator[str]:
    known, better, worse, words = contrast
    taker, highest = known.top[0], known.mine(better.suit)[-1]
    is_mended = known.lacks(taker, better.suit) and better < highest
    if _is_handed_over(contrast) and is_mended and (better < worse or better.suit != worse.suit):
        yield (
            f"{contrast.is_out_of(taker, better.suit)}: hand over {rank(better)}, and you can "
            f"later lead {rank(highest)} with no {words.thulla} from there."
        )


def _of_later_leads(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    following, taker = known.rivals[0], known.top[0]
    if not _is_handed_over(contrast):
        return
    lower = [card for card in known.mine(better.suit) if card < better]
    if taker == following and known.lacks(taker, better.suit) and lower:
        yield (
            f"{contrast.is_out_of(taker, better.suit)}: hand over {rank(better)}, and you can "
            f"later lead {rank(lower[0])} under it."
        )
    elif known.lacks(following, better.suit) and not known.lacks(following, worse.suit):
        yield (
            f"{contrast.is_out_of(following, better.suit)} and plays next after you, so a "
            f"{one(better.suit)} is no use to you as a lead."
        )
