"""Arriving at an online night, before or after its start, and starting it."""

from datetime import timedelta

from django.utils import timezone

from games.online_nights import keys, progress
from games.rooms import night_key_cache
from league.common.errors import Refusal
from league.common.i18n import say, say_n
from league.models import Night, Player, Round
from league.nights.attendance import services as attendance
from league.nights.changing import changing
from league.nights.knockout.elimination import MAX_IN_A_FINAL
from league.nights.online import selectors
from league.nights.replies import services as replies
from league.nights.starting import services as starting
from league.standings import season_finals

# Nobody can join a final, so a knockout that would begin with one waits this long for the others.
WAIT_BEFORE_A_FINAL = timedelta(minutes=5)


def expected(night: Night) -> list[Player]:
    """Those who are expected to play online."""
    return replies.expected(night) if night.is_online else list(night.remote_players())


def arrived(night: Night) -> list[Player]:
    if night.league.is_demo:
        return expected(night)  # bots play for its invented people
    held = night_key_cache.read(night).in_use.values()
    recent = set(keys.seen_recently(night.pk).values_list("pk", flat=True))
    here = {each.player.person for each in held if each.pk in recent}
    return [player for player in expected(night) if player in here]


def why_not_join(night: Night, player: Player) -> str:
    """Why this player cannot join by themselves, or else an empty string."""
    round = night.current_round()
    if player.is_retired:
        return say("{name} has retired from the league.", name=player)
    if night.finals_of and (round or player not in _may_play_finals(night, player)):
        return say("Only the season’s top players play in the finals. You can watch.")
    if round and night.is_knockout:
        has_taken_part = night.attendances.filter(player=player).exists()
        if has_taken_part or _is_too_far_on(round):
            return say("It is too late to join this knockout. You can watch.")
    return ""


def _is_too_far_on(stage: Round) -> bool:
    """Whether a latecomer could get through a stage without playing, or miss part of a final."""
    played = max(progress.deals_played(stage).values(), default=0)
    is_on_its_last_deal = stage.deals_a_table is not None and played + 1 >= stage.deals_a_table
    return stage.number > 1 or is_on_its_last_deal or (stage.is_final and played > 0)


def join(*, night: Night, player: Player) -> None:
    """Play this night online: from its start, or like any latecomer from the next deal."""
    with changing(night):
        if night.remote_players().contains(player):
            return
        if night.present().contains(player) and night.current_round():
            attendance.set_remote(night=night, players=[player], is_remote=True)
            return
        if reason := why_not_join(night, player):
            raise Refusal(reason)
        if night.is_planned:
            replies.reply(night=night, player=player, is_coming=True)
            if night.is_online:
                return
            attendance.tick(night=night, players=[*replies.expected(night), player])
        attendance.arrive(night=night, players=[player], is_remote=True)


def withdraw(*, night: Night, player: Player) -> None:
    """Before the start. On a mixed night they may be coming in person, so they stay expected."""
    if night.is_mixed:
        attendance.set_remote(night=night, players=[player], is_remote=False)
    else:
        replies.reply(night=night, player=player, is_coming=False)


def fewest_to_start(night: Night) -> int:
    """How many must have arrived. A finalist is dealt in even if they have not."""
    has_enough_finalists = night.finals_of and len(expected(night)) >= night.fewest_players
    return night.fewest_players - 1 if has_enough_finalists else night.fewest_players


def start(*, night: Night) -> None:
    """Start with those who have arrived. A finalist who has not keeps their place."""
    with changing(night):
        night.require_not_closed()
        if night.current_round():
            return
        if not night.is_online:
            raise Refusal(say("First tick who has come in person."))
        here = arrived(night)
        if (missing := fewest_to_start(night) - len(here)) > 0:
            raise Refusal(
                say_n(
                    "The night can start when {count} more player has arrived.",
                    "The night can start when {count} more players have arrived.",
                    missing,
                )
            )
        attendance.tick(night=night, players=expected(night) if night.finals_of else here)
    try:
        starting.begin(night=night)
    except Refusal:
        # The clock and an organiser may both start it, and one then finds its seating replaced.
        if not night.current_round():
            raise


def is_due(night: Night) -> bool:
    """Whether it should now start by itself."""
    late = timezone.now() - night.start if night.is_online and night.start else None
    if late is None or not timedelta() <= late < selectors.STARTS_BY_ITSELF_WITHIN:
        return False
    here = len(arrived(night))
    if night.is_knockout and here <= MAX_IN_A_FINAL and here < len(expected(night)):
        return here >= fewest_to_start(night) and late >= WAIT_BEFORE_A_FINAL
    return here >= fewest_to_start(night)


def _may_play_finals(night: Night, player: Player) -> list[Player]:
    """A finalist who said no can still change their mind."""
    assert night.finals_of
    declined = [each for each, said in replies.given(night).items() if not said and each != player]
    return [
        *replies.expected(night),
        *season_finals.above_the_cut(night.finals_of, without=declined),
    ]
