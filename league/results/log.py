"""Sentences about results: the closing summary, and the lines of a deal's log."""

from collections.abc import Iterator, Mapping, Sequence

from league.common.names import in_words
from league.models import Change, Player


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
