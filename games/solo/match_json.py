"""What the table's page shows of a match. It changes only when a deal starts or ends."""

from typing import Any

from django.urls import reverse

from games.models import Match, Room
from games.rooms.snapshot import RoomSnapshot
from games.solo import scoring, stats
from games.solo.scoring import Scoreboard
from league.common.i18n import say, say_n

_HARDER = {Room.Level.EASY: Room.Level.MEDIUM, Room.Level.MEDIUM: Room.Level.HARD}


def for_page(snapshot: RoomSnapshot) -> dict[str, Any] | None:
    room, deal = snapshot.room, snapshot.deal
    if deal is None or not room.is_match:
        return None
    # The deal may have ended since the snapshot was read.
    board = scoring.scoreboard(room, up_to=deal.number - (not deal.is_over))
    is_over = board.deals == Match.DEALS
    return {
        "progress": say("Deal {number} of {last}", number=deal.number, last=Match.DEALS),
        "deals": Match.DEALS,
        "is_over": is_over,
        "scores": [
            {"who": who, "points": points, "total": sum(points)} for who, points in board.scores
        ],
        "notes": _notes(board),
        "result": _result(snapshot, board) if is_over else None,
    }


def _notes(board: Scoreboard) -> list[str]:
    notes = []
    if board.deals == 1:
        notes.append(say("The first to get away has 3 points, the second 2, and the third 1."))
    if board.deals in board.left_deals:
        notes.append(say("A bot played for you, so you have no points for this deal."))
    if board.deals == Match.DEALS and board.is_decided_by_last_deal:
        notes.append(say("The points are tied, so the last deal decides."))
    return notes


def _result(snapshot: RoomSnapshot, board: Scoreboard) -> dict[str, Any]:
    match = Match.objects.get(room=snapshot.room)
    winner = snapshot.participants[board.scores[0].participant_id]
    level = Room.Level(match.level)
    harder = _HARDER.get(level) if match.is_won else None
    return {
        "winner": winner.pk,
        "is_won": match.is_won,
        "headline": say("You won the match!")
        if match.is_won
        else say("The match goes to {name}.", name=winner),
        "record": _stats_in_words(stats.by_level(match.owner)[level]),
        "address": reverse("against-bots"),
        "again": {"level": level, "label": say("Play another match")},
        "harder": harder and {"level": harder, "label": say("Try stronger rivals")},
    }


def _stats_in_words(level: stats.LevelStats) -> str:
    wins = say_n(
        "You have won {won} of {count} match at this level.",
        "You have won {won} of {count} matches at this level.",
        level.played,
        won=level.won,
    )
    streak = say_n("That is {count} win in a row.", "That is {count} wins in a row.", level.streak)
    return f"{wins} {streak}" if level.streak > 1 else wins
