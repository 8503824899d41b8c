from django.urls import URLPattern, URLResolver, include, path, re_path

from games.bots import views as bots
from games.coach import hints, puzzle_views, review_views
from games.coach.lab import views as lab
from games.kept_deals import views as kept_deals
from games.online_nights import views as online_nights
from games.rooms import room_page, seat_views, table_views
from games.rooms import views as play
from games.solo import views as solo
from games.tournaments import views as tournaments
from games.tournaments.replays import views as replays
from games.tournaments.schedules import views as schedules

tournament_patterns = [
    path("", tournaments.detail, name="tournament"),
    path("results.csv", tournaments.export, name="export-tournament"),
    re_path(r"^(?P<action>pause|resume|retry)/$", tournaments.change, name="change-tournament"),
    path("again/", tournaments.run_again, name="run-again"),
    path("cancel/", tournaments.cancel, name="cancel-tournament"),
    path("delete/", tournaments.delete, name="delete-tournament"),
    path("deals/<int:number>/", replays.detail, name="replay"),
    path("deals/<int:number>/review/", review_views.of_replay, name="replay-review"),
    path("deals/<int:number>/record.jsonl", replays.record, name="record"),
    path("deals/<int:number>/view.jsonl", replays.view_of_the_fault, name="view-of-the-fault"),
]

schedule_patterns = [
    path("", schedules.detail, name="schedule"),
    path("pause/", schedules.set_paused, {"is_paused": True}, name="pause-schedule"),
    path("resume/", schedules.set_paused, {"is_paused": False}, name="resume-schedule"),
    path("end/", schedules.end, name="end-schedule"),
]

bot_patterns = [
    path("", bots.detail, name="bot"),
    path("source.py", bots.source, name="bot-source"),
    path("retire/", bots.set_retired, {"is_retired": True}, name="retire-bot"),
    path("bring-back/", bots.set_retired, {"is_retired": False}, name="bring-back-bot"),
]

room_patterns = [
    path("", room_page.detail, name="room"),
    path("state/", table_views.state, name="room-state"),
    path("moves/", table_views.move, name="room-move"),
    path("actions/", table_views.act, name="room-action"),
    path("deals/<int:number>/record.jsonl", table_views.record, name="room-record"),
    path("deals/<int:number>/review/", review_views.of_online_deal, name="review"),
    path("seats/<int:pk>/", seat_views.ask_for_seat, name="ask-for-seat"),
    path("name/", seat_views.rename, name="rename-seat"),
    path("close/", play.close, name="close-room"),
    path("give-up/", solo.give_up, name="give-up-match"),
    path("hint/", hints.view, name="hint"),
]

kept_deal_patterns = [
    path("replay/", kept_deals.replay, name="deal-replay"),
    path("review/", kept_deals.review, name="deal-review"),
    path("record.jsonl", kept_deals.record, name="deal-record"),
]

online_night_patterns = [
    path("", online_nights.screen, name="online-night"),
    path("state/", online_nights.state, name="online-night-state"),
    path("actions/", online_nights.act, name="online-night-action"),
    path("controls/", online_nights.show_controls, name="night-controls"),
    path("controls/press/", online_nights.control, name="control-night"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("play/", play.by_code, name="join-room"),
    path("play/new/", play.new_room, name="new-room"),
    path("play/bots/", solo.play, name="against-bots"),
    path("play/me/", solo.profile, name="profile"),
    path("play/me/switch/", solo.switch_player, name="switch-player"),
    path("play/me/add/", solo.add_history, name="add-history"),
    path("puzzle/", puzzle_views.page, name="daily-puzzle"),
    path("play/learn/", play.lesson, name="lesson"),
    path("play/night/<int:pk>/", include(online_night_patterns)),
    path("tv/<slug:token>/table/", online_nights.tv, name="tv-table"),
    path("tv/<slug:token>/table/state/", online_nights.tv_state, name="tv-table-state"),
    re_path(r"^play/(?P<code>[0-9A-Za-z]{6})/", include(room_patterns)),
    path("leagues/<slug:slug>/play/", play.new_room, name="league-rooms"),
    path("leagues/<slug:slug>/play/learn/", play.lesson, name="league-lesson"),
    path("leagues/<slug:slug>/puzzle/", puzzle_views.page, name="puzzle"),
    path("leagues/<slug:slug>/rules/lab/", lab.page, name="lab"),
    path("leagues/<slug:slug>/deals/<int:pk>/", include(kept_deal_patterns)),
    path("review/", review_views.of_pasted_deal, name="review-pasted"),
    path("tournaments/", tournaments.listing, name="tournaments"),
    path("tournaments/new/", tournaments.new, name="new-tournament"),
    path("tournaments/schedules/<int:pk>/", include(schedule_patterns)),
    path("tournaments/<int:pk>/", include(tournament_patterns)),
    path("competitions/", include("games.competitions.urls")),
    path("bots/", bots.listing, name="ladder"),
    path("bots/<slug:name>/<int:version>/", include(bot_patterns)),
    path("upload/", bots.upload, name="upload-bot"),
    path("upload/who/", bots.uploaders, name="uploaders"),
]
