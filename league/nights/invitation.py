"""The message that invites a family's group chat to a night. Sent again, it is a reminder."""

from collections.abc import Iterator

from django.utils import dateformat

from league.common.i18n import isolated, say, say_n
from league.common.local_times import wording
from league.common.names import in_words
from league.models import Night, Player
from league.nights.replies import services as replies
from league.players.time_zones import services as time_zones

# A longer list is given as a number.
MAX_NAMES = 30


def compose(night: Night, *, link: str) -> str:
    ask = say("Are you coming? Open this link, press your name, and answer:")
    paragraphs = (_when_and_where(night), _who(night), [ask, link])
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _when_and_where(night: Night) -> Iterator[str]:
    league = night.league
    untitled = say("{league}: Getaway night", league=league)
    yield f"{isolated(league)}: {isolated(night.title)}" if night.title else untitled
    yield dateformat.format(night.date, "l j F")
    if night.start:
        zones = {league.zone, *time_zones.of_players(league).values()}
        yield from wording.for_everyone(night.start, home=night.zone, others=zones)
    if night.is_online:
        yield say("We play online, on our own phones.")
    elif night.is_mixed:
        yield say("You can come in person, or play online.")
    if night.place and not night.is_online:
        yield say("Place: {place}", place=night.place)


def _who(night: Night) -> Iterator[str]:
    coming = replies.who_is_coming(night)
    if coming.yes:
        yield say("Coming so far: {names}.", names=_listed(coming.yes))
    # In the first message nobody has had the chance to reply, so nobody is named for it.
    if coming.silent and (coming.yes or coming.no):
        yield say("No reply yet from: {names}.", names=_listed(coming.silent))


def _listed(players: list[Player]) -> str:
    if len(players) <= MAX_NAMES:
        return in_words(players)
    return say_n("{count} person", "{count} people", len(players))
