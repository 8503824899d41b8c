"""Signing browsers in as players, switching between them, and signing them out."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from league.common.names import Name
from league.models import Claim, Device, League, Player
from league.models.fields import new_token
from league.nights.changing import changing
from league.realtime import topics

# Beyond this, the one that has been unused for longest is signed out.
MAX_DEVICES_A_PLAYER = 50


class Browser(NamedTuple):
    id: str
    description: str


@contextmanager
def signing_in(league_id: int) -> Iterator[None]:
    """The league's lock. Unlike `changing`, it spares the pages of a night that is under way."""
    with transaction.atomic():
        topics.announce(topics.in_league(league_id), topics.devices(league_id))
        yield


def claims_topic(league_id: int) -> str:
    """Changes when a claim is made or ends."""
    return f"claims:{league_id}"


def is_in_use(player: Player) -> bool:
    """A name stays in use after its last device is signed out, or a lost phone could retake it."""
    entries = [each.pk for each in player.person.with_old_names()]
    return Player.objects.filter(pk__in=entries, is_claimed=True).exists()


def sign_in(
    *, player: Player, browser: Browser, proof: str, link: str = "", original_id: int | None = None
) -> Device:
    """Make this browser that player. The caller has checked the proof."""
    with signing_in(player.league_id):
        Player.objects.filter(pk=player.pk).update(is_claimed=True)
        device, _ = player.devices.get_or_create(
            browser=browser.id, defaults={"proof": proof, "original_id": original_id}
        )
        device.description, device.link = browser.description, link or device.link
        device.save(update_fields=["description", "link"])
        switch_to(device)
        unused = player.devices.order_by("-seen_at", "-pk")[MAX_DEVICES_A_PLAYER:]
        Device.objects.filter(pk__in=[each.pk for each in unused]).delete()
        own_claims = Claim.objects.waiting().filter(browser=browser.id, player=player)
        if own_claims.update(is_approved=True):
            topics.announce(claims_topic(player.league_id))
        return device


def sign_in_by_link(*, token: str, browser: Browser) -> None:
    """Nothing happens if the personal link has been replaced."""
    linked = Player.objects.filter(token=token)
    if player := linked.first():
        with signing_in(player.league_id):
            if linked.exists():
                sign_in(player=player, browser=browser, proof=Device.Proof.OWN_LINK, link=token)


def copy_to(browser: Browser, device_ids: Collection[int]) -> League | None:
    """Sign a browser in as these devices of one league. None if all have been signed out."""
    originals = Device.objects.filter(pk__in=device_ids).order_by("recency")
    league = League.objects.filter(players__devices__in=originals).first()
    if league:
        with signing_in(league.pk):
            for each in originals:
                sign_in(
                    player=each.player,
                    browser=browser,
                    proof=each.proof,
                    link=each.link,
                    # Another kind of browser is not that phone, and must not hide behind it.
                    original_id=each.phone_id if each.description == browser.description else None,
                )
    return league


def switch_to(device: Device) -> None:
    """The browser's other people stay signed in, but their hands are hidden from it."""
    league_id = device.player.league_id
    with signing_in(league_id):
        shared = Device.objects.filter(browser=device.browser, player__league=league_id)
        latest = shared.aggregate(latest=Max("recency", default=0))["latest"]
        shared.filter(pk=device.pk).update(recency=latest + 1)


def sign_out(*, device: Device) -> None:
    """End all that this browser may do as that person."""
    with changing(device.player.league):
        _remove(Device.objects.of(device.person).filter(browser=device.browser))


def free_name(*, player: Player) -> None:
    """Undo a claim: sign out all of a player's devices, and let the next phone take the name."""
    with changing(player.league):
        _remove(Device.objects.of(player))
        entries = [each.pk for each in player.with_old_names()]
        Player.objects.filter(pk__in=entries).update(is_claimed=False)


def may_free_own_name(device: Device) -> bool:
    """Someone who pressed the wrong name can give it back, if no other phone has it."""
    is_alone = Device.objects.of(device.person).phones().count() == 1
    return device.proof == Device.Proof.FREE_NAME and is_alone


def phones_to_recognise(device: Device) -> list[Device]:
    """A cousin may have taken the name while it was free, so a confirmed phone is asked."""
    if not device.is_confirmed:
        return []
    others = Device.objects.of(device.person).phones().exclude(browser=device.browser)
    newest_first = others.exclude(pk=device.phone_id).order_by("-pk")
    doubtful = [each for each in newest_first if not each.is_confirmed]
    # Later ones needed a yes, but that may have come from the cousin.
    return doubtful if any(each.pk < device.pk for each in doubtful) else []


def recognise(*, other: Device, is_theirs: bool, by: Device) -> None:
    """Answer for one of `phones_to_recognise`. A phone that is not theirs is signed out."""
    league = by.player.league
    with changing(league):
        if Device.objects.filter(pk=by.pk).exists() and other in phones_to_recognise(by):
            if is_theirs:
                other.at_both_addresses().update(proof=Device.Proof.RECOGNISED)
            else:
                _remove([other])
            topics.announce(claims_topic(league.pk))


def prepare_to_merge(source: Player, target: Player) -> None:
    """If both names are in use, phones that only said who they were must ask again.

    Otherwise anyone could take a spare entry, and get a cousin's cards once it was merged.
    """
    if is_in_use(source) and is_in_use(target):
        ours, theirs = Device.objects.of(source), Device.objects.of(target)
        on_both = {each.browser for each in ours} & {each.browser for each in theirs}
        one_sided = (each for each in (*ours, *theirs) if each.browser not in on_both)
        _remove([each for each in one_sided if not each.is_confirmed])


def replace_joining_link(*, league: League) -> None:
    """Those who have joined stay. Those who are still waiting have to ask again."""
    with changing(league):
        league.joining_token = new_token()
        league.save(update_fields=["joining_token"])
        drop_claims(league, league.claims.all())


def forget(entries: Collection[Player], names: Collection[Name], league: League) -> None:
    """Delete the devices and claims of someone who is being made anonymous."""
    Device.objects.filter(player__in=entries).delete()
    keys = {Name(each.name).key for each in names}
    typed = [each.pk for each in league.claims.all() if Name(each.name).key in keys]
    drop_claims(league, league.claims.filter(Q(player__in=entries) | Q(pk__in=typed)))


def drop_claims(league: League, claims: QuerySet[Claim]) -> None:
    claims.delete()
    topics.announce(claims_topic(league.pk))


def sign_out_everyone(league: League) -> None:
    """Call it inside `changing`. The joining link is replaced, and names stay in use."""
    Device.objects.filter(player__league=league).delete()
    replace_joining_link(league=league)


def _remove(devices: Iterable[Device]) -> None:
    """A personal link that one of them has opened is replaced, or it would let them back in."""
    for device in devices:
        phone = device.at_both_addresses()
        if any(each.knows_personal_link for each in phone):
            Player.objects.filter(pk=device.player_id).update(token=new_token())
        phone.delete()
