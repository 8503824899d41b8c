"""A second, slow reading of docs/rules.md, with lists of strings and nothing from the engine.

`Oracle.run()` is a generator. It yields `(seat, kind, options)` and is sent the option chosen.
"""

RANKS = "23456789TJQKA"


def rank(card):
    return RANKS.index(card[0])


def of_suit(cards, suit):
    return [card for card in cards if card[1] == suit]


class Over(Exception):  # noqa: N818
    pass


class Oracle:
    def __init__(self, hands, rules, opener):
        self.hands = [list(hand) for hand in hands]
        self.dealt_sizes = tuple(map(len, hands))
        self.rules = rules
        self.leader = opener
        self.away = []
        self.discards = []
        self.trick = []
        self.trump = None
        self.stalled = False
        self.loser = None
        self.seen = []
        self.happened = set()
        self.failed_to_follow = [set() for _ in hands]
        self.shown = [[] for _ in hands]

    def in_order_from(self, first):
        step = 1 if self.rules["direction"] == "clockwise" else -1
        seats = [(first + step * n) % len(self.hands) for n in range(len(self.hands))]
        return [seat for seat in seats if seat not in self.away]

    def next_after(self, seat):
        return next(other for other in self.in_order_from(seat) if other != seat)

    def run(self):
        try:
            yield from self.play_tricks()
        except Over:
            (self.loser,) = self.in_order_from(0)

    def play_tricks(self):
        first, pick_ups, just_discarded = True, 0, []
        while True:
            drew = not self.hands[self.leader]
            if drew:
                yield from self.draw(just_discarded)
            elif self.rules["take_hand"] != "off":
                yield from self.offer_hands()

            top, thulla = yield from self.play_trick(first)
            players = [seat for seat, _ in self.trick]
            cards = [card for _, card in self.trick]
            shoot_out = drew and self.rules["empty_lead"] == "draw" and thulla
            if shoot_out and len(self.in_order_from(0)) == 2:
                self.happened.add("shoot-out")
                self.get_away(self.next_after(self.leader))

            self.trick = []
            self.seen.append(("pick_up" if thulla else "discard", top, cards, None))
            if thulla:
                self.hands[top] += cards
                self.shown[top] += cards
            else:
                self.discards += cards
                just_discarded = cards
            for seat in players:
                if seat != top and not self.hands[seat]:
                    self.get_away(seat)

            first, pick_ups, self.leader = False, pick_ups + 1 if thulla else 0, top
            if not self.hands[top] and self.rules["empty_lead"] == "pass":
                self.happened.add("pass")
                self.get_away(top)
                self.leader = self.next_after(top)
            if pick_ups == 100:
                self.stalled = True
                self.happened.add("stall")
                for seat in sorted(self.in_order_from(top), key=lambda s: len(self.hands[s])):
                    self.get_away(seat)

    def play_trick(self, first):
        trump = self.trump
        seat = self.leader
        while True:
            while self.trick and self.may_take_in_trick(seat):
                if (yield seat, "offer", ["decline", "take"]) == "decline":
                    break
                self.happened.add("take in a trick")
                self.take(seat)

            hand = self.hands[seat]
            if self.trick:
                options = of_suit(hand, self.trick[0][1][1]) or hand
            else:
                options = ["AS"] if first else hand
            card = yield seat, "play", options
            self.lose_card(seat, card)
            self.trick.append((seat, card))
            self.seen.append(("play", seat, [card], None))

            led = self.trick[0][1][1]
            if card[1] != led:
                self.failed_to_follow[seat].add(led)
                if self.trump is None:
                    named = {"none": None, "unfollowed": led, "thrown": card[1]}
                    self.trump = named[self.rules["trump"]]
            thulla = not first and card[1] not in (led, trump)
            seat = self.next_after(seat)
            if thulla or seat == self.leader:
                return self.top_seat(led, trump), thulla

    def top_seat(self, led, trump):
        trumps = [play for play in self.trick if play[1][1] == trump]
        if trumps and trump != led:
            self.happened.add("trumped")
        contenders = trumps or [play for play in self.trick if play[1][1] == led]
        return max(contenders, key=lambda play: rank(play[1]))[0]

    def may_take_in_trick(self, seat):
        has_played = self.next_after(seat) in [player for player, _ in self.trick]
        return self.rules["take_hand"] == "any_time" and not has_played

    def offer_hands(self):
        for seat in self.in_order_from(self.leader):
            if (yield seat, "offer", ["decline", "take"]) == "take":
                self.happened.add("take before a trick")
                if self.next_after(seat) == self.leader:
                    self.leader = seat
                self.take(seat)
                yield from self.offer_hands()
                return

    def take(self, taker):
        source = self.next_after(taker)
        self.seen.append(("take", taker, [], source))
        self.hands[taker] += self.hands[source]
        self.shown[taker] += self.shown[source]
        self.hands[source] = []
        self.failed_to_follow[taker] = set()
        self.get_away(source)

    def draw(self, just_discarded):
        if self.rules["empty_lead"] == "draw":
            source, pool = None, list(self.discards)
            for card in just_discarded:
                pool.remove(card)
            card = yield self.leader, "draw", pool
            self.discards.remove(card)
        else:
            source = self.next_after(self.leader)
            card = yield self.leader, "draw", self.hands[source]
            self.lose_card(source, card)
        self.hands[self.leader].append(card)
        self.shown[self.leader].append(card)
        self.seen.append(("draw", self.leader, [card], source))
        if source is not None and not self.hands[source]:
            self.happened.add("last card drawn")
            self.get_away(source)

    def lose_card(self, seat, card):
        self.hands[seat].remove(card)
        if card in self.shown[seat]:
            self.shown[seat].remove(card)

    def get_away(self, seat):
        self.away.append(seat)
        self.seen.append(("away", seat, [], None))
        if len(self.away) == len(self.hands) - 1:
            raise Over

    def steady_card(self, seat, options):
        def shortest_suit(cards):
            suits = [suit for suit in "SHDC" if of_suit(cards, suit)]
            return of_suit(cards, min(suits, key=lambda s: len(of_suit(self.hands[seat], s))))

        if not self.trick:
            after = self.next_after(seat)
            lacks = {s for s in self.failed_to_follow[after] if not of_suit(self.shown[after], s)}
            return min(
                shortest_suit([c for c in options if c[1] not in lacks] or options), key=rank
            )
        led = self.trick[0][1][1]
        if not of_suit(options, led):
            return max(shortest_suit(options), key=rank)
        highest = max(rank(card) for _, card in self.trick if card[1] == led)
        return max([card for card in options if rank(card) < highest] or options, key=rank)
