from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from engine.external import limits
from games.bots import ladder, mixed_opponents, permissions, registry, services, trials
from games.bots.forms import UploadersForm, UploadForm
from games.models import Bot, Tournament
from games.queue import workers
from games.tournaments import progress, secrecy
from games.tournaments.statistics.analysis import axis_for
from league.common.responses import download, operator_required, organiser, refusals_shown_on
from league.realtime.parts import requested_part

FAULTS_SHOWN, LOSSES_SHOWN = 5, 20


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    latest_only = request.GET.get("versions") != "all"
    rungs, par = ladder.rungs(latest_only=latest_only), float(ladder.PAR)
    context = {
        "latest_only": latest_only,
        "has_older_versions": registry.every_version().filter(version__gt=1).exists(),
        "rungs": rungs,
        "par": par,
        "axis": axis_for((rung.interval for rung in rungs if rung.standing.deals), par),
        "deals": ladder.DEALS,
        "retired": registry.every_version().newest_versions().filter(is_retired=True),
    }
    return render(request, "games/bots/ladder.html", context)


@require_safe
def detail(request: HttpRequest, name: str, version: int) -> HttpResponse:
    bot = get_object_or_404(registry.every_version(), name=name, version=version)
    part, trial = progress.live_part(), trials.of(bot)
    ladder_test = ladder.test_of(bot)
    varied, baseline = mixed_opponents.result_of(bot), mixed_opponents.baseline()
    tests = [trial, ladder_test, *(each.test for each in (varied, baseline) if each)]
    lost = secrecy.replays_to_list(request.user).filter(loser__bot=bot)
    trial_first = Case(When(tournament__purpose=Tournament.Purpose.TRIAL, then=0), default=1)
    faults = lost.exclude(fault="").order_by(trial_first, "-tournament", "number")
    listed = bot.entries.filter(tournament__in=Tournament.objects.for_listing())
    history = listed.select_related("tournament").defer("tournament__orders", "tournament__tally")
    context = {
        "bot": bot,
        "part": part,
        "is_over": all(test.is_over for test in tests if test),
        "is_author": permissions.is_author(request.user, bot),
        "versions": registry.every_version().filter(name=name),
        "trial": trial,
        "trial_obstacle": trial and progress.of(trial).obstacle,
        "trial_faults": trial and faults.filter(tournament=trial).count(),
        "rung": ladder.rung_of(bot),
        "field": mixed_opponents.FIELD,
        "varied": varied,
        "baseline": baseline,
        "losses": lost.filter(fault="").order_by("-tournament", "number")[:LOSSES_SHOWN],
        "faults": faults[:FAULTS_SHOWN],
        "page": Paginator(history.order_by("-pk"), 20).get_page(request.GET.get("page")),
    }
    template = "_bot" if requested_part(request) else "bot"
    return render(request, f"games/bots/{template}.html", context)


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    may_upload = permissions.may_upload(request.user)
    form = UploadForm(initial={"name": request.GET.get("name")})
    if request.method == "POST":
        if not may_upload:
            raise PermissionDenied
        form = UploadForm(request.POST, request.FILES)
        if form.is_valid():
            with refusals_shown_on(form):
                bot = services.upload(
                    name=form.cleaned_data["name"],
                    source=form.source(),
                    description=form.cleaned_data["description"],
                    creator=organiser(request),
                )
                return redirect(bot)
    context = {
        "form": form,
        "may_upload": may_upload,
        "obstacle": workers.why_uploads_are_off(),
        "limits": limits,
    }
    return render(request, "games/bots/upload.html", context)


@operator_required
def uploaders(request: HttpRequest) -> HttpResponse:
    form = UploadersForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        permissions.set_uploaders(form.cleaned_data["accounts"])
        messages.success(request, "Saved.")
        return redirect("uploaders")
    return render(request, "games/bots/uploaders.html", {"form": form})


@login_required
@require_safe
def source(request: HttpRequest, name: str, version: int) -> HttpResponse:
    bot = _authored(request, name=name, version=version, kind=Bot.Kind.UPLOAD)
    return download(bot.source, name=f"{name}.py", content_type="text/plain; charset=utf-8")


@login_required
@require_POST
def set_retired(request: HttpRequest, name: str, version: int, is_retired: bool) -> HttpResponse:
    bot = _authored(request, name=name, version=version)
    services.set_retired(bot, is_retired=is_retired)
    return redirect(bot)


def _authored(request: HttpRequest, **which: object) -> Bot:
    bot = get_object_or_404(Bot, **which)
    if not permissions.is_author(request.user, bot):
        raise PermissionDenied
    return bot
