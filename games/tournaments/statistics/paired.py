"""Whether one bot loses less than another, when each has played the same deals."""

from dataclasses import dataclass
from math import sqrt
from typing import Self

from games.tournaments.statistics.analysis import Interval, LossCount, difference, wilson
from games.tournaments.statistics.sequential import SequentialTest, Verdict

# In points, among the deals that only one bot lost. Any wider, and two deals would decide.
_WIDEST_MARGIN = 20
_SETBACKS_KEPT = 5


@dataclass(frozen=True)
class Pairs:
    """The results of a new bot and an old one on the same deals."""

    deals: int = 0
    both_lost: int = 0
    only_new_lost: int = 0
    only_old_lost: int = 0
    # The numbers of the first few that only the new one lost.
    setbacks: tuple[int, ...] = ()

    def plus(self, new: set[int], old: set[int], *, deals: int) -> Self:
        """Add more deals. `new` and `old` are the numbers of those that each bot lost."""
        return type(self)(
            self.deals + deals,
            self.both_lost + len(new & old),
            self.only_new_lost + len(new - old),
            self.only_old_lost + len(old - new),
            (*self.setbacks, *sorted(new - old))[:_SETBACKS_KEPT],
        )

    @property
    def new(self) -> LossCount:
        return LossCount(self.deals, self.both_lost + self.only_new_lost)

    @property
    def old(self) -> LossCount:
        return LossCount(self.deals, self.both_lost + self.only_old_lost)

    @property
    def differing(self) -> int:
        return self.only_new_lost + self.only_old_lost

    @property
    def gain(self) -> Interval:
        """The interval of how much less often the new one loses."""
        new, old = self.new.rate, self.old.rate
        spread = sqrt(new * (1 - new) * old * (1 - old))
        correlation = (self.both_lost / self.deals - new * old) / spread if spread else 0
        intervals = wilson(new, self.deals), wilson(old, self.deals)
        return difference(new, intervals[0], old, intervals[1], correlation=correlation)

    def are_alike(self, test: SequentialTest) -> bool:
        """They differ in so few deals that neither can be ahead by the margin."""
        return 100 * wilson(self.differing / self.deals, self.deals).high < test.margin / 2

    def verdict(self, test: SequentialTest) -> Verdict:
        """Only the deals that just one of them lost tell them apart, and there par is a half."""
        if not self.differing:
            return Verdict.UNDECIDED
        margin = min(test.margin * self.deals / (2 * self.differing), _WIDEST_MARGIN)
        between_two = SequentialTest(2, margin, test.error_rate)
        return between_two.verdict(deals=self.differing, losses=self.only_new_lost)
