from django import forms

from league.common.forms.fields import DateField, field_for
from league.common.stale import EditForm
from league.models import Night, Season
from league.nights.forms import starts_at_field


class SeasonForm(EditForm):
    name = field_for(Season, "name", label="Name of the season")
    starts_on = DateField(label="First day")
    ends_on = DateField(label="Last day")
    best_nights = field_for(
        Season,
        "best_nights",
        label="Count only each player’s best nights (optional)",
        help_text="With 6, one bad night does not spoil a season of seven.",
    )
    least_nights = field_for(
        Season,
        "least_nights",
        label="Nights needed for a rank (optional)",
        help_text="So that one lucky visit wins nothing.",
    )
    finals_places = field_for(
        Season,
        "finals_places",
        label="Places at a finals night (optional)",
        help_text="The top so many play a knockout, and its winner takes the title.",
    )


class FinalsForm(forms.Form):
    date = DateField()
    starts_at = starts_at_field()
    place = field_for(Night, "place", label="Place (optional)")
