from typing import Any

from django.core.management import CommandError, CommandParser, call_command

from getaway.management import base
from league.common.names import in_words
from league.models import Account


class Command(base.DatabaseCommand):
    help = "Set a new password for an organiser who has lost theirs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        if not Account.objects.filter(username=username).exists():
            known = in_words(Account.objects.order_by("username")) or "none"
            raise CommandError(f"No organiser is called {username}. The organisers are: {known}.")
        try:
            call_command("changepassword", username)
        except EOFError:
            raise CommandError("No password was typed, so nothing is changed.") from None
