"""House rules as data, and the numbers that follow from the size of a table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, get_args, get_type_hints

from engine.errors import IllegalError, UnreadableError

MIN_PLAYERS = 3
MAX_PLAYERS = 16
MAX_PLAYERS_WITH_ONE_PACK = 8
PILE_SLACK = 2
TRICKS_TO_STALL = 100


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The five house rules. The defaults are the standard game; see docs/rules.md."""

    direction: Literal["clockwise", "anticlockwise"] = "clockwise"
    deal: Literal["even", "piles"] = "even"
    empty_lead: Literal["draw", "pass", "take_card"] = "draw"
    take_hand: Literal["off", "before_trick", "any_time"] = "off"
    trump: Literal["none", "unfollowed", "thrown"] = "none"

    def __post_init__(self) -> None:
        for name, values in CHOICES.items():
            if (value := getattr(self, name)) not in values:
                raise UnreadableError(
                    f"The rule {name} cannot be {value!r:.40}. Choose from: {', '.join(values)}."
                )

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        for name in values:
            if name not in CHOICES:
                raise UnreadableError(
                    f"There is no rule called {name!r:.40}. The rules are: {', '.join(CHOICES)}."
                )
        return cls(**values)

    def to_dict(self) -> dict[str, str]:
        return asdict(self)

    @property
    def step(self) -> int:
        """What to add to a seat's number to reach the next seat."""
        return 1 if self.direction == "clockwise" else -1

    def order_of_play(self, first: int, players: int) -> list[int]:
        """Every seat of a table, in the order of play from `first`."""
        return [(first + self.step * place) % players for place in range(players)]


CHOICES: dict[str, tuple[str, ...]] = {
    name: get_args(values) for name, values in get_type_hints(Rules).items()
}
STANDARD = Rules()


def packs_for(players: int) -> int:
    return 1 if players <= MAX_PLAYERS_WITH_ONE_PACK else 2


def check_table_size(players: int) -> None:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise IllegalError(f"A table seats {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
