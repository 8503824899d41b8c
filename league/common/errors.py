from league.common.i18n import say


class Refusal(Exception):  # noqa: N818
    """Something asked for that cannot be done. The message says why, and what to do instead."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        """`field` is the input at fault, if one is, by its name in the API."""
        super().__init__(message)
        self.field = field


class PageIsOutdated(Refusal):
    def __init__(self) -> None:
        super().__init__(
            say(
                "Something changed after you opened this page, so nothing was done. "
                "Check the page and try again."
            )
        )
