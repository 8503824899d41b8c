from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path, re_path

from league.accounts import organiser_views, token_views
from league.accounts import views as accounts
from league.demo import views as demo
from league.imports import views as imports
from league.joining import link_views as signing_in
from league.joining import organiser_views as joined
from league.joining import views as joining
from league.leagues import viewer_views
from league.leagues import views as leagues
from league.leagues.seasons import views as seasons
from league.live import link_views, night_page, table_page, table_views, tv_page
from league.live.personal import page as personal_page
from league.nights import views as nights
from league.nights.attendance import views as attendance
from league.nights.knockout import views as knockout
from league.nights.paper import views as paper
from league.nights.replies import views as replies
from league.nights.rounds import views as rounds
from league.nights.starting import views as starting
from league.nights.wishes import views as wishes
from league.offline import views as offline
from league.players import link_views as personal_links
from league.players import views as players
from league.players.avatars import views as avatars
from league.players.merges import views as merges
from league.players.time_zones import views as time_zones
from league.realtime import views as realtime
from league.results import views as results
from league.sharing import views as sharing
from league.standings import views as standings
from league.stories import views as stories

night_patterns = [
    path("", night_page.detail, name="night"),
    path("set-up/", nights.edit, name="edit-night"),
    path("invite/", nights.invite, name="invite-to-night"),
    path("replies/", replies.overview, name="replies"),
    path("calendar.ics", viewer_views.calendar_entry, name="night-calendar"),
    path("close/", nights.close, name="close-night"),
    path("reopen/", nights.reopen, name="reopen-night"),
    path("delete/", nights.delete, name="delete-night"),
    path("knockout/", knockout.settle, name="settle-knockout"),
    path("knockout/play-off/", knockout.play_off, name="play-off"),
    path("people/", starting.people, name="people"),
    path("tables/<int:number>/merge/", attendance.merge_table, name="merge-table"),
    path("wishes/", wishes.overview, name="wishes"),
    path("wishes/<int:wish_pk>/delete/", wishes.delete, name="delete-wish"),
    path("seating/", rounds.proposal, name="seating"),
    path("seating/propose/", rounds.propose, name="propose"),
    path("rounds/<int:round_pk>/swap/", rounds.swap, name="swap"),
    path("rounds/<int:round_pk>/by-hand/", rounds.by_hand, name="by-hand"),
    path("rounds/<int:round_pk>/start/", rounds.start, name="start-round"),
    path("deals/", results.of_night, name="deals"),
    path("deals/type-in/", paper.type_in, name="sheet"),
    path("links/", link_views.links, name="links"),
    path("links/codes/", link_views.show_codes, name="show-codes"),
    path("links/tv/replace/", link_views.replace_link, name="replace-tv-link"),
    path("links/<int:number>/replace/", link_views.replace_link, name="replace-table-link"),
    path("print/", paper.sheets, name="sheets"),
]

