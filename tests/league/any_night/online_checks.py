"""What must hold of a night's online tables, whatever has been done to it."""

from collections import Counter

from games.models import OnlineDeal
from games.online_nights import screen_json, screen_state
from games.rooms import delays, room_cache
from league.models import Player
from league.nights.knockout import stages
from league.nights.knockout.elimination import Loss, knocked_out
from tests.league.any_night.steps import ids

Reason = OnlineDeal.Reason


def the_right_players_are_dealt_in(room, players, book):
    people = book.people(players)
    seated = set(room.round.seats.filter(table=room.table_id).values_list("player", flat=True))
    assert people == seated if room.round.night.is_knockout else people <= seated
    for other in book.dealt.values():
        assert other.is_over or not people & book.people(other.players), "In two deals at once."


def why_it_cannot_count(dealt, night, book):
    people = book.people(dealt.players)
    if len(people) < len(list(filter(None, dealt.players))):
        return Reason.TWO_SEATS
    if Player.objects.filter(pk__in=people, is_retired=True):
        return Reason.RETIRED
    if None in dealt.players:
        return Reason.BOT
    length = night.rounds.get(number=dealt.round).deals_a_table
    was_out = night.attendances.filter(player__in=people, out_after__lt=dealt.round)
    return Reason.REFUSED if len(book.at(dealt.round, dealt.table)) >= length or was_out else ""


def no_screen_shows_anothers_hand(night, book):
    """A key that has been replaced belongs to nobody, and so does a watcher's screen."""
    # The screens come first, because reading one makes any moves that are due.
    screens = [
        (
            holder,
            screen_json.of(screen_state.read(night.pk, screen_state.Viewer(key), {}), delays.now()),
        )
        for key, holder in (book.keys | {"": None}).items()
    ]
    hands = {}
    for dealt in {each.room: each for each in book.dealt.values()}.values():
        position = room_cache.read(dealt.room).position
        for seat, player in enumerate(dealt.players):
            hand = list(map(str, position.hand(seat)))
            hands.setdefault(book.person(player) or "a bot", []).append(hand)
    for holder, shown in screens:
        assert not shown.get("hand") or shown["hand"] in hands.get(book.person(holder), [])


def missed_deals_are_losses(night, book):
    finals = set(night.rounds.filter(is_final=True).values_list("number", flat=True))
    played, losses = Counter(), []
    for line in sorted(book.lines.values(), key=lambda line: line.turn):
        if line.night == night.pk and not line.is_void and line.round not in finals:
            played[line.round, line.table] += 1
            charged = {line.loser} | book.people(line.missed_by) & line.players
            losses += [Loss(who, line.round, played[line.round, line.table]) for who in charged]
    still_in = [each.pk for each in night.still_in()]
    out = knocked_out(still_in, losses, night.loss_limit)
    assert ids(stages.survivors(night)) == set(still_in) - set(out)


def results(night):
    """Without ids, which a copy does not keep."""
    names = dict(night.league.players.values_list("pk", "key"))
    return [
        (names[each.loser_id], [names[pk] for pk in each.missed_by or ()], hasattr(each, "record"))
        for each in night.deals.counted().in_order_of_play()
    ]
