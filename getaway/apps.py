from importlib import import_module

from django.apps import AppConfig


class GetawayConfig(AppConfig):
    name = "getaway"

    def ready(self) -> None:
        # Makes ours the app that shared tasks are sent through.
        import_module("getaway.celery")
