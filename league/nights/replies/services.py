"""Players' replies about whether they are coming. A reply also ticks or unticks its player."""

from typing import NamedTuple

from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Attendance, Night, Player, Reply
from league.nights.changing import changing
from league.standings import season_finals


class Coming(NamedTuple):
    yes: list[Player]
    # Ticked, but with no reply that says yes.
    silent: list[Player]
    no: list[Player]


def reply(*, night: Night, player: Player, is_coming: bool) -> Reply:
    with changing(night):
        if not night.is_planned:
            raise Refusal(say("That night has already started. Please tell an organiser yourself."))
        if not night.league.players.active().filter(pk=player.pk).exists():
            raise Refusal(
                say("{name} no longer plays in this league.", name=player), field="player"
            )
        were_in = finalists(night)
        stored, _ = night.replies.update_or_create(player=player, defaults={"is_coming": is_coming})
        if night.finals_of:
            _refill_finals(night, were_in)
        if not is_coming:
            night.attendances.filter(player=player).delete()
        elif not night.finals_of:
            _tick(night, player)
        return stored


def latest(night: Night) -> dict[Player, Reply]:
    """Each player's reply. If two merged entries both replied, the later reply counts."""
    return {each.player.person: each for each in night.replies.select_related("player__merge")}


def given(night: Night) -> dict[Player, bool]:
    return {player: each.is_coming for player, each in latest(night).items()}


def expected(night: Night) -> list[Player]:
    """The ticked players. For a finals night with nobody ticked yet, those who qualify."""
    ticked = list(night.present())
    if ticked or not night.finals_of or not night.is_planned:
        return ticked
    return finalists(night)


def who_is_coming(night: Night) -> Coming:
    said, ticked = given(night), expected(night)
    return Coming(
        yes=[player for player in ticked if said.get(player)],
        silent=[player for player in ticked if not said.get(player)],
        no=[player for player, is_coming in said.items() if not is_coming and player not in ticked],
    )


def finalists(night: Night) -> list[Player]:
    """Those who qualify for a finals night. Anyone who replied no gives up their place."""
    if not night.finals_of:
        return []
    away = [player for player, is_coming in given(night).items() if not is_coming]
    return season_finals.above_the_cut(night.finals_of, without=away)


def _refill_finals(night: Night, were_in: list[Player]) -> None:
    """If the host has ticked the finalists, apply only the changes that this reply causes."""
    if night.present():
        are_in = finalists(night)
        night.attendances.filter(player__in=set(were_in) - set(are_in)).delete()
        for player in are_in:
            if player not in were_in:
                _tick(night, player)


def _tick(night: Night, player: Player) -> None:
    night.require_space_for(night.present().exclude(pk=player.pk).count() + 1)
    Attendance.objects.update_or_create(night=night, player=player, defaults={"has_left": False})
