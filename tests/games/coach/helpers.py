from engine import Deal, Rules
from engine.replaying import before_each_move

TABLES = [
    (4, Rules()),
    (3, Rules(empty_lead="take_card", trump="thrown", direction="anticlockwise")),
    (5, Rules(take_hand="any_time", trump="unfollowed")),
    (9, Rules(take_hand="before_trick", empty_lead="pass")),
]


def record_of(players=4, rules=None, *, number=0, bot="random"):
    deal = Deal.shuffled(players, rules or Rules(), seed=1, number=number)
    deal.play_out([bot, *["counter"] * (players - 1)])
    return deal.record([f"P{seat}" for seat in range(players)])


def positions(players, rules, deals):
    for number in range(deals):
        yield from before_each_move(record_of(players, rules, number=number))
