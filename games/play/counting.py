"""Whether a room's deal counts for its league, and handing it over if it does."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import translation

from games.models import OnlineDeal, Room, Sitter
from games.play import rooms
from games.play.scene import Setting
from league.common.errors import Refusal
from league.common.names import in_words
from league.common.words import ENGLISH, say, say_n
from league.models import League, Player
from league.results import online
from league.results.admission import FEWEST_NAMED


def obstacle(league: League, lineup: Sequence[Sitter]) -> str:
    """Why a deal among these does not count, if it does not."""
    visitors = [each for each in lineup if not (each.bot or each.player_id)]
    has_enough = sum(each.player_id is not None for each in lineup) >= FEWEST_NAMED
    if league.counts_deals_with_bots and has_enough:
        return ""
    if visitors:
        return say_n(
            "{names} is a visitor.",
            "{names} are visitors.",
            len(visitors),
            names=in_words(visitors),
        )
    if league.counts_deals_with_bots:
        return say("It needs two of the league’s players.")
    return say("It has a bot in it.") if any(each.bot for each in lineup) else ""


def why_not_counted(league: League, setting: Setting) -> str:
    """Of the last deal. It is stored in English, and so is worked out again for other readers."""
    stored = setting.deal.why_not_counted if setting.deal else ""
    if not stored or translation.get_language() == ENGLISH:
        return stored
    with translation.override(ENGLISH):
        still_holds = stored == obstacle(league, setting.lineup)
    if still_holds:
        return obstacle(league, setting.lineup)
    if stored.endswith((" visitor.", " visitors.")):
        return say("It had a visitor in it.")
    return translation.gettext(stored)


def count(deal: OnlineDeal) -> None:
    """A step after its last move, which must be kept whatever the league says. Safe to repeat."""
    waiting = OnlineDeal.objects.filter(pk=deal.pk, is_to_count=True)
    if not waiting.exists():
        return
    # Whoever happens to be looking sets this off, and what is stored is for everyone.
    with translation.override(ENGLISH), rooms.changing(deal.room) as setting:
        for finished in waiting.all():
            lineup, league = [setting.sitters[pk] for pk in finished.lineup], setting.room.league
            assert league
            why_not = obstacle(league, lineup)
            try:
                if not why_not:
                    _hand_over(setting.room, finished, lineup)
            except Refusal as refusal:
                why_not = str(refusal)
            waiting.update(is_to_count=False, is_counted=not why_not, why_not_counted=why_not)


def count_any_left() -> None:
    """For the clock, in case the site stopped between a last move and its counting."""
    left = OnlineDeal.objects.filter(is_to_count=True, room__league__is_hidden=False)
    for deal in left.select_related("room"):
        count(deal)


@transaction.atomic
def _hand_over(room: Room, deal: OnlineDeal, lineup: Sequence[Sitter]) -> None:
    def players(seats: Sequence[int]) -> list[Player]:
        return [player.person for seat in seats if (player := lineup[seat].player)]

    assert room.league
    in_order = players([place * room.rules.step % len(lineup) for place in range(len(lineup))])
    counted = online.record_once(
        id=deal.uuid,
        league=room.league,
        night=room.night,
        rules=room.rules,
        players=in_order,
        finishers=players(deal.finishers or ()),
        # With others in between, nobody sat just before anybody.
        seats_known=len(in_order) == len(lineup),
        stood_in_for=players(deal.stood_in_for()),
    )
    Room.objects.filter(pk=room.pk).update(night=counted.night_id)
