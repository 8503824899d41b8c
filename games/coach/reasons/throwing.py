"""Why one card is better than another, for a player who cannot follow."""

from collections.abc import Iterator

from games.card_names import one_of
from games.coach.reasons import keeping
from games.coach.reasons.contrast import Contrast, rank, some


def reasons(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if better.suit != worse.suit:
        yield from _of_trumps(contrast)
        yield from _of_later_leads(contrast)
    elif better.suit == known.view.trump and not known.is_first_trick:
        yield from _of_two_trumps(contrast)
    else:
        yield from _of_filling_a_void(contrast)
    yield from keeping.reasons(contrast)
    of_better, of_worse = len(known.mine(better.suit)), len(known.mine(worse.suit))
    if of_better < of_worse and known.outside(better.suit):
        yield contrast.say(
            "You have {fewer} and {more}. So you can get rid of your {better_suit} sooner.",
            fewer=some(of_better, better.suit),
            more=some(of_worse, worse.suit),
        )
    if better.suit != worse.suit:
        yield from _of_giving_a_safe_lead(contrast)
        yield from _of_filling_a_void(contrast)
        if known.over(better) < known.over(worse):
            yield contrast.say(
                "The {worse} is safer to keep. Other players have {cards} higher than it, and "
                "{fewer} higher than the {better}.",
                cards=some(known.over(worse), worse.suit),
                fewer=some(known.over(better), better.suit),
            )


def _of_trumps(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    view, top = known.view, contrast.name(known.top_seat)
    if view.rules.trump == "thrown" and view.trump is None:
        yield contrast.say(
            "The suit that you throw becomes trumps. You have {these} and {those}.",
            these=some(len(known.mine(better.suit)), better.suit),
            those=some(len(known.mine(worse.suit)), worse.suit),
        )
    if known.is_first_trick:
        return
    if worse.suit == view.trump:
        if known.goes_on_top(worse) or not known.still_to_play:
            yield contrast.say(
                "The {better} is a {thulla}, and makes {name} pick up {count} cards. After a "
                "trump, {name} would not pick up.",
                name=top,
                count=len(view.trick) + 1,
            )
        else:
            yield contrast.say(
                "The {better} is a {thulla}, so {name} is sure to pick up.", name=top
            )
    elif better.suit == view.trump and not known.still_to_play:
        yield contrast.say(
            "You play last, so a trump takes the {better} out of the game. The {worse} would stay "
            "in the game, in {name}’s hand.",
            name=top,
        )
    elif better.suit == view.trump and known.goes_on_top(better):
        yield contrast.say(
            "The {better} is a trump, and would be the highest card. The {worse} is a {thulla}, "
            "which gives {name} the lead.",
            name=top,
        )


def _of_two_trumps(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    if known.goes_on_top(worse) and not known.goes_on_top(better):
        top = contrast.name(known.top_seat)
        yield contrast.say(
            "The {better} is lower than {name}’s trump. The {worse_rank} would be the highest "
            "card.",
            name=top,
        )


def _is_handed_over(contrast: Contrast) -> bool:
    """Whether either card would be a thulla."""
    known, better, worse, _ = contrast
    return not known.is_first_trick and known.view.trump not in (better.suit, worse.suit)


def _of_giving_a_safe_lead(contrast: Contrast) -> Iterator[str]:
    known, _, worse, _ = contrast
    taker = known.top_seat
    is_lowest = known.mine(worse.suit)[0] == worse and known.is_beaten_by_all(worse)
    if _is_handed_over(contrast) and is_lowest:
        yield contrast.say(
            "{name} picks up this trick, and leads next. The {worse} would be a good lead, "
            "because nobody can play lower.",
            name=contrast.name(taker),
        )


def _of_filling_a_void(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    taker, highest = known.top_seat, known.mine(better.suit)[-1]
    fills_a_void = known.lacks(taker, better.suit) and better < highest
    if _is_handed_over(contrast) and fills_a_void and (better < worse or better.suit != worse.suit):
        yield contrast.say(
            "{name} has no {better_suit}. If you throw the {better_rank}, you can later lead the "
            "{highest} with no {thulla} from {name}.",
            name=contrast.name(taker),
            highest=rank(highest),
        )


def _of_later_leads(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    following, taker = known.rivals[0], known.top_seat
    if not _is_handed_over(contrast):
        return
    lower = [card for card in known.mine(better.suit) if card < better]
    if taker == following and known.lacks(taker, better.suit) and lower:
        yield contrast.say(
            "{name} has no {better_suit}. If you throw the {better_rank}, you can later lead the "
            "{lower}, which is lower.",
            name=contrast.name(taker),
            lower=rank(lower[0]),
        )
    elif known.lacks(following, better.suit) and not known.lacks(following, worse.suit):
        yield contrast.say(
            "{name} has no {better_suit}, and plays just after you. So a {suit} would be a bad "
            "lead for you.",
            name=contrast.name(following),
            suit=one_of(better.suit),
        )
