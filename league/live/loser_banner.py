"""The banner that phones and the TV show briefly for each loser."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.models import Deal

# A page that is loaded later than this after the deal shows no banner.
BANNER_LASTS = timedelta(seconds=20)

_TEASES = (
    _("Left holding the cards!"),
    _("So close!"),
    _("Blame the dealer."),
    _("Oh, those cards!"),
)
# Someone who has lost this often is comforted instead of teased.
_LOSSES_FOR_COMFORT = 3
_COMFORTS = (_("Better luck next deal!"), _("Still smiling."), _("Somebody bring the tea."))


class LoserBanner(NamedTuple):
    deal: Deal
    losses: int

    @property
    def is_fresh(self) -> bool:
        return timezone.now() - self.deal.recorded_at < BANNER_LASTS

    @property
    def words(self) -> str:
        choice = _TEASES if self.losses < _LOSSES_FOR_COMFORT else _COMFORTS
        return str(choice[self.deal.pk % len(choice)])


def banner_for(deal: Deal | None, losses: Counter[int]) -> LoserBanner | None:
    return LoserBanner(deal, losses[deal.loser_id]) if deal else None
