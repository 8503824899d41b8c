"""Why one card of the suit led is better than another."""

from collections.abc import Iterator

from engine import Suit
from games.card_names import one_of, suit_name
from games.coach.reasons import keeping
from games.coach.reasons.contrast import Contrast, named, number_or_none, rank, some
from league.common.names import in_words


def reasons(contrast: Contrast) -> Iterator[str]:
    yield from _for_high(contrast) if contrast.better > contrast.worse else _for_low(contrast)


def _for_high(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    suit, top_seat, top = better.suit, known.top_seat, known.top_card
    thrower = known.first_to_lack(suit)
    takes_the_lead = (
        known.goes_on_top(better) and not known.goes_on_top(worse) and not known.still_to_play
    )
    if known.is_first_trick:
        if takes_the_lead:
            yield contrast.say(
                "The first trick is always thrown away, so it is safe. Take the lead with the "
                "{better_rank}, and keep the {worse_rank}."
            )
        else:
            yield contrast.say(
                "The first trick is always thrown away, so it is safe. Play the {better_rank}, "
                "and keep the {worse_rank}."
            )
    elif not known.goes_on_top(better):
        yield contrast.say(
            "Both cards are lower than {name}’s {top}. Play the {better_rank}, and keep the "
            "{worse_rank}.",
            name=contrast.name(top_seat),
            top=named(top),
        )
    elif not known.still_to_play:
        if takes_the_lead:
            yield contrast.say(
                "You play last, so no {thulla} can come. Take the lead with the {better_rank}, "
                "and keep the {worse_rank}."
            )
        else:
            yield contrast.say(
                "You play last, so no {thulla} can come. Play the {better_rank}, and keep the "
                "{worse_rank}."
            )
    elif all(known.has_some(seat, suit) for seat in known.still_to_play):
        yield _of_a_safe_trick(contrast)
    elif known.goes_on_top(worse):
        yield contrast.say(
            "Both cards would be highest, so play the {better_rank} and keep the {worse_rank}."
        )
    elif thrower is None and len(known.outside(suit)) > len(known.still_to_play):
        yield contrast.say(
            "Other players still have {cards}, so probably no {thulla} will come. Play the "
            "{better_rank}, and keep the {worse_rank}.",
            cards=some(len(known.outside(suit)), suit),
        )
    elif thrower is not None and thrower != known.still_to_play[0] and known.over(better):
        yield contrast.say(
            "{name} has no {better_suit}. But {first} plays first, and may have to play higher "
            "than the {better_rank}. Keep the {worse_rank} for later.",
            name=contrast.name(thrower),
            first=contrast.name(known.still_to_play[0]),
        )
    yield from keeping.of_rank(contrast)


def _of_a_safe_trick(contrast: Contrast) -> str:
    names = [contrast.name(seat) for seat in contrast.known.still_to_play]
    if len(names) == 1:
        return contrast.say(
            "You know that {name} has a {suit}, so no {thulla} can come. Play the {better_rank}, "
            "and keep the {worse_rank}.",
            name=names[0],
            suit=one_of(contrast.better.suit),
        )
    return contrast.say(
        "You know that {names} each have a {suit}, so no {thulla} can come. Play the "
        "{better_rank}, and keep the {worse_rank}.",
        names=in_words(names),
        suit=one_of(contrast.better.suit),
    )


def _for_low(contrast: Contrast) -> Iterator[str]:
    known, better, worse, _ = contrast
    suit, top_seat, top = better.suit, known.top_seat, known.top_card
    thrower, out = known.first_to_lack(suit), len(known.outside(suit))
    if not known.goes_on_top(worse):
        yield from keeping.of_rank(contrast)
        return
    if known.goes_on_top(better):
        if known.still_to_play and known.over(better) > known.over(worse):
            yield contrast.say(
                "Someone after you may have to play higher than the {better_rank}. Other players "
                "have {cards} higher than the {better_rank}, and {fewer} higher than the "
                "{worse_rank}.",
                cards=some(known.over(better), suit),
                fewer=number_or_none(known.over(worse)),
            )
        return
    if thrower is not None:
        yield contrast.say(
            "{name} has no {better_suit}, and plays after you. So play lower than {top_player}’s "
            "{top}.",
            name=contrast.name(thrower),
            top_player=contrast.name(top_seat),
            top=rank(top),
        )
    elif not all(known.has_some(seat, suit) for seat in known.still_to_play):
        yield contrast.say(
            "The other {hands} players have {cards} between them, so a {thulla} may still come. "
            "Play lower than {top_player}’s {top}.",
            cards=some(out, suit),
            hands=len(known.rivals),
            top_player=contrast.name(top_seat),
            top=rank(top),
        )
    else:
        yield _against_the_lead(contrast)


def _against_the_lead(contrast: Contrast) -> str:
    known, _, worse, _ = contrast
    left = list(known.view.hand)
    left.remove(worse)
    following, suits = known.rivals[0], {card.suit for card in left}
    if cut := [suit_name(suit) for suit in Suit if suit in suits and known.lacks(following, suit)]:
        return contrast.say(
            "The {worse} would be highest, so you would lead next. That is dangerous, because "
            "{name} plays after you and has no {suits}.",
            name=contrast.name(following),
            suits=in_words(cut),
        )
    return contrast.say(
        "The {worse} would be highest, so you would have to lead next. The {better_rank} "
        "leaves the lead with {name}.",
        name=contrast.name(known.top_seat),
    )
