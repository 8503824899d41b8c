from django import forms

import engine
from engine import EngineError, Record
from engine.bots import BUILT_IN
from games import desk
from games.models import Sitter
from games.replays.moments import seat_names
from league.common.errors import Refusal
from league.common.names import HUES, MAX_NAME_LENGTH, read_name, tidy

LONGEST_RECORD = 100_000


class PasteForm(forms.Form):
    record = forms.CharField(
        label="A deal’s record",
        help_text="Download one from an online table’s menu, open it, and copy all of it.",
        max_length=LONGEST_RECORD,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "autocapitalize": "none"}),
        error_messages={"max_length": f"One deal’s record is under {LONGEST_RECORD:,} characters."},
    )

    def clean_record(self) -> Record:
        text = self.cleaned_data["record"].removeprefix("\N{BYTE ORDER MARK}")
        if (deals := sum(line.startswith("{") for line in text.splitlines())) > 1:
            raise forms.ValidationError(f"That is {deals} deals, one a line. Paste just one.")
        if not text.lstrip().startswith("{"):
            raise forms.ValidationError("That is not a deal’s record, which starts with “{”.")
        try:
            record = Record.from_json(text)
            desk.load_the_engine()
            engine.replay(record)
        except EngineError as error:
            raise forms.ValidationError(str(error)) from None
        return record


def lineup_in(record: Record) -> list[Sitter]:
    """Unsaved. A record's names are any text at all."""
    texts = (tidy(name.encode(errors="replace").decode()) for name in record.seats)
    names = seat_names([text[: MAX_NAME_LENGTH // 2] for text in texts])
    return [
        Sitter(
            typed_name=_or_numbered(name, seat), hue=seat % HUES, bot=given * (given in BUILT_IN)
        )
        for seat, (name, given) in enumerate(zip(names, record.seats, strict=True))
    ]


def _or_numbered(name: str, seat: int) -> str:
    try:
        return str(read_name(name))
    except Refusal:
        return f"Player {seat + 1}"
