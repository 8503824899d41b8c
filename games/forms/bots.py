from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from games.services import bots, registration
from league.common.forms.fields import LineField
from league.models import Account


class UploadForm(forms.Form):
    name = LineField(
        max_length=30,
        help_text="Letters, digits, - and _. The name of a bot of yours makes a new version of it.",
        widget=forms.TextInput({"autocapitalize": "none"}),
    )
    file = forms.FileField(
        label="Its Python file",
        help_text=f"Up to {registration.MAX_SOURCE_BYTES // 1000} kB; standard library only.",
        widget=forms.FileInput({"accept": ".py,text/x-python,text/plain"}),
    )
    description = LineField(
        label="How it plays (optional)",
        max_length=registration.MAX_DESCRIPTION,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def details(self) -> dict[str, Any]:
        details = dict(self.cleaned_data)
        file: UploadedFile = details.pop("file")
        return details | {"content": file.read(registration.MAX_SOURCE_BYTES + 1)}


class UploadersForm(forms.Form):
    accounts = forms.ModelMultipleChoiceField(
        Account.objects.filter(is_superuser=False).order_by("username"),
        label="Organisers who may upload bots",
        initial=bots.uploaders,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
