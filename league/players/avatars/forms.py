from django import forms
from django.utils.translation import gettext_lazy as _

from league.common.optimistic_forms import EditForm
from league.players.forms import other_name_field


class PhotoForm(forms.Form):
    photo = forms.FileField(
        label=_("Or a photo"),
        help_text=_("Only those who can see the league will see it."),
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
    )


class OtherNameForm(EditForm):
    other_name = other_name_field()
