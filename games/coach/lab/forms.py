from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from engine import Rules
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league.common.house_rule_labels import RULES

USUAL_PLAYERS = 4
FIRST, SECOND = "first_", ""


class LabForm(forms.Form):
    """The first set of rules defaults to `ours`, and the second to the first."""

    players = forms.TypedChoiceField(
        label=_("Players at the table"),
        choices=[(count, count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)],
        coerce=int,
    )

    def __init__(self, asked: dict[str, Any], *, ours: Rules) -> None:
        first = {name: asked.get(FIRST + name, value) for name, value in ours.to_dict().items()}
        usual = {side + name: value for side in (FIRST, SECOND) for name, value in first.items()}
        super().__init__({"players": USUAL_PLAYERS, **usual, **asked})
        for side in (FIRST, SECOND):
            for name, rule in RULES.items():
                choices = list(rule.values.items())
                self.fields[side + name] = forms.ChoiceField(label=rule.label, choices=choices)

    def first_fields(self) -> list[forms.BoundField]:
        return [self[FIRST + name] for name in RULES]

    def second_fields(self) -> list[forms.BoundField]:
        return [self[SECOND + name] for name in RULES]

    def rules(self, side: str) -> Rules:
        return Rules.from_dict({name: self.cleaned_data[side + name] for name in RULES})
