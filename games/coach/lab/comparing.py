"""Two sets of rules side by side, in words and figures."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from engine import Rules
from games.coach.lab import experiments
from games.coach.lab.experiments import Estimate
from games.tournaments.statistics.analysis import Interval, difference
from league.common.i18n import say

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Measure(NamedTuple):
    title: "StrOrPromise"
    unit: "StrOrPromise"
    # What it means if the second figure is the lower, and if it is the higher.
    lower: "StrOrPromise"
    higher: "StrOrPromise"
    is_a_loss_rate: bool = False


MEASURES = {
    "cards": Measure(
        _("How long a deal lasts"),
        _("Cards played in a deal"),
        _("Deals are shorter"),
        _("Deals are longer"),
    ),
    "thullas": Measure(
        _("How many {thulla}s"),
        _("In a deal"),
        _("There are fewer {thulla}s"),
        _("There are more {thulla}s"),
    ),
    "seat": Measure(
        _("How much the seat matters"),
        _("How often the unluckiest seat, counted from the dealer, loses"),
        _("The seat matters less"),
        _("The seat matters more"),
        is_a_loss_rate=True,
    ),
    "deal": Measure(
        _("How much the cards matter"),
        _("How often the player dealt the highest cards loses"),
        _("High cards hurt less"),
        _("High cards hurt more"),
        is_a_loss_rate=True,
    ),
    "skill": Measure(
        _("How much skill counts"),
        _(
            "How often one strong player loses among ordinary players. A lower number means that "
            "skill matters more"
        ),
        _("Skill counts for more"),
        _("Skill counts for less"),
        is_a_loss_rate=True,
    ),
}
# With enough deals any difference is significant. One under this share is too small to matter.
_NOTICEABLE = 0.03


@dataclass(frozen=True)
class Finding:
    key: str
    first: Estimate
    second: Estimate
    players: int
    thulla: str

    @property
    def measure(self) -> Measure:
        return MEASURES[self.key]

    @property
    def title(self) -> str:
        return self.measure.title.format(thulla=self.thulla)

    @property
    def change(self) -> Interval:
        first, second = self.first, self.second
        return difference(first.value, first.interval, second.value, second.interval)

    @property
    def is_different(self) -> bool:
        gap = abs(self.second.value - self.first.value)
        return not self.change.holds(0) and gap >= _NOTICEABLE * self.first.value

    @property
    def verdict(self) -> str:
        if not self.is_different:
            return say("Little or no difference")
        words = self.measure.higher if self.change.low > 0 else self.measure.lower
        return words.format(thulla=self.thulla)

    @property
    def par(self) -> float | None:
        return 1 / self.players if self.measure.is_a_loss_rate else None

    @property
    def axis(self) -> tuple[float, float]:
        return 0, max(self.first.high, self.second.high, self.par or 0)

    def formatted(self, value: float) -> str:
        return f"{value:.1%}" if self.measure.is_a_loss_rate else f"{value:.1f}"

    def _range_of(self, estimate: Estimate) -> str:
        low, high = map(self.formatted, estimate.interval)
        return say("{low} to {high}", low=low, high=high)

    @property
    def bars(self) -> list[tuple[Estimate, str, str]]:
        """Each figure, and then it and its interval in words."""
        return [
            (each, self.formatted(each.value), self._range_of(each))
            for each in (self.first, self.second)
        ]


def compare(first: Rules, second: Rules, players: int, *, thulla: str = "thulla") -> list[Finding]:
    ours, theirs = (experiments.figures_for(rules, players) for rules in (first, second))
    return [Finding(key, ours[key], theirs[key], players, thulla) for key in MEASURES]


def method(players: int) -> str:
    deals, fewer = f"{experiments.DEALS:,}", f"{experiments.deals_for_skill(players):,}"
    return say(
        "The bot “counter” played {deals} deals in every seat. To measure skill, the bot "
        "“master” played {fewer} deals among them, without looking ahead. The ranges are "
        "{sureness} intervals. People play differently, so use this only as a guide.",
        deals=deals,
        fewer=fewer,
        sureness="95%",
    )
