from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from django.db import models
from django.urls import reverse

from league.models.players import Player
from league.models.results import Deal


class HighlightKind(StrEnum):
    # Someone picked up `cards` cards at once.
    PICK_UP = "pick_up"
    # Someone held `cards` cards after a pick-up, and still got away.
    COMEBACK = "comeback"


class Highlight(NamedTuple):
    """A moment of a deal that is worth watching again."""

    cards: int
    seat: int
    # Counted from 1.
    move: int


class DealRecord(models.Model):
    """Every card of an online deal that counted. It holds no names, and is never changed."""

    deal = models.OneToOneField(Deal, models.CASCADE, related_name="record")
    # An `engine.Record` as JSON. A bot's seat has the name of its strategy, and the rest are blank.
    text = models.TextField()
    # By seat: the id of the player who sat there, or null for a bot or a visitor.
    player_ids = models.JSONField()
    # The numbers of the moves, from 1, that a stand-in or the table made.
    unchosen = models.JSONField()
    # The best `Highlight` of each kind. Finding them needs the engine, which stories do not load.
    highlights = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("deal-replay", args=[self.deal.league.slug, self.deal_id])

    def players_by_seat(self) -> Sequence[Player | None]:
        """The deal's players as they are now, after any merges and corrections.

        If a correction replaced one player by another, the other sat there. A seat has nobody if
        its player was taken out in any other way.
        """
        in_the_deal = [each.person for each in self.deal.players]
        entries = Player.objects.in_bulk(filter(None, self.player_ids))
        people = [entries[pk].person if pk in entries else None for pk in self.player_ids]
        seats = [each if each in in_the_deal else None for each in people]
        vacated = [
            seat for seat, pk in enumerate(self.player_ids) if pk is not None and not seats[seat]
        ]
        added = [each for each in in_the_deal if each not in seats]
        if len(vacated) == len(added) == 1:
            seats[vacated[0]] = added[0]
        return seats
