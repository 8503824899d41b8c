from django import forms

from league.sheets.reading.results import MAX_BYTES


class SheetUploadForm(forms.Form):
    file = forms.FileField(
        label="A file of results",
        help_text=f"CSV, TSV, xlsx, ods or a BG Stats export, up to {MAX_BYTES // 10**6} MB.",
        widget=forms.FileInput({"data-most-bytes": MAX_BYTES}),
    )
