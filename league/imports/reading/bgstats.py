"""The JSON export of the app Board Game Stats."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from math import inf
from typing import Any
from uuid import UUID, uuid5

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import CODE_LENGTH, read_name, tidy
from league.imports.reading import cells
from league.imports.reading.date_sequence import DateReader
from league.imports.reading.guessing.results import HIGHEST, LOWEST, ask_which_lost
from league.imports.reading.location import Location, Unit
from league.imports.reading.people import got_away, the_last, wrong_size
from league.imports.reading.questions import ROWS_TO_SHOW, SKIP, Inquiry
from league.imports.reading.results import Person, Result, only_winners
from league.imports.reading.spelling import unused

Json = dict[str, Any]

# Plays' ids are hashed with this, so that they need not be well formed.
_NAMESPACE = UUID("6b1f0c7e-52a4-4d0b-9c57-3e8a1d94f260")


def read(text: str, inquiry: Inquiry) -> list[Result]:
    try:
        export = json.loads(text)
        plays = _plays_of_one_game(export, inquiry)
        reader = _Reader(export["players"], plays, inquiry)
        in_order = sorted(plays, key=lambda where: _date(plays[where]))
        results = [reader.result(where, plays[where]) for where in in_order]
    except KeyError as error:
        raise Refusal(say("This BG Stats export has no {part}.", part=error)) from None
    except (AttributeError, RecursionError, TypeError, ValueError):
        raise Refusal(say("This JSON file is damaged, or it is not from BG Stats.")) from None
    return [result for result in results if result]


def _plays_of_one_game(export: Json, inquiry: Inquiry) -> dict[Location, Json]:
    games = {str(n["id"]): tidy(n.get("name") or f"Game {n['id']}") for n in export["games"]}
    titles = [games.get(str(play["gameRefId"]), "Unknown game") for play in export["plays"]]
    options = {title: f"{title} ({plays:,})" for title, plays in Counter(titles).most_common()}
    chosen = next(iter(options), None)
    if options and (len(options) > 1 or inquiry.given("game")):
        chosen = inquiry.ask("game", say("Which game do you want to import?"), options)
    return {
        Location(Unit.PLAY, number, part=tidy(_date(play))[:20]): play
        for number, play in enumerate(export["plays"], 1)
        if titles[number - 1] == chosen
    }


class _People:
    """Numbers namesakes. The app allows those, and its anonymous player twice in a play."""

    def __init__(self, players: list[Json], plays: Iterable[Json]) -> None:
        self._players = {str(each["id"]): each for each in players}
        self._people: dict[tuple[str, int], Person] = {}
        self._keys: set[str] = set()
        # In the app's order, so that namesakes get the same numbers in every export.
        scores = (score for play in plays for score in play.get("playerScores") or [])
        playing = {str(score["playerRefId"]) for score in scores}
        for player in self._players:
            if player in playing:
                self._person(player, 0)

    def of(self, scores: list[Json]) -> list[Person]:
        ids = [str(score["playerRefId"]) for score in scores]
        return [self._person(player, ids[:n].count(player)) for n, player in enumerate(ids)]

    def _person(self, player: str, copy: int) -> Person:
        if (player, copy) not in self._people:
            details = self._players.get(player, {})
            written = tidy(details.get("name") or "") or f"Player {player}"
            name = unused(read_name(written), self._keys)
            self._keys.add(name.key)
            uuid = not copy and details.get("uuid")
            code = uuid5(_NAMESPACE, str(uuid)).hex[:CODE_LENGTH] if uuid else ""
            self._people[player, copy] = Person(name, code, bool(details.get("isAnonymous")))
        return self._people[player, copy]


class _Reader:
    """A play's loser is its one player who did not win, or else the last by rank, or by score."""

    def __init__(self, players: list[Json], plays: dict[Location, Json], inquiry: Inquiry) -> None:
        self._inquiry, self._people = inquiry, _People(players, plays.values())
        self._dates = DateReader(map(_date, plays.values()), inquiry)
        counted = [_scores(play) for play in plays.values() if not play.get("ignored")]
        counted = [scores for scores in counted if not wrong_size(len(scores))]
        if counted and not any(_by_winners(n) or _ranks(n) or _points(n) for n in counted):
            raise only_winners()
        # An export that can be imported by its winners alone never stops for the other plays.
        self._never_stops = any(map(_by_winners, counted))
        by_points = any(_points(n) for n in counted if not (_by_winners(n) or _ranks(n)))
        usually = SKIP if self._never_stops else None
        self._lost = ask_which_lost(inquiry, usually=usually) if by_points else None
        inquiry.sentences.append(say("In each BG Stats play, the player who came last lost."))

    def result(self, where: Location, play: Json) -> Result | None:
        scores, inquiry = _scores(play), self._inquiry
        inquiry.row_known_by = known_by = play.get("uuid") or play
        if problem := wrong_size(len(scores)):
            inquiry.leave_out(where, problem)
            return None
        ignored = play.get("ignored") and say("It is marked as ignored in BG Stats.")
        if ignored and not inquiry.puts_back(where, ignored, known_by):
            return None
        players = tuple(self._people.of(scores))
        if len(inquiry.first_rows) < ROWS_TO_SHOW:
            written = zip(players, scores, strict=True)
            inquiry.first_rows[where] = [(str(who.name), _in_words(each)) for who, each in written]
        ranks, doubt = _ranks(scores), ""
        if not (places := _by_winners(scores) or ranks or self._by_points(scores)):
            if _points(scores) and self._lost is None:
                return None
            places = [float(not score.get("winner")) for score in scores]
            doubt = say("It does not show which one player lost.")
        elif self._never_stops and places.count(max(places)) > 1:
            doubt = say("It has a tie for last place.")
        if doubt and not inquiry.puts_back(where, doubt, known_by):
            return None
        placed = dict(zip(players, places, strict=True))
        is_usable, date = self._dates.read(_date(play), where) if _date(play) else (True, None)
        if not ((loser := the_last(where, placed, inquiry)) and is_usable):
            return None
        play_id = uuid5(_NAMESPACE, str(play["uuid"]).casefold()) if play.get("uuid") else None
        seats_known = len({_seat(score) for score in scores} - {0}) == len(scores)
        away = got_away(dict(zip(players, ranks, strict=True)), loser) if ranks else ()
        return Result(where, date, players, loser, play_id, seats_known=seats_known, away=away)

    def _by_points(self, scores: list[Json]) -> list[float]:
        sign = {HIGHEST: 1, LOWEST: -1}.get(self._lost or "")
        return [sign * points for points in _points(scores)] if sign else []


