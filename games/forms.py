from django import forms

from engine.bots import BUILT_IN
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.services.tournaments import MAX_DEALS
from league.forms.fields import LineField
from league.forms.rules import HouseRulesForm


class TournamentForm(HouseRulesForm):
    name = LineField(max_length=80, required=False, label="Name (optional)")
    bot_names = forms.MultipleChoiceField(
        label="Bots",
        choices=[(name, f"{name}: {bot.description}") for name, bot in BUILT_IN.items()],
        initial=list(BUILT_IN),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick two bots or more."},
    )
    table_size = forms.IntegerField(
        label="Seats at the table",
        min_value=MIN_PLAYERS,
        max_value=MAX_PLAYERS,
        initial=4,
        help_text="With fewer bots than seats, copies fill the table evenly.",
    )
    deals = forms.IntegerField(
        min_value=1,
        max_value=MAX_DEALS,
        initial=1_000_000,
        help_text="Rounded up a little, so that every seating order is played equally often.",
    )
    seed = forms.IntegerField(
        required=False, label="Seed (optional)", help_text="The same seed plays the same deals."
    )
