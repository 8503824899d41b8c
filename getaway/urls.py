from django.urls import include, path

from getaway import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("", include("games.urls")),
    path("", include("league.urls")),
]