def _date(play: Json) -> str:
    return str(play.get("playDate") or "")


def _scores(play: Json) -> list[Json]:
    return sorted(play.get("playerScores") or [], key=_seat)


def _by_winners(scores: list[Json]) -> list[float]:
    places = [float(not score.get("winner")) for score in scores]
    return places if sum(places) == 1 else []


def _ranks(scores: list[Json]) -> list[float]:
    """The app writes 0 for none, and ranks everyone second when it knows only the winner."""
    ranks = [float(score.get("rank") or 0) for score in scores]
    says_more = len(set(ranks)) > 2 or ranks.count(max(ranks)) == 1
    return ranks if all(0 < rank < inf for rank in ranks) and says_more else []


def _points(scores: list[Json]) -> list[float]:
    """A score may be typed as a sum, such as 3+20-5."""
    written = [str("" if (each := score.get("score")) is None else each) for score in scores]
    terms = [list(map(cells.number, re.split(r"(?<=\d) *(?=[+-])", each))) for each in written]
    points = [sum(filter(None, each)) for each in terms if None not in each]
    return points if len(points) == len(scores) and len(set(points)) > 1 else []


def _in_words(score: Json) -> str:
    said = [say("won")] if score.get("winner") else []
    said += [say("rank {rank}", rank=score["rank"])] if score.get("rank") else []
    said += [say("score {score}", score=score["score"])] if score.get("score") else []
    return ", ".join(said) or say("played")


def _seat(score: Json) -> float:
    return float(score.get("seatOrder") or 0)
