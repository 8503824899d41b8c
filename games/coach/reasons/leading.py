"""Why one lead is better than another."""

from collections.abc import Iterator

from engine import Card
from games.coach.knowledge import Knowledge
from games.coach.reasons import keeping
from games.coach.reasons.contrast import Contrast, capital, one, rank, some, the
from games.replays.moments import suit_name
from league.common.names import in_words


def reasons(contrast: Contrast) -> Iterator[str]:
    is_one_suit = contrast.better.suit == contrast.worse.suit
    yield from _of_a_sure_cut(contrast)
    yield from _of_height(contrast) if is_one_suit else _of_suits(contrast)
    if not is_one_suit:
        yield from _of_a_welcome_cut(contrast)
        yield from keeping.of_height(contrast)


def _victim(known: Knowledge, card: Card) -> int | None:
    """Someone who must go over this lead, before another cannot follow it."""
    cutter = known.first_to_lack(card.suit)
    before = [] if cutter is None else known.rivals[: known.rivals.index(cutter)]
    return next((seat for seat in before if known.must_go_over(seat, card)), None)


def _of_a_sure_cut(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    cuts_better, cuts_worse = known.first_to_lack(better.suit), known.first_to_lack(worse.suit)
    victim, is_worse_a_trap = _victim(known, better), _victim(known, worse) is not None
    if cuts_better is not None and victim is not None and not is_worse_a_trap:
        yield (
            f"{contrast.is_out_of(cuts_better, better.suit)}, and {contrast.name(victim)} must "
            f"first go over {the(better)}, so the {contrast.words.thulla} would not fall on you."
        )
    if cuts_worse is None or is_worse_a_trap:
        return
    if better.suit == worse.suit:
        if better < worse and cuts_worse != known.rivals[0]:
            yield (
                f"{contrast.is_out_of(cuts_worse, worse.suit)}, so lead low: someone may have to "
                f"go over {rank(better)} before the {contrast.words.thulla} comes."
            )
    elif cuts_better is None and not known.outside(worse.suit):
        yield (
            f"Nobody else has a {one(worse.suit)} left, so {the(worse)} is sure to meet "
            f"{contrast.cut(worse.suit)}."
        )
    elif cuts_better is None or (cuts_worse == known.rivals[0] != cuts_better):
        yield (
            f"{contrast.is_out_of(cuts_worse, worse.suit)}, so {the(worse)} invites "
            f"{contrast.cut(worse.suit)}."
        )


def _of_a_welcome_cut(contrast: Contrast) -> Iterator[str]:
    known, better, worse, words = contrast
    cutter, (first, *rest) = known.first_to_lack(better.suit), known.rivals
    if cutter is None or known.view.trump not in (None, better.suit):
        return
    is_out = contrast.is_out_of(cutter, better.suit)
    if cutter != first and known.over(better):
        yield f"{is_out}, so if anyone first goes over {the(better)}, they pick it up and not you."
    elif cutter == first and rest and not known.lacks(first, worse.suit):
        yield (
            f"{is_out}, so {the(better)} meets a {words.thulla} at once, and here that is worth "
            f"it: you keep the lead, and {in_words(map(contrast.name, rest))} cannot get rid of "
            "a card."
        )


def _of_height(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    suit, out = better.suit, len(known.outside(better.suit))
    if better < worse:
        yield from _of_losing_the_lead(contrast)
        if known.under(better) < known.under(worse):
            yield (
                f"Of the {some(out, suit)} that {contrast.others_hold}, {known.under(worse)} can "
                f"go under {rank(worse)} and leave you top, against "
                f"{known.under(better) or 'none'} for {rank(better)}."
            )
    elif all(known.has_some(seat, suit) for seat in known.rivals):
        who = "Everyone is" if len(known.rivals) > 1 else f"{contrast.name(known.rivals[0])} is"
        yield (
            f"{who} known to hold a {one(suit)}, so this is a safe time to be rid of "
            f"{rank(better)} and keep {rank(worse)}."
        )
    elif known.first_to_lack(suit) is None and out > len(known.rivals):
        yield (
            f"The others still hold {some(out, suit)} and nobody is known to be out of them, so "
            f"be rid of {rank(better)} now and keep {rank(worse)} for later."
        )
    else:
        yield from keeping.of_height(contrast)


def _of_losing_the_lead(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if any(known.must_go_over(seat, worse) for seat in known.rivals):
        return
    for seat in known.rivals:
        if known.lacks(seat, better.suit):
            return
        if known.must_go_over(seat, better):
            yield (
                f"{contrast.name(seat)} has no {one(better.suit)} under {rank(better)}, and would "
                f"have to go over it, while {the(worse)} can leave you top."
            )
    if known.is_beaten_by_all(better) and known.under(worse):
        yield (
            f"Nobody can get under {the(better)}, so whoever follows takes the lead, while "
            f"{the(worse)} can leave you top."
        )


def _of_suits(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    rivals = len(known.rivals)
    of_better, of_worse = len(known.outside(better.suit)), len(known.outside(worse.suit))
    is_worse_safe = all(known.has_some(seat, worse.suit) for seat in known.rivals)
    is_better_cut = known.first_to_lack(better.suit) is not None
    if of_worse < of_better and of_worse <= rivals + 1 and not (is_worse_safe or is_better_cut):
        yield from _of_scarcity(contrast, of_better, of_worse)
    yield from _of_losing_the_lead(contrast)
    if not is_better_cut:
        yield from keeping.reasons(contrast)
    if of_worse < of_better and not (is_worse_safe or is_better_cut):
        yield from _of_scarcity(contrast, of_better, of_worse)
    may_be_topped = known.over(better) and not known.lacks(known.rivals[0], better.suit)
    if known.under(better) < known.under(worse) and may_be_topped:
        yield (
            f"{capital(the(worse))} is likelier to leave you top: {contrast.others_hold} "
            f"{some(known.under(worse), worse.suit)} under it, and "
            f"{some(known.under(better), better.suit)} under {the(better)}."
        )
    if len(known.mine(better.suit)) < len(known.mine(worse.suit)) and not is_better_cut:
        yield (
            f"You hold {some(len(known.mine(better.suit)), better.suit)} and "
            f"{some(len(known.mine(worse.suit)), worse.suit)}, so leading {suit_name(better.suit)} "
            f"brings you sooner to a {contrast.words.thulla} of your own."
        )


def _of_scarcity(contrast: Contrast, of_better: int, of_worse: int) -> Iterator[str]:
    known, better, worse, _ = contrast
    if known.under(worse) or not known.has_some(known.rivals[0], worse.suit):
        yield (
            f"The others hold only {some(of_worse, worse.suit)} but "
            f"{some(of_better, better.suit)}, so a {one(worse.suit)} is likelier to meet "
            f"{contrast.cut(worse.suit)}."
        )
