"""Getaway for PettingZoo, which is an optional extra. See docs/training-a-bot.md."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.bots import code_of
from engine.built_in_moves import lineup_of
from engine.deal import Deal
from engine.errors import IllegalError
from engine.hands import check_seat
from engine.observing import MOVES, Row, observe
from engine.rules import STANDARD, Rules, check_table_size

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("The environment needs PettingZoo: pip install pettingzoo") from error

__all__ = ["env"]


def env(
    players: int = 4,
    rules: Rules = STANDARD,
    *,
    bots: Mapping[int, str] | None = None,
    render_mode: str | None = None,
) -> Any:
    """An episode is a deal. Each seat is an agent, unless `bots` gives it to a built-in bot."""
    return OrderEnforcingWrapper(_Table(players, rules, bots or {}, render_mode))


class _Table(AECEnv):  # type: ignore[misc]
    metadata = {"name": "getaway_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, players: int, rules: Rules, bots: Mapping[int, str], render_mode: str | None
    ) -> None:
        super().__init__()
        check_table_size(players)
        for seat, name in bots.items():
            check_seat(seat, players, "bot")
            code_of(name)
        if len(bots) == players:
            raise IllegalError("Leave at least one seat without a bot.")
        self._players, self._rules, self.render_mode = players, rules, render_mode
        self._lineup = lineup_of([bots.get(seat) for seat in range(players)])
        self._seats = {f"player_{seat}": seat for seat in range(players) if seat not in bots}
        self._seed: int | None = None
        self._number = -1
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(len(MOVES)) for agent in self._seats}
        self.observation_spaces = {agent: _observation_space() for agent in self._seats}

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """With no seed, the next deal of the last one given."""
        self._seed, self._number = (self._seed, self._number + 1) if seed is None else (seed, 0)
        dealer = self._number * self._rules.step % self._players
        self.deal = Deal.shuffled(
            self._players, self._rules, dealer=dealer, seed=self._seed, number=self._number
        )
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._play_on()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.deal.view(self._seats[agent])
        legal = set(view.legal_moves)
        return {
            "observation": np.array(observe(view), np.float32),
            "action_mask": np.array([move in legal for move in MOVES], np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(MOVES):
            raise IllegalError(f"An action is a number from 0 to {len(MOVES) - 1}, not {action}.")
        self.deal.play(MOVES[action])
        self._play_on()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        trick = " ".join(str(card) for _, card in self.deal.view(0).trick)
        hands = (f"{n}: {' '.join(map(str, hand))}" for n, hand in enumerate(self.deal.hands))
        return "\n".join([*hands, f"Trick: {trick}"])

    def close(self) -> None:
        pass

    def _play_on(self) -> None:
        """Bots' moves and everyone's draws are made here."""
        if (seat := self.deal._advance(self._lineup)) is not None:
            self.agent_selection = f"player_{seat}"
            return
        for agent, seat in self._seats.items():
            self.rewards[agent] = -1.0 if seat == self.deal.loser else 1 / (self._players - 1)
            self.terminations[agent] = True
        self.agent_selection = self.agents[0]
        self._accumulate_rewards()


def _observation_space() -> Any:
    return spaces.Dict(
        {
            "observation": spaces.Box(0, 1, (len(MOVES), len(Row._fields)), np.float32),
            "action_mask": spaces.Box(0, 1, (len(MOVES),), np.int8),
        }
    )
