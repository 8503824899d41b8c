"""A second, plain count of what a plan holds, sharing no code with the planner."""

from collections import Counter


def times_met(seatings):
    return Counter(
        (first, second)
        for seating in seatings
        for table in seating.tables
        for first in table
        for second in table
        if first < second
    )


def times_before(seatings):
    return Counter(
        (table[seat - 1], table[seat])
        for seating in seatings
        for table in seating.tables
        for seat in range(len(table))
    )


def repeated(counts):
    return sum(times > 1 for times in counts.values())


def times_out(seatings):
    return Counter(player for seating in seatings for player in seating.sitting_out)


def gap(counts, players):
    """The most that any player has, less the fewest."""
    return max(counts[player] for player in players) - min(counts[player] for player in players)


def blocks(seating):
    return [set(table) for table in seating.tables]
