from django import forms
from django.core.files.uploadedfile import UploadedFile

from league.common.errors import Refusal
from league.sheets.reading.results import MAX_BYTES, check_size


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A file of results",
        help_text=f"CSV, TSV, xlsx, ods or a BG Stats export, up to {MAX_BYTES // 10**6} MB.",
        widget=forms.FileInput({"data-most-bytes": MAX_BYTES}),
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        try:
            check_size(file.size or 0)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return file
