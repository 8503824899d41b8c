from collections.abc import Sequence

from django.template.defaultfilters import pluralize
from django.utils.dateformat import format as format_date

from league.common.names import in_words
from league.models import Night, Player
from league.standings import Standing


def summary(night: Night, standings: Sequence[Standing[Player]]) -> str:
    """Plain text, for a family chat."""
    deals = sum(row.losses for row in standings)
    lines = [
        f"{night.league}: {night.title or 'Getaway'}, {format_date(night.date, 'l j F Y')}",
        f"{deals} deal{pluralize(deals)}, {len(standings)} player{pluralize(len(standings))}.",
    ]
    if standings and standings[0].rank != standings[-1].rank:
        best = [row.who for row in standings if row.rank == standings[0].rank]
        worst = [row.who for row in standings if row.rank == standings[-1].rank]
        lines += [
            f"Best of the night: {in_words(best)}",
            f"The night’s {night.league.loser_word}: {in_words(worst)}",
        ]
    lines.append("")
    lines += (f"{row.rank}. {row.who}: lost {row.losses} of {row.deals}" for row in standings)
    return "\n".join(lines)
