from django.urls import include, path

from getaway import errors, views

urlpatterns = [
    path("", include("league.urls")),
    path("", views.home, name="home"),
    path("healthz", views.healthz, name="health"),
    path("status/", views.status, name="status"),
    path("api/v1/", include("getaway.api")),
    path("", include("games.urls")),
]

handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error
