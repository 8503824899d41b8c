import getpass
from typing import Any

from django.contrib.auth.forms import SetPasswordForm
from django.core.management import CommandError, CommandParser

from getaway.management import base
from league.accounts import services as accounts
from league.common.names import in_words
from league.models import Account


class Command(base.DatabaseCommand):
    help = "Set a new password for an organiser who has lost theirs, and revoke their API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        account = accounts.find(username)
        if account is None:
            known = in_words(Account.objects.order_by("username")) or "none"
            raise CommandError(f"No organiser is called {username}. The organisers are: {known}.")
        try:
            typed = {
                "new_password1": getpass.getpass(),
                "new_password2": getpass.getpass("Password again: "),
            }
        except EOFError:
            raise CommandError("No password was typed, so nothing is changed.") from None
        if errors := SetPasswordForm(account, typed).errors:
            raise CommandError(f"{next(iter(errors.values()))[0]} Nothing is changed.")
        revoked = accounts.change_password(account=account, password=typed["new_password1"])
        self.stdout.write(f"The password of {account} is changed. API tokens revoked: {revoked}.")
