from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path, re_path

from league.accounts import token_views as tokens
from league.accounts import views as accounts
from league.attendance import views as attendance
from league.leagues import access_views as sharing
from league.leagues import views as leagues
from league.live import display_views as displays
from league.live import night_views
from league.live import table_views as tables
from league.nights import views as nights
from league.players import views as players
from league.results import views as results
from league.rounds import views as seating
from league.sheets import export_views
from league.sheets import views as imports
from league.standings import views as standings

night_patterns = [
    path("", night_views.detail, name="night"),
    path("set-up/", nights.edit, name="edit-night"),
    path("close/", nights.close, name="close-night"),
    path("reopen/", nights.reopen, name="reopen-night"),
    path("delete/", nights.delete, name="delete-night"),
    path("knockout/", nights.settle_knockout, name="settle-knockout"),
    path("people/", attendance.people, name="people"),
    path("tables/<int:number>/merge/", attendance.merge_table, name="merge-table"),
    path("wishes/", seating.wishes, name="wishes"),
    path("wishes/<int:wish_pk>/delete/", seating.delete_wish, name="delete-wish"),
    path("seating/", seating.proposal, name="seating"),
    path("seating/propose/", seating.propose, name="propose"),
    path("rounds/<int:round_pk>/swap/", seating.swap, name="swap"),
    path("rounds/<int:round_pk>/by-hand/", seating.by_hand, name="by-hand"),
    path("rounds/<int:round_pk>/start/", seating.start, name="start-round"),
    path("deals/", results.of_night, name="deals"),
    path("deals/type-in/", results.sheet, name="sheet"),
    path("links/", displays.links, name="links"),
    path("links/codes/", displays.show_codes, name="show-codes"),
    path("links/tv/replace/", displays.replace_link, name="replace-tv-link"),
    path("links/<int:number>/replace/", displays.replace_link, name="replace-table-link"),
    path("print/", displays.sheets, name="sheets"),
]

league_patterns: list[URLPattern | URLResolver] = [
    path("", standings.table, name="league"),
    path("luck/", standings.luck, name="luck"),
    re_path(r"^standings\.(?P<kind>csv|xlsx)$", export_views.export_table, name="export-standings"),
    re_path(r"^deals\.(?P<kind>csv|xlsx)$", export_views.export_deals, name="export-deals"),
    path("imports/", imports.overview, name="imports"),
    path("imports/<int:pk>/", imports.detail, name="import"),
    path("imports/<int:pk>/undo/", imports.undo, name="undo-import"),
    path("rules/", leagues.rules, name="rules"),
    path("settings/", leagues.edit, name="league-settings"),
    path("delete/", leagues.delete, name="delete-league"),
    path("seasons/new/", leagues.edit_season, name="new-season"),
    path("seasons/<int:pk>/", leagues.edit_season, name="edit-season"),
    path("seasons/<int:pk>/delete/", leagues.delete_season, name="delete-season"),
    path("calendar.ics", sharing.calendar_feed, name="calendar"),
    path("sharing/", sharing.overview, name="sharing"),
    path("sharing/replace/", sharing.replace_viewer_link, name="replace-viewer-link"),
    path("invitations/", sharing.invite, name="invite"),
    path("invitations/<int:pk>/withdraw/", sharing.withdraw_invitation, name="withdraw-invitation"),
    path("organisers/<int:pk>/remove/", sharing.remove_organiser, name="remove-organiser"),
    path("players/", players.roster, name="players"),
    path("players/<int:pk>/", standings.player, name="player"),
    path("players/<int:pk>/edit/", players.edit, name="edit-player"),
    path("players/<int:pk>/merge/", players.merge, name="merge-player"),
    path("players/<int:pk>/anonymous/", players.make_anonymous, name="make-anonymous"),
    path("players/<int:pk>/delete/", players.delete, name="delete-player"),
    path("merges/<int:pk>/undo/", players.undo_merge, name="undo-merge"),
    path("deals/<int:pk>/", results.correct, name="deal"),
    path("deals/<int:pk>/void/", results.set_void, name="void-deal"),
    path("nights/", nights.listing, name="nights"),
    path("nights/new/", nights.new, name="new-night"),
    path("nights/<int:pk>/", include(night_patterns)),
]

table_patterns = [
    path("", tables.detail, name="table"),
    path("rules/", tables.rules, name="table-rules"),
    path("reports/", tables.report, name="report"),
    path("reports/<uuid:report_id>/", tables.answer, name="answer"),
    path("deals/<int:number>/undo/", tables.undo, name="undo"),
    path("deals/<int:number>/order/", tables.order, name="order"),
    path("deal-in/", tables.deal_in, name="deal-in"),
]

urlpatterns = [
    # First, because nearly every request at a night is a phone's poll.
    path("t/<slug:token>/", include(table_patterns)),
    path("login/", accounts.LogIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("tokens/", tokens.overview, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("leagues/new/", leagues.new, name="new-league"),
    path("leagues/<slug:slug>/", include(league_patterns)),
    path("v/<slug:token>/", sharing.enter_as_viewer, name="viewer"),
    path("v/<slug:token>/calendar.ics", sharing.calendar_feed, name="viewer-calendar"),
    path("tv/<slug:token>/", displays.tv, name="tv"),
]
