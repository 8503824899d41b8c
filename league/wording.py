"""Sentences about results: the closing summary, and the lines of a deal's log."""

from collections.abc import Iterator, Mapping, Sequence

from django.template.defaultfilters import pluralize
from django.utils.dateformat import format as format_date

from league.models import Change, Night, Player
from league.names import in_words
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


def describe(change: Change, players: Mapping[int, Player]) -> str:
    def names(ids: Sequence[int]) -> str:
        return in_words(players.get(pk, "someone since deleted") for pk in ids)

    def differences() -> Iterator[str]:
        before, after = change.before, change.after
        if before is None or before["void"] != after["void"]:
            yield f"{names([after['loser']])} lost, among {names(after['players'])}."
            return
        if before["loser"] != after["loser"]:
            yield f"{names([after['loser']])} lost, not {names([before['loser']])}."
        if added := [pk for pk in after["players"] if pk not in before["players"]]:
            yield f"{names(added)} played too."
        if removed := [pk for pk in before["players"] if pk not in after["players"]]:
            yield f"{names(removed)} did not play."
        if before["away"] != after["away"]:
            was = f" (was {names(before['away'])})" if before["away"] else ""
            yield f"Order of getting away: {names(after['away']) or 'not known'}{was}."

    return " ".join(differences())
