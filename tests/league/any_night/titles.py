"""What must hold of who won and who lost, whatever has been done to a season."""

from league.models import Night, Report
from league.nights.knockout import stages
from league.standings import season_finals
from league.standings import services as standings
from league.standings.who_won import MOST_NAMED, decide
from tests.league.any_night.steps import ids
from tests.league.leagues.seasons.helpers import Reader, agreed


def the_past(season):
    """Every rank, cut and title that is settled, by players' ids."""
    league, closed = season.league, Night.objects.filter(status=Night.Status.CLOSED)
    boards = {each: standings.of_night(each) for each in closed}
    boards |= {each: standings.of_league(league, each) for each in (season, None)}
    past = {("ranks", of): {row.who.pk: row.rank for row in rows} for of, rows in boards.items()}
    for contest in (season, *closed):
        outcome = decide(contest)
        past["podium", contest] = [ids(group.players) for group in outcome.podium]
        past["losers", contest] = outcome.losers and ids(outcome.losers.players)
    everyone = league.players.people()
    past["seeds"] = [each.pk for each in season_finals.seeded(season, everyone)]
    if closed.filter(finals_of=season).exists():
        past["cut"] = [each.pk for each in season_finals.above_the_cut(season)]
    return past


def the_title_follows_the_book(champions, season, night, book):
    """The season ranks everyone who has played in it."""
    days = {pk: day for pk, day in book.dates.items() if season.starts_on <= day <= season.ends_on}
    scores = book.scores(pk for pk in days if not (night.finals_of and pk == night.pk))
    is_waiting = Report.objects.waiting().exists()
    if not night.finals_of:
        best = {who for who, score in scores.items() if score == min(scores.values())}
        assert champions == (set() if is_waiting and night.pk in days else best)
        return
    final = night.current_round()
    lines = [
        line
        for line in book.lines.values()
        if line.night == night.pk and line.round == final.number and line.table and not line.is_void
    ]
    if (
        not (night.is_closed and final.is_final and lines)
        or is_waiting
        or stages.elimination_conflict(night)
    ):
        assert not champions
        return
    level = ids(row.who for row in standings.of_night(night) if row.rank == 1)
    if not level <= {who for line in lines for who in line.players}:
        assert not champions
        return
    in_the_season = {who: scores.get(who, float("inf")) for who in level}
    assert champions == {who for who in level if in_the_season[who] == min(in_the_season.values())}


def the_nights_loser_is_last(losers, night, book):
    if losers and not night.is_knockout:
        scores = book.scores([night.pk])
        assert ids(losers.players) == {who for who in scores if scores[who] == max(scores.values())}


class _ReaderOfOneMoment(Reader):
    """It fetches each page once, however many questions it is asked."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._fetched = {}

    def _page(self, address, client=None):
        if address not in self._fetched:
            self._fetched[address] = super()._page(address, client)
        return self._fetched[address]


def all_pages_name_the_same(season, night, host_client):
    reader = _ReaderOfOneMoment(season.league, host_client)
    for contest, read in ((season, reader.champions_of_season), (night, reader.champions_of_night)):
        champions = set(decide(contest).champions)
        if len(champions) <= MOST_NAMED:
            assert agreed(read(contest)) == champions
    agreed(reader.losers_of_night(night))
