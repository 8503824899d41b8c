from django.urls import URLPattern, URLResolver, include, path

from games.competitions import entrant_views, organiser_views, views

_of_one_entrant = [
    path("", organiser_views.entrant, name="competition-entrant"),
    path("password/", organiser_views.reset_password, name="competition-entrant-password"),
    path("remove/", organiser_views.remove_entrant, name="remove-competition-entrant"),
]

_of_one: list[URLPattern | URLResolver] = [
    path("", views.detail, name="competition"),
    path("starter.py", views.starter_bot, name="competition-starter"),
    path("results.csv", views.results, name="competition-results"),
    path("login/", entrant_views.LogIn.as_view(), name="competition-login"),
    path("mine/", entrant_views.my_entry, name="my-entry"),
    path("manage/", organiser_views.manage, name="manage-competition"),
    path("edit/", organiser_views.edit, name="edit-competition"),
    path("entries.zip", organiser_views.all_entries, name="competition-entries"),
    path("link/", organiser_views.open_or_close_link, name="competition-link"),
    path("link/replace/", organiser_views.replace_link, name="replace-competition-link"),
    path("close/", organiser_views.close_now, name="close-competition"),
    path("retry/", organiser_views.retry, name="retry-competition"),
    path("delete/", organiser_views.delete, name="delete-competition"),
    path("entrants/<int:entrant_id>/", include(_of_one_entrant)),
]

urlpatterns = [
    path("", views.listing, name="competitions"),
    path("new/", organiser_views.new, name="new-competition"),
    path("join/<slug:token>/", entrant_views.join, name="join-competition"),
    path("<int:pk>/", include(_of_one)),
]
