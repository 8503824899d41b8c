"""The URLs under /api/v1/. Programs rely on them, so none may be removed or changed."""

from django.urls import path
from django.views.generic import TemplateView
from drf_spectacular.utils import extend_schema, inline_serializer
from drf_spectacular.views import SpectacularAPIView
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.routers import SimpleRouter

from games.bots import api as bots
from games.competitions import api as competitions
from games.kept_deals import api as kept_deals
from games.online_nights import api as online_nights
from games.rooms import api as rooms
from games.rooms import seat_api
from games.tournaments import api as tournaments
from games.tournaments.replays import api as replays
from games.tournaments.schedules import api as schedules
from getaway.api_tour import TourGenerator
from getaway.transfer import api as leagues
from league.accounts import api as accounts
from league.common.api.resource import ID
from league.imports import api as imports
from league.joining import api as joining
from league.leagues.seasons import api as seasons
from league.nights import api as nights
from league.nights.attendance import api as attendance
from league.nights.replies import api as replies
from league.nights.rounds import api as rounds
from league.nights.wishes import api as wishes
from league.players import api as players
from league.players.merges import api as merges
from league.results import api as results
from league.results import report_api

_LEAGUE = r"leagues/(?P<slug>[-\w]+)"
_NIGHT = rf"{_LEAGUE}/nights/(?P<night_id>{ID})"
_COMPETITION = rf"competitions/(?P<competition_id>{ID})"
_INDEX = {
    "leagues": "league-list",
    "bots": "bot-list",
    "tournaments": "tournament-list",
    "schedules": "schedule-list",
    "competitions": "competition-list",
    "ladder": "ladder-list",
    "schema": "schema",
    "docs": "docs",
}


@extend_schema(
    operation_id="index",
    tags=["index"],
    responses=inline_serializer("Index", {name: serializers.URLField() for name in _INDEX}),
)
@api_view()
def index(request: Request) -> Response:
    """Where to begin."""
    return Response({key: reverse(f"api:{name}", request=request) for key, name in _INDEX.items()})


router = SimpleRouter()
router.register("leagues", leagues.Leagues)
router.register(f"{_LEAGUE}/players", players.Players)
router.register(f"{_LEAGUE}/seasons", seasons.Seasons)
router.register(f"{_LEAGUE}/nights", nights.Nights)
router.register(f"{_LEAGUE}/deals", results.Deals)
router.register(f"{_LEAGUE}/deals", kept_deals.KeptDeals, basename="kept-deal")
router.register(f"{_LEAGUE}/merges", merges.Merges)
router.register(f"{_LEAGUE}/imports", imports.Imports)
router.register(f"{_LEAGUE}/invitations", accounts.Invitations)
router.register(f"{_LEAGUE}/organisers", accounts.Organisers, basename="organiser")
router.register(f"{_LEAGUE}/joining", joining.Joining, basename="joining")
router.register(f"{_LEAGUE}/devices", joining.Devices)
router.register(f"{_LEAGUE}/claims", joining.Claims)
router.register(f"{_NIGHT}/attendance", attendance.Attendances)
router.register(f"{_NIGHT}/replies", replies.Replies)
router.register(f"{_NIGHT}/wishes", wishes.Wishes)
router.register(f"{_NIGHT}/rounds", rounds.Rounds)
router.register(f"{_NIGHT}/tables", online_nights.Tables)
router.register(f"{_NIGHT}/reports", report_api.Reports)
router.register("rooms", rooms.Rooms)
router.register("rooms", seat_api.Seating, basename="seating")
router.register("bots", bots.Bots)
router.register("ladder", bots.Ladder, basename="ladder")
router.register("tournaments", tournaments.Tournaments)
router.register(f"tournaments/(?P<tournament_id>{ID})/replays", replays.Replays)
router.register("schedules", schedules.Schedules)
router.register("competitions", competitions.Competitions)
router.register(f"{_COMPETITION}/entrants", competitions.Entrants, basename="competition-entrant")
router.register(f"{_COMPETITION}/entries", competitions.Entries, basename="competition-entry")

app_name = "api"
urlpatterns = [
    path("", index, name="index"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", TemplateView.as_view(template_name="api.html"), name="docs"),
    path("docs/schema/", SpectacularAPIView.as_view(generator_class=TourGenerator), name="tour"),
    *router.urls,
]
