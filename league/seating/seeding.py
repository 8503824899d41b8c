from collections.abc import Sequence

from league.seating.rounds import Seating


def by_seed(best_first: Sequence[int], tables: int) -> Seating:
    """Snake seeding, so that the top seeds meet as late as possible."""
    there_and_back = [*range(tables), *reversed(range(tables))]
    seated: list[list[int]] = [[] for _ in range(tables)]
    for seed, player in enumerate(best_first):
        seated[there_and_back[seed % len(there_and_back)]].append(player)
    return Seating(tuple(map(tuple, seated)))
