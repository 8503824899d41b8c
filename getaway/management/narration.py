"""One deal, in words for a terminal."""

from engine.series import PlayedDeal
from games.tournaments.replays.steps import seat_names, steps_of


def move_by_move(deal: PlayedDeal) -> str:
    names = seat_names(deal.record.seats)
    hands = (
        f"{name}: {' '.join(map(str, hand))}"
        for name, hand in zip(names, deal.record.hands, strict=True)
    )
    moments = (f"{n:>3}. {each.sentence}" for n, each in enumerate(steps_of(deal.record)))
    return "\n".join([*hands, *moments])


def forfeit_in(deal: PlayedDeal) -> str:
    """The bot's last output, and the start of a sentence."""
    assert deal.incident
    (seat, reason), output, _ = deal.incident
    return f"{output}Deal {deal.number}: {deal.record.seats[seat]} {reason}"


def way_to_see(deals: list[int], seed: int) -> str:
    return f"{', '.join(map(str, deals))}. To see one: --seed {seed} --only {deals[0]}"
