import logging
import re

from getaway.database import faults

_BEFORE_A_SECRET = [
    r"(?:/|%2F)(?:t|v|tv|me|join|play|rooms)(?:/|%2F)",  # a link, perhaps inside ?next=
    r"(?:[?&]|%3F|%26)viewer(?:=|%3D)",  # a forwarded link
    r"\bgetaway_(?=[0-9a-f]{48})",  # an API token
    r"://[^/\s:]*:(?=[^/\s]*@)",  # a password in a server's address
]
_SECRET = re.compile(rf"({'|'.join(_BEFORE_A_SECRET)})[^/\s@]+")
_WRONG_HOST = (
    "Refused a request for another host name. If it is this site’s, set GETAWAY_URL, "
    "or start with --lan at home."
)


class RedactingFormatter(logging.Formatter):
    """A log formatter that hides the secret part of any link, token or server's URL."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "django.security.DisallowedHost":
            record.msg, record.args, record.exc_info = _WRONG_HOST, (), None
        elif record.exc_info and (cause := _outside_cause(record.exc_info[1])):
            # A traceback would only point at code that is not at fault.
            record.msg = f"{record.getMessage()}: {cause}"
            record.args, record.exc_info, record.exc_text = (), None, None
        return _SECRET.sub(r"\1…", super().format(record))


def _outside_cause(error: BaseException | None) -> str | None:
    if fault := faults.cause_of(error):
        return fault.message
    if faults.is_unreachable(error):
        return "The database is not answering: " + str(error).partition("\n")[0]
    return None
