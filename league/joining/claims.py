"""Choosing a name, asking for one that needs a yes, and answering."""

import secrets
from enum import Enum, auto

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import Name
from league.joining import devices
from league.joining.devices import Browser
from league.models import Account, Claim, Device, League, Player
from league.nights.changing import changing
from league.players import services as players
from league.realtime import topics

MAX_WAITING = 200
# Lower, so that strangers cannot use up the places of those who were sent the joining link.
MAX_WAITING_FOR_OUTSIDERS = 30


class Trust(Enum):
    # They have only a viewer's link or a room's code, so every name needs a yes.
    OUTSIDER = auto()
    # They have the joining link, or are signed in as someone else. A free name is theirs at once.
    INVITED = auto()
    ORGANISER = auto()


def names_on_offer(league: League) -> list[Player]:
    return [each for each in league.players.active() if _is_a_person(each)]


def _is_a_person(player: Player) -> bool:
    return not (player.is_nameless or player.is_anonymous)


def choose(*, player: Player, browser: Browser, trust: Trust, next_path: str) -> Claim | None:
    """Sign the browser in as this player, or else return the claim that has to wait for a yes."""
    with devices.signing_in(player.league_id):
        person = _person_now(player)
        if own := Device.objects.of(person).filter(browser=browser.id).last():
            devices.switch_to(own)
        elif trust is Trust.ORGANISER:
            devices.sign_in(player=person, browser=browser, proof=Device.Proof.ORGANISER)
        elif trust is Trust.INVITED and _is_free(person):
            devices.sign_in(player=person, browser=browser, proof=Device.Proof.FREE_NAME)
        else:
            return _ask(player.league, browser, trust, next_path=next_path, player=person)
    return None


def ask_to_be_added(*, league: League, name: Name, browser: Browser, next_path: str) -> Claim:
    """Only for those who are invited. A retired player's name is a claim of that player."""
    with devices.signing_in(league.pk):
        refuse_listed_name(league, name)
        known = players.recognise(league, [name])[name]
        who = {"player": _person_now(known)} if known else name._asdict()
        return _ask(league, browser, Trust.INVITED, next_path=next_path, **who)


def refuse_listed_name(league: League, name: Name) -> None:
    """Whoever types a name that is on offer has probably overlooked it."""
    known = players.recognise(league, [name])[name]
    if known and not known.is_retired and _is_a_person(known):
        message = say(
            "The league already has {name}. If that is you, press that name. "
            "If not, add a nickname in brackets.",
            name=known,
        )
        raise Refusal(message, field="name")


def _person_now(player: Player) -> Player:
    """Read again under the lock, because the page may be older than a merge or a removal."""
    stored = Player.objects.filter(pk=player.pk, league=player.league_id).first()
    if not (stored and _is_a_person(stored.person)):
        raise Refusal(say("That name is no longer in the league."))
    return stored.person


def _is_free(player: Player) -> bool:
    return not (player.person.is_retired or devices.is_in_use(player))


def _ask(league: League, browser: Browser, trust: Trust, *, next_path: str, **who: object) -> Claim:
    """A browser has one claim in a league. Asking for the same name again keeps its number."""
    topics.announce(devices.claims_topic(league.pk))
    if same := league.claims.waiting().filter(browser=browser.id, **who).first():
        same.next_path = next_path
        same.save(update_fields=["next_path"])
        return same
    (league.claims.expired() | league.claims.filter(browser=browser.id)).delete()
    most = MAX_WAITING_FOR_OUTSIDERS if trust is Trust.OUTSIDER else MAX_WAITING
    taken = set(league.claims.waiting().values_list("number", flat=True))
    if len(taken) >= most:
        raise Refusal(say("Too many people are waiting to be let in. Please tell an organiser."))
    return league.claims.create(
        browser=browser.id,
        description=browser.description,
        number=secrets.choice([each for each in range(100, 1000) if each not in taken]),
        next_path=next_path,
        **who,
    )


def proof_of_a_yes(claim: Claim, by: Account | Device) -> Device.Proof | None:
    """What a yes from this organiser or player is worth. None if the claim is not theirs to answer.

    Any player may answer for a free name, since they could as well pass on the joining link.
    """
    if isinstance(by, Account):
        return Device.Proof.ORGANISER
    if claim.player is None or claim.league_id != by.player.league_id:
        return None
    if claim.player.person == by.person:
        return Device.Proof.OWN_DEVICE
    return Device.Proof.MEMBER if _is_free(claim.player) else None


def for_player(device: Device, *, at_path: str) -> list[Claim]:
    """The claims to show a player: of their own name, and those made at the page they are on."""
    waiting = Claim.objects.waiting().filter(league=device.player.league_id)
    near = (
        each
        for each in waiting.select_related("player__merge")
        if each.next_path == at_path or (each.player and each.player.person == device.person)
    )
    return [each for each in near if proof_of_a_yes(each, device)]


def answer(*, claim: Claim, approve: bool, by: Account | Device) -> None:
    """`by` is an organiser of the claim's league, or a player's device."""
    league = claim.league
    # Adding a player is a change to the whole league.
    with devices.signing_in(league.pk) if claim.player_id else changing(league):
        waiting = league.claims.waiting().filter(pk=claim.pk).first()
        if waiting is None:
            raise Refusal(say("That phone is no longer waiting for an answer."))
        is_signed_out = isinstance(by, Device) and not Device.objects.filter(pk=by.pk).exists()
        if is_signed_out or not (proof := proof_of_a_yes(waiting, by)):
            raise Refusal(say("Only that player or an organiser can answer this."))
        if approve:
            waiting.player = _player_to_be(waiting, by)
            browser = Browser(waiting.browser, waiting.description)
            devices.sign_in(player=waiting.player, browser=browser, proof=proof)
        waiting.is_approved, waiting.name, waiting.nickname = approve, "", ""
        waiting.save()
        topics.announce(devices.claims_topic(league.pk))


def _player_to_be(claim: Claim, by: Account | Device) -> Player:
    if claim.player:
        person = _person_now(claim.player)
        # The same entry as their other device, so that the two stay together if a merge is undone.
        return by.player if isinstance(by, Device) and by.person == person else claim.player
    name = Name(claim.name, claim.nickname)
    added = players.add_to_roster(league=claim.league, names=[name], as_guests=False)
    if added.known and devices.is_in_use(added.known[0]):
        raise Refusal(
            say(
                "{name} joined on another phone after this phone asked. Press “No, keep it out”. "
                "The person can then choose a name again.",
                name=added.known[0],
            )
        )
    return added.everyone[0]
