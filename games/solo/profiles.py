"""Who is playing on this browser: a league's player if it is signed in, and else a visitor."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from games.models import Appraisal, Match, Participant, PuzzleAnswer, Room, Visitor
from games.models.solo import Owner
from games.rooms import services as rooms
from league.accounts.access import browsers, permissions
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import Name
from league.joining import devices
from league.models import Device, League, Player
from league.players.avatars.services import check_emoji

MAX_VISITORS = 20_000
# As long as a browser keeps the cookie by which it is known.
VISITOR_EXPIRES_AFTER = timedelta(days=400)
# In the session: the last name that was typed in a room outside any league.
TYPED_NAME = "last_name_in_a_room"
_CHOSEN_LEAGUE = "league_to_play_alone_in"


@dataclass(frozen=True)
class Profile:
    # A visitor has no row until they play, or choose a name.
    owner: Owner
    device: Device | None = None

    @property
    def person(self) -> Owner:
        return self.device.person if self.device else self.owner

    @property
    def league(self) -> League | None:
        return self.device.player.league if self.device else None

    @property
    def key(self) -> str:
        """A form carries it, so that a stale tab on a shared phone acts for nobody else."""
        return str(self.device.person.pk) if self.device else "visitor"


def of_request(request: HttpRequest, league: League | None = None) -> Profile:
    """On a league's page, prefer that league's player. It writes nothing."""
    device = (league and permissions.device_of(request, league)) or _main_device(request)
    return Profile(device.player, device) if device else Profile(visitor_of(request))


def for_playing(request: HttpRequest, league: League | None = None) -> Profile:
    """Like `of_request`, for a form that was sent. A visitor is given a row."""
    profile = of_request(request, league)
    if request.POST.get("who", profile.key) != profile.key:
        raise Refusal(
            say("This phone is now being used by {name}. Try again.", name=profile.person)
        )
    return profile if profile.device else Profile(_stored_visitor(request))


def visitor_of(request: HttpRequest) -> Visitor:
    browser = browsers.of(request).id
    visitor = (browser and Visitor.objects.filter(browser=browser).first()) or Visitor()
    visitor.name = visitor.name or request.session.get(TYPED_NAME, "")
    return visitor


def _main_device(request: HttpRequest) -> Device | None:
    """Of several leagues, the one that was chosen, or else the oldest that is not a demo."""
    signed_in = browsers.of(request).devices
    chosen = request.session.get(_CHOSEN_LEAGUE)

    def preference(device: Device) -> tuple[bool, bool, int]:
        league = device.player.league
        return league.pk != chosen, league.is_demo, league.pk

    return min(signed_in, key=preference, default=None)


def others_on_phone(request: HttpRequest) -> list[Device]:
    by_person = {each.person: each for each in reversed(browsers.of(request).devices)}
    current = of_request(request).person
    return [device for person, device in by_person.items() if person != current]


def switch_to(request: HttpRequest, device: Device) -> None:
    devices.switch_to(device)
    request.session[_CHOSEN_LEAGUE] = device.player.league_id


def _stored_visitor(request: HttpRequest) -> Visitor:
    name, today = visitor_of(request).name, timezone.localdate()
    visitor, is_new = Visitor.objects.get_or_create(browser=browsers.of(request).identify().id)
    visitor.has_returned |= visitor.last_played_on < today
    visitor.name, visitor.last_played_on = name, today
    visitor.save(update_fields=["name", "last_played_on", "has_returned"])
    if is_new:
        _delete_old_visitors(sparing=visitor)
    return visitor


def _delete_old_visitors(*, sparing: Visitor) -> None:
    """Those who came only once go first, so that a flood of them removes no regular's record."""
    Visitor.objects.filter(last_played_on__lt=timezone.localdate() - VISITOR_EXPIRES_AFTER).delete()
    others = Visitor.objects.exclude(pk=sparing.pk)
    if (excess := others.count() + 1 - MAX_VISITORS) > 0:
        first_to_go = others.order_by("has_returned", "last_played_on", "pk")[:excess]
        Visitor.objects.filter(pk__in=[each.pk for each in first_to_go]).delete()


def update_visitor(*, visitor: Visitor, name: Name, emoji: str) -> None:
    """Their seats in their matches change too."""
    check_emoji(emoji)
    with transaction.atomic():
        Visitor.objects.filter(pk=visitor.pk).update(name=str(name), emoji=emoji)
        for room in Room.objects.filter(match__visitor=visitor).order_by("pk"):
            with rooms.locked_room(room):
                room.participants.filter(bot="").update(typed_name=str(name), emoji=emoji)


def show_picture(*, visitor: Visitor, participant: Participant) -> None:
    """Put their picture on a seat that was taken under their name."""
    if visitor.emoji and participant.typed_name == visitor.name:
        with rooms.locked_room(participant.room):
            Participant.objects.filter(pk=participant.pk).update(emoji=visitor.emoji)


def has_history(visitor: Visitor) -> bool:
    return Match.of(visitor).exists() or PuzzleAnswer.of(visitor).exists()


@transaction.atomic
def add_history(*, visitor: Visitor, player: Player) -> None:
    """Give a player what their phone earned before it signed in. Unfinished matches are lost."""
    for room in Room.objects.filter(match__in=Match.of(visitor)).order_by("pk"):
        rooms.close(room)
    Match.of(visitor).filter(is_won=None).update(is_won=False)
    answered_days = PuzzleAnswer.of(player).values("day")
    answers = PuzzleAnswer.of(visitor).exclude(day__in=answered_days)
    for rows in (Match.of(visitor), Appraisal.of(visitor), answers):
        rows.update(visitor=None, player=player)
    Visitor.objects.filter(pk=visitor.pk).delete()
