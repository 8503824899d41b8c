from typing import Any

from django import forms

from league.sheets.reading.results import MAX_BYTES

PASTED = "Pasted rows"


class SheetForm(forms.Form):
    file = forms.FileField(
        required=False,
        label="A file of results",
        help_text=f"CSV, TSV, xlsx, ods or a BG Stats export, up to {MAX_BYTES // 10**6} MB.",
        widget=forms.FileInput({"data-most-bytes": MAX_BYTES}),
    )
    rows = forms.CharField(
        required=False,
        # The first cell may be empty.
        strip=False,
        label="Or paste rows from a spreadsheet",
        help_text="Copy the headings too.",
        widget=forms.Textarea({"rows": 3, "wrap": "off"}),
    )

    def clean(self) -> dict[str, Any]:
        file, rows = self.cleaned_data.get("file"), self.cleaned_data.get("rows", "")
        if not self.errors and bool(file) == bool(rows.strip()):
            raise forms.ValidationError(f"Choose a file or paste rows{', not both' * bool(file)}.")
        if file:
            return {"file_name": file.name, "content": file.read()}
        return {"file_name": PASTED, "content": rows.encode()}
