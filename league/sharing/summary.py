from collections.abc import Sequence

from django.template.defaultfilters import pluralize
from django.utils.dateformat import format as format_date

from league.live.outcome import Outcome
from league.models import Night, Player
from league.standings import Standing


def summary(night: Night, standings: Sequence[Standing[Player]], outcome: Outcome) -> str:
    """Plain text, for a family chat."""
    deals = sum(row.losses for row in standings)
    lines = [
        f"{night.league}: {night.title or 'Getaway'}, {format_date(night.date, 'l j F Y')}",
        f"{deals} deal{pluralize(deals)}, {len(standings)} player{pluralize(len(standings))}.",
    ]
    if outcome.champions:
        honour = (
            f"Champion of {night.finals_of}" if outcome.wins_the_season else "Best of the night"
        )
        lines.append(f"{honour}: {outcome.champions.names}")
    if outcome.losers and outcome.losers.is_singled_out:
        lines.append(f"The night’s {night.league.loser_word}: {outcome.losers.names}")
    lines.append("")
    lines += (f"{row.rank}. {row.who}: lost {row.losses} of {row.deals}" for row in standings)
    return "\n".join(lines)
