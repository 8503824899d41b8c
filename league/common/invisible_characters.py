"""Characters that a reader cannot see: Unicode's default ignorable code points, and a few more."""

import re
import unicodedata

# Control characters, and letters and symbols that are drawn as an empty space.
_BLANK = re.compile(r"[\x00-\x1f\x7f-\x9f\u115f\u1160\u2800\u3164\uffa0\U0001d159]")
# Such as the soft hyphen, the zero-width space and the marks that reverse the text around them.
_ZERO_WIDTH = re.compile(
    r"[\xad\u034f\u061c\u17b4\u17b5\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff"
    r"\ufeff\ufff0-\ufffc\U00013430-\U00013440\U00016fe4\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    r"\U000e0000-\U000e001f\U000e0080-\U000e00ff\U000e01f0-\U000e0fff]"
)
# Joiners, variation selectors and the tags of flags. They change how the character before them
# is drawn, which Urdu, Indic scripts and emoji need.
_JOINERS = re.compile(
    r"[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e007f\U000e0100-\U000e01ef]+"
)
# At the start of a word, or after a Latin letter, they have nothing to change.
_STRAY_JOINERS = re.compile(rf"(?<![^\sA-Za-z]){_JOINERS.pattern}")


def remove(text: str) -> str:
    """Keeps the joiners that affect how the text is drawn. Blanks become ordinary spaces."""
    text = _STRAY_JOINERS.sub("", _BLANK.sub(" ", _ZERO_WIDTH.sub("", text)))
    return unicodedata.normalize("NFC", text)


def remove_with_joiners(text: str) -> str:
    """For comparing, since keyboards differ in whether they type a joiner."""
    return remove(_JOINERS.sub("", text))
