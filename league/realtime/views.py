from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.realtime import subscriptions, topics


@require_safe
@never_cache
def versions(request: HttpRequest) -> HttpResponse:
    """What a page polls while it cannot open a stream."""
    if wanted := subscriptions.verify(request.GET.getlist("ticket")):
        return JsonResponse(topics.versions(wanted))
    return HttpResponse(status=HTTPStatus.FORBIDDEN)
