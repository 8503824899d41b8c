from django import forms
from django.http import QueryDict

from league.common.forms.fields import field_for, one_of
from league.models import Night, Wish


class WishForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, night: Night, kind: Wish.Kind) -> None:
        super().__init__(data, prefix=kind)
        present = night.present()
        if kind == Wish.Kind.CHAIR:
            self.fields["player"] = one_of(present, "Who")
            for name in ("table", "seat"):
                self.fields[name] = field_for(Wish, name, required=True, initial=1)
        else:
            apart = kind == Wish.Kind.APART
            self.fields["player"] = one_of(present, "Keep" if apart else "Seat")
            self.fields["other"] = one_of(present, "apart from" if apart else "beside")
