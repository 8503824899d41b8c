from django.urls import path

from games import views

urlpatterns = [
    path("", views.listing, name="tournaments"),
    path("new/", views.new, name="new-tournament"),
    path("<int:pk>/", views.detail, name="tournament"),
    path("<int:pk>/delete/", views.delete, name="delete-tournament"),
]
