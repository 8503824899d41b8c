from typing import Any

from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm

from league.models import Account

PASSWORD_HELP = "At least 8 characters, and not a common password."


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Account
        fields = ["username"]
        help_texts = {"username": "One word. You log in with it."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
