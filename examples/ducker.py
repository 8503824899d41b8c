"""Try it: getaway simulate examples/ducker.py steady random random --deals 1000"""

from engine import Action, Move, View


class Ducker:
    """Keeps out of the lead. A new one is made for each deal."""

    def move(self, view: View) -> Move:
        cards = [move for move in view.legal_moves if not isinstance(move, Action)]
        if not cards:
            return Action.DECLINE  # a house rule is offering the next player's hand
        if not view.trick:
            return min(cards)
        led = view.trick[0][1].suit
        top = max(card for _, card in view.trick if card.suit == led)
        # The best card that stays under the top one. Failing that, shed the highest.
        under = [card for card in cards if card.suit == led and card < top]
        return max(under or cards)
