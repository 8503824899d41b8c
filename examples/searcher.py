"""Try it: getaway simulate examples/searcher.py steady steady steady --deals 500"""

from engine import Move, View

GUESSES = 6


class Searcher:
    """Guesses the hidden hands, tries each move on every guess, and picks the safest."""

    def move(self, view: View) -> Move:
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        losses = dict.fromkeys(view.legal_moves, 0.0)
        for seed in range(GUESSES):
            deal = view.sample(seed)
            for move in losses:
                ahead = deal.copy()
                ahead.play(move)
                losses[move] += ahead.play_out(["steady"] * deal.players) == view.seat
        losses[deal.suggest("steady")] -= 0.5  # so few guesses should not overrule it by luck
        return min(losses, key=losses.__getitem__)