league_patterns: list[URLPattern | URLResolver] = [
    path("", standings.table, name="league"),
    path("tonight/", starting.start, name="tonight"),
    path("my-page/", personal_page.detail, name="my-page"),
    path("my-page/reply/", replies.own_reply, name="reply"),
    path("my-page/look/<int:pk>/", avatars.own, name="my-look"),
    path("me/", joining.choose_name, name="pick-me"),
    path("me/away-from-home/", signing_in.go_to_public_address, name="away-from-home"),
    path("me/other-phone/", joining.recognise, name="recognise-phone"),
    path("me/sign-out/", joining.sign_out, name="sign-out"),
    path("claims/<int:pk>/", joining.answer, name="answer-claim"),
    path("joined/", joined.who_has_joined, name="who-has-joined"),
    path("joined/replace-link/", joined.replace_link, name="replace-joining-link"),
    path("devices/<int:pk>/sign-out/", joined.sign_out, name="sign-out-device"),
    path("players/<int:pk>/free-name/", joined.free_name, name="free-name"),
    path("score/", offline.keep_score, name="keep-score"),
    path("score/send/", offline.receive, name="send-score"),
    path("score/<int:pk>/", offline.check, name="offline-night"),
    path("tour/", demo.tour, name="tour"),
    path("tour/online-night/", demo.join_online_night, name="join-demo-night"),
    path("stories/", stories.of_league, name="stories"),
    path("seasons/<int:pk>/recap/", stories.of_season, name="season-recap"),
    path("players/<int:pk>/look/", avatars.of_player, name="player-look"),
    path("keepsake.html", sharing.download_html_export, name="keepsake"),
    path("ranking/", standings.how_ranked, name="how-ranked"),
    path("head-to-head/", standings.compare, name="head-to-head"),
    path("luck/", standings.luck, name="luck"),
    re_path(r"^standings\.(?P<kind>csv|xlsx)$", sharing.export_table, name="export-standings"),
    re_path(r"^deals\.(?P<kind>csv|xlsx)$", sharing.export_deals, name="export-deals"),
    path("imports/", imports.overview, name="imports"),
    path("imports/<int:pk>/", imports.detail, name="import"),
    path("imports/<int:pk>/undo/", imports.undo, name="undo-import"),
    path("rules/", leagues.rules, name="rules"),
    path("settings/", leagues.edit, name="league-settings"),
    path("delete/", leagues.delete, name="delete-league"),
    path("seasons/new/", seasons.edit, name="new-season"),
    path("seasons/<int:pk>/", seasons.edit, name="edit-season"),
    path("seasons/<int:pk>/delete/", seasons.delete, name="delete-season"),
    path("seasons/<int:pk>/finals/", seasons.plan_finals, name="season-finals"),
    path("calendar.ics", viewer_views.calendar_feed, name="calendar"),
    path("sharing/", organiser_views.overview, name="sharing"),
    path("sharing/replace/", viewer_views.replace_viewer_link, name="replace-viewer-link"),
    path("invitations/", organiser_views.invite, name="invite"),
    path(
        "invitations/<int:pk>/withdraw/",
        organiser_views.withdraw_invitation,
        name="withdraw-invitation",
    ),
    path("organisers/<int:pk>/remove/", organiser_views.remove, name="remove-organiser"),
    path("players/", players.roster, name="players"),
    path("players/time-zones/", time_zones.overview, name="time-zones"),
    path("players/read/", players.read_names, name="read-names"),
    path("players/links/", personal_links.cards, name="personal-links"),
    path("players/<int:pk>/link/", personal_links.detail, name="player-link"),
    path("players/<int:pk>/link/replace/", personal_links.replace, name="replace-player-link"),
    path("players/<int:pk>/", standings.player, name="player"),
    path("players/<int:pk>/edit/", players.edit, name="edit-player"),
    path("players/<int:pk>/merge/", merges.merge, name="merge-player"),
    path("players/<int:pk>/anonymous/", players.make_anonymous, name="make-anonymous"),
    path("players/<int:pk>/delete/", players.delete, name="delete-player"),
    path("merges/<int:pk>/undo/", merges.undo, name="undo-merge"),
    path("deals/<int:pk>/", results.correct, name="deal"),
    path("deals/<int:pk>/void/", results.set_void, name="void-deal"),
    path("nights/", nights.listing, name="nights"),
    path("nights/new/", nights.new, name="new-night"),
    path("nights/<int:pk>/", include(night_patterns)),
]

table_patterns = [
    path("", table_page.detail, name="table"),
    path("rules/", table_views.rules, name="table-rules"),
    path("reports/", table_views.report, name="report"),
    path("reports/<uuid:report_id>/", table_views.answer, name="answer"),
    path("deals/<int:number>/undo/", table_views.undo, name="undo"),
    path("deals/<int:number>/order/", table_views.order, name="order"),
    path("deal-in/", table_views.deal_in, name="deal-in"),
]

urlpatterns = [
    # First, because nearly every request at a night comes from a table.
    path("t/<slug:token>/", include(table_patterns)),
    path("j/<slug:token>/", joining.joining_link, name="joining"),
    path("me/<slug:token>/", signing_in.personal_link, name="me"),
    path("carry-over/<str:ticket>/", signing_in.carry_over, name="carry-over"),
    path("waiting/<int:pk>/", joining.wait, name="claim"),
    path("photos/<slug:token>.webp", avatars.photo, name="photo"),
    path("news/versions/", realtime.versions, name="versions"),
    path("service-worker.js", offline.service_worker, name="service-worker"),
    path("login/", accounts.LogIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", accounts.change_password, name="password"),
    path("tokens/", token_views.overview, name="tokens"),
    path("tokens/<int:pk>/revoke/", token_views.revoke, name="revoke-token"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("leagues/new/", leagues.new, name="new-league"),
    path("leagues/new/read/", players.read_names, name="read-new-names"),
    path("leagues/<slug:slug>/", include(league_patterns)),
    path("v/<slug:token>/", viewer_views.enter_as_viewer, name="viewer"),
    path("v/<slug:token>/calendar.ics", viewer_views.calendar_feed, name="viewer-calendar"),
    path("tv/<slug:token>/", tv_page.detail, name="tv"),
]
