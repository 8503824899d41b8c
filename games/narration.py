"""A move and what came of it, in words: for the online table, replays and the commands."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext_noop as _

import engine
from engine import Card, Event, EventKind
from engine.moves import TRICK_ENDINGS
from engine.seat_state import SeatState
from games.card_names import SYMBOLS, index_of, spoken, suit_name
from games.models import Participant
from league.common.i18n import say
from league.common.names import in_words
from league.models import League

# What is said to the reader about their own seat, and what is said about any other.
_LEADS = _("You lead the {card}."), _("{name} leads the {card}.")
_PLAYS = _("You play the {card}."), _("{name} plays the {card}.")
_THROWS = _("You throw the {card}."), _("{name} throws the {card}.")
_TAKES = _("You take {other}’s hand."), _("{name} takes {other}’s hand.")
_DRAWS = (
    _("You draw the {card} from {other}’s hand."),
    _("{name} draws the {card} from {other}’s hand."),
)
_DRAWS_A_DISCARD = (
    _("You draw the {card} from the discards."),
    _("{name} draws the {card} from the discards."),
)
_PICKS_UP = _("You pick up {count} cards."), _("{name} picks up {count} cards.")
_WAS_TOP = _("Your card was highest."), _("{name}’s card was highest.")
_OPENS_SHOOT_OUT = (
    _("Only two players are left. If the next card is a {thulla}, you lose."),
    _("Only two players are left. If the next card is a {thulla}, {name} loses."),
)
_THREW = _("You threw a {thulla}."), _("{name} threw a {thulla}.")
_PICKED_UP = _("You picked up {count} cards."), _("{name} picked up {count} cards.")
_GETS_AWAY = _("You get away!"), _("{name} gets away!")


class Words(NamedTuple):
    # By seat.
    names: Sequence[str]
    thulla: str = "thulla"


def words_for(lineup: Sequence[Participant], league: League | None) -> Words:
    # Isolated, so that a name in Urdu does not reverse the sentence's direction.
    names = [f"\u2068{each.short_name(lineup)}\u2069" for each in lineup]
    return Words(names, (league or League()).the_thulla)


class Narrator(NamedTuple):
    words: Words
    # The reader's own seat.
    you: int | None = None
    # A league's loser may be out of cards before a bot is, and is not said to get away.
    league_loser: int | None = None

    def last_move(self, deal: "engine.Deal") -> str:
        return " ".join(self._sentences(deal)) if deal.latest_events else ""

    def explanation(self, deal: "engine.Deal") -> str:
        """Only what someone who watches the cards could not see for themselves."""
        if not deal.latest_events:
            return ""
        move = deal.latest_events[0]
        sentences = [] if move.kind == EventKind.PLAY else [self._took_or_drew(move)]
        sentences += [*self._why_picked_up(deal, _symbols), *self._special_rules(deal)]
        return " ".join(sentences)

    def last_trick(self, deal: "engine.Deal") -> str:
        """How the latest trick ended, for someone who looks back at it."""
        # Each search goes on from where the one before it stopped.
        earlier = reversed(deal.history)
        endings = (each for each in earlier if each.kind in TRICK_ENDINGS)
        plays = (each for each in earlier if each.kind == EventKind.PLAY)
        if deal.ended_in_shoot_out:
            return self._about(next(plays), _THREW)
        if (ending := next(endings, None)) is None:
            return ""
        if ending.kind == EventKind.PICK_UP:
            return f"{self._about(next(plays), _THREW)} {self._about(ending, _PICKED_UP)}"
        thrown_away = say("The cards were thrown away.")
        return f"{self._about(ending, _WAS_TOP)} {thrown_away}"

    def _sentences(self, deal: "engine.Deal") -> Iterator[str]:
        (move, *effects), table = deal.latest_events, deal.view(0)
        if deal.was_thulla:
            yield f"{capfirst(self.words.thulla)}!"
            yield self._about(move, _THROWS)
        elif move.kind == EventKind.PLAY:
            yield self._about(move, _LEADS if len(table.trick) == 1 else _PLAYS)
        else:
            yield self._took_or_drew(move)
        yield from self._why_picked_up(deal, spoken)
        for each in effects:
            if each.kind != EventKind.AWAY:
                yield self._about(each, _PICKS_UP if each.kind == EventKind.PICK_UP else _WAS_TOP)
        yield from self._special_rules(deal)

        away = [e for e in effects if e.kind == EventKind.AWAY and e.seat != self.league_loser]
        if deal.ended_in_shoot_out or deal.stalled:
            return
        if len(away) == 1:
            yield self._about(away[0], _GETS_AWAY)
        elif away:
            names = (say("You") if e.seat == self.you else self.words.names[e.seat] for e in away)
            yield say("{names} get away!", names=in_words(names))

    def _why_picked_up(self, deal: "engine.Deal", name_of: Callable[[Card], str]) -> Iterator[str]:
        move, *effects = deal.latest_events
        for pick_up in (each for each in effects if each.kind == EventKind.PICK_UP):
            plays = (each for each in reversed(deal.history) if each.kind == EventKind.PLAY)
            highest = next(each.cards[0] for each in plays if each.seat == pick_up.seat)
            if pick_up.seat == self.you:
                sentence = _("Your {card} was highest, and {other} had no {suit}.")
            elif move.seat == self.you:
                sentence = _("{name}’s {card} was highest, and you had no {suit}.")
            else:
                sentence = _("{name}’s {card} was highest, and {other} had no {suit}.")
            yield say(
                sentence,
                name=self.words.names[pick_up.seat],
                other=self.words.names[move.seat],
                card=name_of(highest),
                suit=suit_name(pick_up.cards[0].suit),
            )

    def _special_rules(self, deal: "engine.Deal") -> Iterator[str]:
        move, table = deal.latest_events[0], deal.view(0)
        if move.kind == EventKind.PLAY and table.trump and _has_set_trumps(table):
            yield capfirst(say("{suit} are now trumps.", suit=suit_name(table.trump)))
        if deal.opens_shoot_out:
            yield self._about(move, _OPENS_SHOOT_OUT)
        if deal.ended_in_shoot_out:
            yield say("A {thulla} on the drawn card ends the deal.", thulla=self.words.thulla)
        elif deal.stalled:
            yield say("This deal has gone on too long, so the player with most cards loses.")

    def _took_or_drew(self, move: Event) -> str:
        if move.source is None:
            return self._about(move, _DRAWS_A_DISCARD)
        if move.source != self.you:
            return self._about(move, _TAKES if move.kind == EventKind.TAKE else _DRAWS)
        name = self.words.names[move.seat]
        if move.kind == EventKind.TAKE:
            return say("{name} takes your hand.", name=name)
        return say("{name} draws the {card} from your hand.", name=name, card=spoken(move.cards[0]))

    def _about(self, event: Event, sentences: tuple[str, str]) -> str:
        yours, theirs = sentences
        return say(
            yours if event.seat == self.you else theirs,
            name=self.words.names[event.seat],
            other="" if event.source is None else self.words.names[event.source],
            card=spoken(event.cards[0]) if event.cards else "",
            count=len(event.cards),
            thulla=self.words.thulla,
        )


def _symbols(card: Card) -> str:
    """Such as 10♠. The selector stops a phone from drawing the suit as an emoji."""
    return f"{index_of(card)}{SYMBOLS[card.suit]}\N{VARIATION SELECTOR-15}"


def _has_set_trumps(table: SeatState) -> bool:
    """Whether the last card was the first of its deal not to follow suit."""
    tricks = [event.cards for event in table.history if event.kind in TRICK_ENDINGS]
    tricks.append(tuple(card for _, card in table.trick))
    is_off_suit = [card.suit != cards[0].suit for cards in tricks for card in cards]
    return is_off_suit[-1] and sum(is_off_suit) == 1
