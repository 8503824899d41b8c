import secrets

from django.db import models

from engine import Rules

# Nothing that looks like another character, because a TV's address is typed with a remote.
_TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_token(length: int = 16) -> str:
    """The secret part of a link: 79 random bits."""
    return "".join(secrets.choice(_TOKEN_LETTERS) for _ in range(length))


def new_code() -> str:
    """An id for exports."""
    return new_token(CODE_LENGTH)


def token_field() -> "models.CharField[str, str]":
    return models.CharField(max_length=32, unique=True, default=new_token)


class PlaysByRules(models.Model):
    house_rules = models.JSONField(default=dict)

    class Meta:
        abstract = True

    @property
    def rules(self) -> Rules:
        return Rules.from_dict(self.house_rules)


# Of a player's or a night's id. It is short because every row of an export repeats several.
CODE_LENGTH = 9
