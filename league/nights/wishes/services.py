from league.common.editable_fields import assign
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Night, Player, Wish
from league.nights import selectors
from league.nights.changing import changing


def add(
    *,
    night: Night,
    kind: str,
    player: Player,
    other: Player | None = None,
    table: int | None = None,
    seat: int | None = None,
) -> Wish:
    """Add a wish, here and on later planned nights. Conflicting wishes are allowed.

    The proposed seating says which could not be met.
    """
    needed = ("table", "seat") if kind == Wish.Kind.CHAIR else ("other",)
    for name, value in {"other": other, "table": table, "seat": seat}.items():
        if (value is None) == (name in needed):
            raise Refusal(
                f"A wish of this kind has {' and '.join(needed)}, and no more.", field=name
            )
    if player == other:
        raise Refusal(say("Choose two different people."), field="other")
    wish = Wish(night=night, player=player, other=other)
    assign(wish, {"kind": kind, "table": table, "seat": seat})
    with changing(night.league), changing(night):
        _delete_same_subject(wish)
        wish.save()
        for copy in _on_later_nights(wish):
            _delete_same_subject(copy)
            copy.save()
    return wish


def remove(*, wish: Wish) -> None:
    with changing(wish.night.league):
        for each in (wish, *_on_later_nights(wish)):
            _delete_same_subject(each)


def _on_later_nights(wish: Wish) -> list[Wish]:
    """Copies for later planned nights, which took their wishes before this change. Not finals."""
    night = wish.night
    if night.finals_of_id:
        return []
    later = selectors.upcoming_nights(night.league).filter(finals_of=None, date__gte=night.date)
    return [wish.copy_for(each) for each in later.exclude(pk=night.pk)]


def _delete_same_subject(wish: Wish) -> None:
    for old in wish.night.wishes.filter(kind=wish.kind):
        if old.subject == wish.subject:
            old.delete()
