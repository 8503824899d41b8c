from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import F
from django.http import QueryDict

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league.attendance import services as attendance
from league.common.forms.fields import one_of
from league.models import Night, Player, Round, Wish
from league.nights.forms import MOST_TABLES
from league.seating import Seating

SITS_OUT = 0


class SwapForm(forms.Form):
    def __init__(self, *args: Any, round: Round, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        players = Player.objects.filter(seats__round=round)
        self.fields["first"] = one_of(players, "Swap")
        self.fields["second"] = one_of(players, "with")


class ByHandForm(forms.Form):
    """A table and a seat number for each player. Seat numbers only give the order."""

    def __init__(self, *args: Any, round: Round, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        seats = round.seats.select_related("player", "table")
        self._seats = list(seats.order_by(F("table__number").asc(nulls_last=True), "position"))
        most = max(len(self._seats) // MIN_PLAYERS, round.night.tables.count())
        tables = [(number, f"Table {number}") for number in range(1, most + 1)]
        for seat in self._seats:
            self.fields[f"table_{seat.player_id}"] = forms.TypedChoiceField(
                choices=[*tables, (SITS_OUT, "Sits out")],
                coerce=int,
                initial=seat.table.number if seat.table else SITS_OUT,
                widget=forms.Select({"aria-label": f"Table for {seat.player}"}),
            )
            self.fields[f"seat_{seat.player_id}"] = forms.IntegerField(
                min_value=1,
                max_value=MAX_PLAYERS,
                initial=seat.position + 1,
                widget=forms.NumberInput({"aria-label": f"Seat for {seat.player}"}),
            )

    def rows(self) -> Iterator[tuple[Player, forms.BoundField, forms.BoundField]]:
        for seat in self._seats:
            yield seat.player, self[f"table_{seat.player_id}"], self[f"seat_{seat.player_id}"]

    def seating(self) -> Seating:
        def order(player: int) -> tuple[int, bool]:
            # Of two with one number, the one just given it goes first.
            return self.cleaned_data[f"seat_{player}"], f"seat_{player}" not in self.changed_data

        at: dict[int, list[int]] = defaultdict(list)
        for player in sorted((seat.player_id for seat in self._seats), key=order):
            at[self.cleaned_data[f"table_{player}"]].append(player)
        tables = tuple(tuple(at[number]) for number in range(1, max(at, default=0) + 1))
        return Seating(tables, tuple(at[SITS_OUT]))


class WishForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, night: Night, kind: Wish.Kind) -> None:
        super().__init__(data, prefix=kind)
        self.night, self.kind = night, kind
        present = attendance.present(night)
        if kind == Wish.Kind.CHAIR:
            self.fields["player"] = one_of(present, "Who")
            for name, most in (("table", MOST_TABLES), ("seat", MAX_PLAYERS)):
                self.fields[name] = forms.IntegerField(min_value=1, max_value=most, initial=1)
        else:
            apart = kind == Wish.Kind.APART
            self.fields["player"] = one_of(present, "Keep" if apart else "Seat")
            self.fields["other"] = one_of(present, "apart from" if apart else "beside")

    def wish(self) -> Wish:
        return Wish(night=self.night, kind=self.kind, **self.cleaned_data)
