from django import forms

from league.joining.forms import NameField


class VisitorForm(forms.Form):
    name = NameField()
    emoji = forms.CharField(required=False)
