from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.access.pages import night_page
from league.access.visitors import host_of, night_to_see
from league.common.responses import is_poll, unchanged
from league.live import pads, versions
from league.live import snapshots as live
from league.live.summary import summary
from league.nights import planning
from league.nights.knockout import stages


@require_safe
@never_cache
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_see(request, slug, pk)
    if response := unchanged(request, night.version):
        return response
    now = live.as_of(versions.of(night))
    state = now.hall
    context: dict[str, object] = {"live": now, "hall": state, "present": night.present()}
    if now.is_final:
        context["summary"] = summary(night, state.standings)
    if host_of(request, night.league):
        in_use = [] if night.is_closed else state.tables
        table_pads, questions = pads.for_tables(request, now, in_use, is_host=True)
        context |= {
            "pads": table_pads,
            "pad_version": "-".join(pad.id for pad in table_pads),
            "kept_pads": request.GET.get("pad", "").split("-") if is_poll(request) else [],
            "questions": questions,
            "doubt": stages.doubt(night),
            "has_proposal": planning.rounds_to_come(night).exists(),
            "no_next_round": planning.why_no_next_round(night),
        }
    return night_page(
        request, "live/_night.html" if is_poll(request) else "live/night.html", night, **context
    )
