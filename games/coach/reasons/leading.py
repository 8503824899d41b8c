"""Why one lead is better than another."""

from collections.abc import Iterator

from engine import Card
from games.card_names import one_of
from games.coach.facts import Facts
from games.coach.reasons import keeping
from games.coach.reasons.contrast import Contrast, number_or_none, some
from league.common.names import in_words


def reasons(contrast: Contrast) -> Iterator[str]:
    is_one_suit = contrast.better.suit == contrast.worse.suit
    yield from _of_a_sure_thulla(contrast)
    yield from _of_rank(contrast) if is_one_suit else _of_suits(contrast)
    if not is_one_suit:
        yield from _of_a_useful_thulla(contrast)
        yield from keeping.of_rank(contrast)


def _victim(known: Facts, card: Card) -> int | None:
    """Someone who must go over this lead, before another cannot follow it."""
    thrower = known.first_to_lack(card.suit)
    before = [] if thrower is None else known.rivals[: known.rivals.index(thrower)]
    return next((seat for seat in before if known.must_go_over(seat, card)), None)


def _of_a_sure_thulla(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    lacks_better, lacks_worse = known.first_to_lack(better.suit), known.first_to_lack(worse.suit)
    victim, is_worse_a_trap = _victim(known, better), _victim(known, worse) is not None
    if lacks_better is not None and victim is not None and not is_worse_a_trap:
        yield contrast.say(
            "{name} has no {better_suit}, but first {victim} must play higher than the {better}. "
            "So you would not pick up the {thulla}.",
            name=contrast.name(lacks_better),
            victim=contrast.name(victim),
        )
    if lacks_worse is None or is_worse_a_trap:
        return
    if better.suit == worse.suit:
        if better < worse and lacks_worse != known.rivals[0]:
            yield contrast.say(
                "{name} has no {worse_suit}, so lead a low card. Someone may have to play higher "
                "than the {better_rank} before the {thulla} comes.",
                name=contrast.name(lacks_worse),
            )
    elif lacks_better is None and not known.outside(worse.suit):
        yield contrast.say(
            "Nobody else has a {suit} left, so the {worse} is sure to get {a_cut}.",
            suit=one_of(worse.suit),
            a_cut=contrast.off_suit_play(worse.suit),
        )
    elif lacks_better is None or (lacks_worse == known.rivals[0] != lacks_better):
        yield contrast.say(
            "{name} has no {worse_suit}, so the {worse} will probably get {a_cut}.",
            name=contrast.name(lacks_worse),
            a_cut=contrast.off_suit_play(worse.suit),
        )


def _of_a_useful_thulla(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    thrower, (first, *rest) = known.first_to_lack(better.suit), known.rivals
    if thrower is None or known.view.trump not in (None, better.suit):
        return
    if thrower != first and known.over(better):
        yield contrast.say(
            "{name} has no {better_suit}. If someone first plays higher than the {better}, that "
            "player picks up instead of you.",
            name=contrast.name(thrower),
        )
    elif thrower == first and rest and not known.lacks(first, worse.suit):
        yield contrast.say(
            "{name} has no {better_suit}, so the {better} gets a {thulla} at once. Here that "
            "helps you: you keep the lead, and {others} cannot play a card.",
            name=contrast.name(thrower),
            others=in_words(map(contrast.name, rest)),
        )


def _of_rank(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    suit, out = better.suit, len(known.outside(better.suit))
    if better < worse:
        yield from _of_losing_the_lead(contrast)
        if known.under(better) < known.under(worse):
            yield contrast.say(
                "Other players have {cards}: {more} lower than the {worse_rank}, and {fewer} "
                "lower than the {better_rank}. So the {worse_rank} is more likely to be highest.",
                cards=some(out, suit),
                more=known.under(worse),
                fewer=number_or_none(known.under(better)),
            )
    elif all(known.has_some(seat, suit) for seat in known.rivals):
        if len(known.rivals) > 1:
            yield contrast.say(
                "You know that everyone has a {suit}, so this trick is safe. Play the "
                "{better_rank}, and keep the {worse_rank}.",
                suit=one_of(suit),
            )
        else:
            yield contrast.say(
                "You know that {name} has a {suit}, so this trick is safe. Play the "
                "{better_rank}, and keep the {worse_rank}.",
                name=contrast.name(known.rivals[0]),
                suit=one_of(suit),
            )
    elif known.first_to_lack(suit) is None and out > len(known.rivals):
        yield contrast.say(
            "Other players still have {cards}, so they can probably all follow. Play the "
            "{better_rank}, and keep the {worse_rank}.",
            cards=some(out, suit),
        )
    else:
        yield from keeping.of_rank(contrast)


def _of_losing_the_lead(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if any(known.must_go_over(seat, worse) for seat in known.rivals):
        return
    for seat in known.rivals:
        if known.lacks(seat, better.suit):
            return
        if known.must_go_over(seat, better):
            yield contrast.say(
                "{name} has no {suit} lower than the {better_rank}, and would have to play "
                "higher. The {worse} could be the highest card.",
                name=contrast.name(seat),
                suit=one_of(better.suit),
            )
    if known.is_beaten_by_all(better) and known.under(worse):
        yield contrast.say(
            "Nobody can play lower than the {better}, so anyone who follows takes the lead. The "
            "{worse} could be the highest card."
        )


def _of_suits(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    rivals = len(known.rivals)
    of_better, of_worse = len(known.outside(better.suit)), len(known.outside(worse.suit))
    is_worse_safe = all(known.has_some(seat, worse.suit) for seat in known.rivals)
    meets_a_void = known.first_to_lack(better.suit) is not None
    if of_worse < of_better and of_worse <= rivals + 1 and not (is_worse_safe or meets_a_void):
        yield from _of_scarcity(contrast, of_better, of_worse)
    yield from _of_losing_the_lead(contrast)
    if not meets_a_void:
        yield from keeping.reasons(contrast)
    if of_worse < of_better and not (is_worse_safe or meets_a_void):
        yield from _of_scarcity(contrast, of_better, of_worse)
    may_be_topped = known.over(better) and not known.lacks(known.rivals[0], better.suit)
    if known.under(better) < known.under(worse) and may_be_topped:
        yield contrast.say(
            "The {worse} is more likely to be the highest card. Other players have {cards} lower "
            "than it, and {fewer} lower than the {better}.",
            cards=some(known.under(worse), worse.suit),
            fewer=some(known.under(better), better.suit),
        )
    if len(known.mine(better.suit)) < len(known.mine(worse.suit)) and not meets_a_void:
        yield contrast.say(
            "You have {fewer} and {more}. If you lead {better_suit}, you can throw a {thulla} "
            "yourself sooner.",
            fewer=some(len(known.mine(better.suit)), better.suit),
            more=some(len(known.mine(worse.suit)), worse.suit),
        )


def _of_scarcity(contrast: Contrast, of_better: int, of_worse: int) -> Iterator[str]:
    known, better, worse, _ = contrast
    if known.under(worse) or not known.has_some(known.rivals[0], worse.suit):
        yield contrast.say(
            "Other players have {more}, but only {fewer}. So a {suit} is more likely to get "
            "{a_cut}.",
            fewer=some(of_worse, worse.suit),
            more=some(of_better, better.suit),
            suit=one_of(worse.suit),
            a_cut=contrast.off_suit_play(worse.suit),
        )
