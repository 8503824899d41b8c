"""What a phone does to become one of a league's players, and to stop."""

from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from league.accounts.access import browsers, permissions
from league.accounts.access.rendering import league_page
from league.common import public_address
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.responses import chosen, confirm, go_back, refusals_shown_on
from league.joining import choosing, claims, devices
from league.joining.claims import Trust
from league.joining.forms import NameForm
from league.models import Claim, Device, League
from league.realtime import topics
from league.realtime.parts import Part, requested_part


@never_cache
def joining_link(request: HttpRequest, token: str) -> HttpResponse:
    league = League.objects.filter(joining_token=token).first()
    if league is None:
        return link_gone(request)
    if request.method != "POST" and permissions.device_of(request, league):
        return redirect("my-page", league.slug)
    permissions.admit_by_joining_link(request, league)
    return _choose_name(request, league)


def link_gone(request: HttpRequest) -> HttpResponse:
    """The link in the chat is how many people find their page, so they are shown the way."""
    joined = League.objects.filter(players__devices__in=browsers.of(request).devices).distinct()
    return render(
        request, "league/joining/link_gone.html", {"joined": joined}, status=HTTPStatus.NOT_FOUND
    )


def signed_out(request: HttpRequest, slug: str) -> HttpResponse:
    seen = {"league": permissions.visible_leagues(request).filter(slug=slug).first()}
    return render(request, "league/joining/signed_out.html", seen, status=HTTPStatus.NOT_FOUND)


@never_cache
def choose_name(request: HttpRequest, slug: str) -> HttpResponse:
    return _choose_name(request, permissions.league_to_see(request, slug))


def _choose_name(request: HttpRequest, league: League) -> HttpResponse:
    own_page = reverse("my-page", args=[league.slug])
    if "player" in request.POST:
        return choosing.take_posted_name(request, league, next_path=own_page)
    if "forget" in request.POST:
        permissions.pick(request, league, None)
        return redirect(league)
    form = None
    if choosing.trust_in(request, league) is not Trust.OUTSIDER:
        form = NameForm(request.POST or None)
        if form.is_valid():
            with refusals_shown_on(form):
                browser = browsers.of(request).identify()
                return redirect(
                    claims.ask_to_be_added(
                        league=league, browser=browser, next_path=own_page, **form.cleaned_data
                    )
                )
    context = choosing.context(request, league)
    context |= {"form": form, "sees_league": permissions.may_see(request, league)}
    if device := permissions.device_of(request, league):
        context["own_devices"] = Device.objects.of(device.person).phones()
    return league_page(request, "joining/choose_name.html", league, **context)


@never_cache
def wait(request: HttpRequest, pk: int) -> HttpResponse:
    """The page of a phone that has asked for a name. It goes on by itself after a yes."""
    own = Claim.objects.filter(pk=pk, browser=browsers.of(request).id)
    claim = own.first()
    if claim is None:
        return link_gone(request)
    league = claim.league
    is_for_a_room = claim.next_path != reverse("my-page", args=[league.slug])
    if request.method == "POST":
        devices.drop_claims(league, own)
        return redirect(claim.next_path if is_for_a_room else _address_of_names(request, league))
    # Read the version before the answer, so that one which comes in between is not missed.
    part = Part("claim", topics.versions([devices.claims_topic(league.pk)]))
    is_waiting = own.waiting().exists()
    if requested_part(request) and not is_waiting:
        raise Http404  # which makes the page load itself again
    if own.filter(is_approved=True).exists():
        return redirect(claim.next_path)
    context = {
        "league": league,
        "claim": claim,
        "part": part,
        "is_waiting": is_waiting,
        "is_in_use": claim.player and devices.is_in_use(claim.player),
        "sees_league": permissions.may_see(request, league),
        "is_for_a_room": is_for_a_room,
        "home_address": request.is_secure() and public_address.home_address(),
    }
    return render(request, "league/joining/waiting.html", context)


def _address_of_names(request: HttpRequest, league: League) -> str:
    if permissions.may_see(request, league):
        return reverse("pick-me", args=[league.slug])
    is_invited = permissions.holds_joining_link(request, league)
    return league.joining_link() if is_invited else reverse("home")


@require_POST
def answer(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = permissions.league_to_see(request, slug)
    by = permissions.host_of(request, league) or permissions.device_or_404(request, slug)
    claim = league.claims.filter(pk=pk).first()
    if claim is None:
        raise Refusal(say("That phone is no longer waiting for an answer."))
    approve = request.POST.get("answer") == "yes"
    claims.answer(claim=claim, approve=approve, by=by)
    if approve:
        messages.success(request, say("That phone has now joined as {name}.", name=claim))
    return go_back(request, otherwise=league)


@require_POST
def recognise(request: HttpRequest, slug: str) -> HttpResponse:
    device = permissions.device_or_404(request, slug)
    for other in devices.phones_to_recognise(device):
        if request.POST.get("device") == str(other.pk):
            devices.recognise(other=other, is_theirs=request.POST.get("answer") == "yes", by=device)
    return go_back(request, otherwise=device.player.league)


def sign_out(request: HttpRequest, slug: str) -> HttpResponse:
    """Take one person off this phone. The address names the device, in case the phone switches."""
    league = permissions.device_or_404(request, slug).player.league
    own = Device.objects.filter(browser=browsers.of(request).id, player__league=league)
    device = chosen(own, request.GET.get("device")) or own.latest("recency")
    name, may_free = device.person, devices.may_free_own_name(device)
    if request.method != "POST":
        wrong_name = say("I am not {name}. I pressed the wrong name", name=name)
        return confirm(
            request,
            question=say("Sign {name} out of this phone?", name=name),
            warning=sign_out_warning(device),
            action=say("Sign out"),
            lesser_action=wrong_name if may_free else "",
            back=reverse("pick-me", args=[slug]),
        )
    if may_free and request.POST.get("confirmed") == "less":
        devices.free_name(player=name)
        del browsers.of(request).devices  # They were cached before this change.
        return redirect(_address_of_names(request, league))
    devices.sign_out(device=device)
    messages.success(request, say("{name} is signed out of this phone.", name=name))
    return redirect("my-page", slug) if own.exists() else redirect("home")


def sign_out_warning(device: Device) -> str:
    warning = say(
        "To join again, the phone must be let in by an organiser, or from this player’s other "
        "phone."
    )
    if not device.knows_personal_link:
        return warning
    link = say("Their personal link will be replaced too, because that phone has it.")
    return f"{warning} {link}"
