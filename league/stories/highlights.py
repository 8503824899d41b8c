"""The best moments of a night's online deals, each with a link to its replay."""

from django.utils.translation import gettext_noop

from league.common.i18n import say
from league.models import DealRecord, Night, Player
from league.models.deal_records import Highlight
from league.models.deal_records import HighlightKind as Kind
from league.stories.story import Story

_EMOJI = {Kind.COMEBACK: "🏃", Kind.PICK_UP: "💣"}
_SENTENCES = {
    Kind.COMEBACK: gettext_noop("The great escape: {name} held {cards} cards, and still got away."),
    Kind.PICK_UP: gettext_noop("The biggest pick-up: {name} picked up {cards} cards at once."),
}


def of_night(night: Night) -> list[Story]:
    kinds = list(Kind) if night.league.tells_unflattering_stories else [Kind.COMEBACK]
    return [story for kind in kinds if (story := _best(night, kind))]


def _best(night: Night, kind: Kind) -> Story | None:
    records = DealRecord.objects.filter(deal__in=night.deals.counted())
    moments = [
        (Highlight(*found[kind]), pk)
        for pk, found in records.values_list("pk", "highlights")
        if kind in found
    ]
    for (cards, seat, move), pk in sorted(moments, key=lambda each: (-each[0].cards, each[1])):
        record = records.defer("text").filter(pk=pk).first()
        player = record.players_by_seat()[seat] if record else None
        if record and player and _is_theirs(record, player, kind):
            text = say(_SENTENCES[kind], name=player, cards=cards)
            link = f"{record.get_absolute_url()}?move={move}"
            return Story(_EMOJI[kind], text, (player,), link=link)
    return None


def _is_theirs(record: DealRecord, player: Player, kind: Kind) -> bool:
    # A league's loser may have run out of cards before a bot did, or be named by a correction.
    is_untrue = kind == Kind.COMEBACK and player == record.deal.loser
    return not is_untrue and player not in record.deal.had_stand_ins()
