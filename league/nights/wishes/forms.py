from collections.abc import Collection

from django import forms
from django.http import QueryDict
from django.utils.translation import pgettext

from league.common.forms.fields import field_for, one_of
from league.common.i18n import say
from league.models import Night, Player, Wish


class WishForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, *, night: Night, expected: Collection[Player], kind: Wish.Kind
    ) -> None:
        super().__init__(data, prefix=kind)
        everyone = night.league.players.active()
        present = everyone.filter(pk__in=[each.pk for each in expected]) if expected else everyone
        if kind == Wish.Kind.CHAIR:
            self.fields["player"] = one_of(present, say("Who"))
            for name, label in {"table": say("Table"), "seat": say("Seat")}.items():
                self.fields[name] = field_for(Wish, name, label=label, required=True, initial=1)
        elif kind == Wish.Kind.APART:
            self.fields["player"] = one_of(present, pgettext("keep A apart from B", "Keep"))
            self.fields["other"] = one_of(present, pgettext("keep A apart from B", "apart from"))
        else:
            self.fields["player"] = one_of(present, pgettext("seat A beside B", "Seat"))
            self.fields["other"] = one_of(present, pgettext("seat A beside B", "beside"))
