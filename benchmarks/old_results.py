"""A large league's past, as a file to import."""

import random
from datetime import date, timedelta

PLAYERS = 200


def results_file(deals: int) -> bytes:
    chance = random.Random(deals)
    lines = ["Date,Players,Loser"]
    for number in range(deals):
        table = [f"Player {each}" for each in chance.sample(range(PLAYERS), chance.randint(3, 8))]
        day = date(1985, 1, 4) + timedelta(weeks=number // 100)
        lines.append(f'{day},"{", ".join(table)}",{chance.choice(table)}')
    return "\n".join(lines).encode()
