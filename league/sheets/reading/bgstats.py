"""The JSON export of the app Board Game Stats."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import Any
from uuid import UUID, uuid5

from league.common.errors import Refusal
from league.common.names import CODE_LENGTH, Name, read_name, tidy
from league.sheets.reading.dates import Dates
from league.sheets.reading.inquiry import Inquiry
from league.sheets.reading.results import FEWEST_PLAYERS, MOST_PLAYERS, Person, Result

Json = dict[str, Any]

# Plays' ids are hashed with this, so that they need not be well formed.
_NAMESPACE = UUID("6b1f0c7e-52a4-4d0b-9c57-3e8a1d94f260")


def read(text: str, inquiry: Inquiry) -> list[Result]:
    try:
        export = json.loads(text)
        plays = _plays_of_one_game(export, inquiry)
        calendar = Dates((str(play.get("playDate") or "") for play in plays.values()), inquiry)
        cast = _Cast(export["players"], plays.values())
        results = [_result(where, play, cast, calendar, inquiry) for where, play in plays.items()]
    except json.JSONDecodeError as error:
        raise Refusal(f"This is not valid JSON, at line {error.lineno}: {error.msg}.") from None
    except KeyError as error:
        raise Refusal(f"This is not a whole BG Stats export: {error} is missing.") from None
    except (AttributeError, RecursionError, TypeError, ValueError):
        raise Refusal("This JSON is not laid out as a BG Stats export. Export it again.") from None
    return [result for result in results if result]


def _plays_of_one_game(export: Json, inquiry: Inquiry) -> dict[str, Json]:
    games = {
        str(each["id"]): tidy(each.get("name") or f"Game {each['id']}") for each in export["games"]
    }
    titles = [games.get(str(play["gameRefId"]), "Unknown game") for play in export["plays"]]
    options = {title: f"{title} ({plays:,})" for title, plays in Counter(titles).most_common()}
    if len(options) == 1 and not inquiry.answers.get("game"):
        chosen: str | None = titles[0]
    else:
        chosen = inquiry.ask("game", "Which game’s plays are wanted?", options) if options else None
    numbered = enumerate(zip(titles, export["plays"], strict=True), 1)
    return {f"Play {number}": play for number, (title, play) in numbered if title == chosen}


class _Cast:
    """The app allows namesakes, and its anonymous player twice in a play. They get numbers."""

    def __init__(self, players: list[Json], plays: Iterable[Json]) -> None:
        self._players = {str(each["id"]): each for each in players}
        self._people: dict[tuple[str, int], Person] = {}
        self._keys: set[str] = set()
        # In the app's order, so that namesakes get the same numbers in every export.
        scores = (score for play in plays for score in play.get("playerScores") or [])
        playing = {str(score["playerRefId"]) for score in scores}
        for player in self._players:
            if player in playing:
                self._person(player, 1)

    def of(self, scores: list[Json]) -> list[Person]:
        seen: Counter[str] = Counter()
        people = []
        for score in scores:
            player = str(score["playerRefId"])
            seen[player] += 1
            people.append(self._person(player, seen[player]))
        return people

    def _person(self, player: str, copy: int) -> Person:
        if (player, copy) not in self._people:
            details = self._players.get(player, {})
            name = read_name(tidy(details.get("name") or "") or f"Player {player}")
            numbered = (Name(name.name, f"{name.nickname} {n}".strip()) for n in count(2))
            while name.key in self._keys:
                name = next(numbered)
            self._keys.add(name.key)
            self._people[player, copy] = Person(name, _code(details) if copy == 1 else "")
        return self._people[player, copy]


def _result(
    where: str, play: Json, cast: _Cast, calendar: Dates, inquiry: Inquiry
) -> Result | None:
    scores = sorted(play.get("playerScores") or [], key=_seat)
    losers = [seat for seat, score in enumerate(scores) if not score.get("winner")]
    when = str(play.get("playDate") or "")
    if play.get("ignored"):
        problem = "it is marked as ignored."
    elif not FEWEST_PLAYERS <= len(scores) <= MOST_PLAYERS:
        problem = (
            f"a deal has {FEWEST_PLAYERS} to {MOST_PLAYERS} players, and this has {len(scores)}."
        )
    elif len(losers) != 1:
        problem = f"{len(losers)} players are not marked as winners, and a deal has one loser."
    else:
        is_usable, date = calendar.read(when, where) if when else (True, None)
        players, seats = tuple(cast.of(scores)), {_seat(score) for score in scores}
        result = Result(
            where,
            date,
            players,
            players[losers[0]],
            id=uuid5(_NAMESPACE, str(play["uuid"]).casefold()) if play.get("uuid") else None,
            seats_known=len(seats - {0}) == len(scores),
        )
        return result if is_usable else None
    inquiry.leave_out(f"{where} ({tidy(when)[:20]})" if when else where, problem)
    return None


def _code(player: Json) -> str:
    return uuid5(_NAMESPACE, str(player["uuid"])).hex[:CODE_LENGTH] if player.get("uuid") else ""


def _seat(score: Json) -> float:
    return float(score.get("seatOrder") or 0)
