"""Two sets of rules side by side, in words and figures."""

from dataclasses import dataclass
from typing import NamedTuple

from engine import Rules
from games.lab import experiments
from games.lab.experiments import Estimate
from games.statistics.analysis import Interval, difference


class Measure(NamedTuple):
    title: str
    unit: str
    # What it means if the second figure is the lower, and if it is the higher.
    lower: str
    higher: str
    is_a_loss_rate: bool = False


MEASURES = {
    "cards": Measure(
        "How long a deal lasts", "Cards played in a deal", "Deals are shorter", "Deals are longer"
    ),
    "thullas": Measure(
        "How many {thulla}s", "In a deal", "There are fewer {thulla}s", "There are more {thulla}s"
    ),
    "seat": Measure(
        "How much the seat matters",
        "How often the unluckiest seat, counted from the dealer, loses",
        "The seat matters less",
        "The seat matters more",
        is_a_loss_rate=True,
    ),
    "deal": Measure(
        "How much the cards matter",
        "How often the player dealt the highest cards loses",
        "High cards hurt less",
        "High cards hurt more",
        is_a_loss_rate=True,
    ),
    "skill": Measure(
        "How much skill counts",
        "How often one strong player loses among ordinary ones. The less, the more skill counts",
        "Skill counts for more",
        "Skill counts for less",
        is_a_loss_rate=True,
    ),
}
# With enough deals any difference is sure. One under this share is not worth a family's argument.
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
            return "Little or no difference"
        words = self.measure.higher if self.change.low > 0 else self.measure.lower
        return words.format(thulla=self.thulla)

    @property
    def par(self) -> float | None:
        return 1 / self.players if self.measure.is_a_loss_rate else None

    @property
    def axis(self) -> tuple[float, float]:
        return 0, max(self.first.high, self.second.high, self.par or 0)

    def spelt(self, value: float) -> str:
        return f"{value:.1%}" if self.measure.is_a_loss_rate else f"{value:.1f}"

    @property
    def bars(self) -> list[tuple[Estimate, str, str]]:
        """Each figure, and then it and its interval in words."""
        return [
            (each, self.spelt(each.value), f"{self.spelt(each.low)} to {self.spelt(each.high)}")
            for each in (self.first, self.second)
        ]


def compare(first: Rules, second: Rules, players: int, *, thulla: str = "thulla") -> list[Finding]:
    ours, theirs = (experiments.figures_for(rules, players) for rules in (first, second))
    return [Finding(key, ours[key], theirs[key], players, thulla) for key in MEASURES]


def method(players: int) -> str:
    return (
        f"The bot “counter” played {experiments.DEALS:,} deals in every seat. For skill, “master”, "
        f"without looking ahead, played {experiments.deals_for_skill(players):,} among them. The "
        "ranges are 95% intervals. People play otherwise, so take it as a guide."
    )
