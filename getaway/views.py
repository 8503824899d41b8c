from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.models import Tournament
from league.models import Account
from league.views.access import visible_leagues


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "leagues": visible_leagues(request).order_by("is_demo", "name"),
        "tournaments": Tournament.objects.for_listing()[:3],
        "awaits_set_up": not Account.objects.exists(),
    }
    return render(request, "home.html", context)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"database": "down"}, status=503)
    return JsonResponse({"database": "ok"})
