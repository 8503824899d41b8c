"""Forms that do no harm when they are saved unchanged, or from a page opened long ago."""

from typing import Any

from django import forms
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from league.common.errors import PageIsOutdated

# What a browser sends for each field, by the field's name.
Sent = dict[str, list[str]]

_CONFLICT = _(
    "Someone changed this after you opened the page. "
    "To replace their change with yours, save again."
)


class EditForm(forms.Form):
    """Edits stored values, which are its `initial`.

    A hidden field carries the values that the page showed. Only the fields that the person changed
    are taken from the request. The others keep the values that are stored now.
    """

    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "shown":
            return Signer().sign_object(self._stored(), compress=True)
        return super().get_initial_for_field(field, field_name)

    def full_clean(self) -> None:
        conflicts = self._merge_edits() if self.is_bound else []
        super().full_clean()
        for name in conflicts:
            self.add_error(name, _CONFLICT)
        if self.is_bound:
            del self.cleaned_data["shown"]

    def _stored(self) -> Sent:
        return {
            name: _as_sent(field, self.get_initial_for_field(field, name))
            for name, field in self.fields.items()
            if name != "shown"
        }

    def _merge_edits(self) -> list[str]:
        """Apply the person's edits to the stored values. Returns the fields that conflict."""
        stored, conflicts = self._stored(), []
        try:
            shown: Sent = Signer().unsign_object(self["shown"].data or "")
        except BadSignature:
            shown = stored
        data = QueryDict(mutable=True)
        data.update(self.data)
        for name, now in stored.items():
            field = self[name]
            was, sent = shown.get(name, []), _as_sent(field.field, field.data)
            if getattr(field.field.widget, "allow_multiple_selected", False):
                unticked, ticked = set(was) - set(sent), set(sent) - set(was)
                sent = sorted((set(now) - unticked) | ticked)
            elif sent == was:
                sent = now
            elif now not in (was, sent):
                conflicts.append(name)
            data.setlist(field.html_name, sent)
        data[self["shown"].html_name] = self["shown"].initial
        self.data = data
        return conflicts


def require_unchanged_subject(request: HttpRequest, subject: object) -> None:
    """Refuse a button's press if its subject, which the page sends as `about`, has changed."""
    if request.POST.get("about", str(subject)) != str(subject):
        raise PageIsOutdated


def _as_sent(field: forms.Field, value: Any) -> list[str]:
    if isinstance(value, bool):
        return ["on"] if value else []
    text = field.widget.format_value(field.prepare_value(value))
    return sorted(filter(None, text if isinstance(text, list) else [text]))
