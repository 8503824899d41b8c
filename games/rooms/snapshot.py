"""A room as it is stored, and who has access to its seats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from secrets import compare_digest
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from engine import Rules
from games.models import OnlineDeal, Participant, Room
from games.rooms import bot_names, grants, night_key_cache
from games.rooms.position import DealSetup
from league.models import Deal, League, Night, Player

PARTICIPANT_RELATIONS = "player__merge", "seat_request"


def stored_rooms() -> QuerySet[Room]:
    return Room.objects.select_related("league", "night", "round", "table", "match__player")


def setup_of(deal: OnlineDeal, room: Room) -> DealSetup:
    return DealSetup(
        seed=int(deal.seed, 16),
        rules=deal.rules,
        seats=len(deal.lineup),
        dealer=deal.dealer,
        has_picks=deal.has_picks,
        is_lesson=room.is_lesson,
        prelude=deal.prelude,
        prelude_moves=deal.prelude_moves,
    )


class RoomSnapshot:
    """The room, its participants and its latest deal, without the moves. It needs no engine."""

    def __init__(
        self,
        room: Room,
        deal: OnlineDeal | None,
        participants: Iterable[Participant],
        keys: night_key_cache.NightKeys | None = None,
    ) -> None:
        """`keys` are those of the room's night, if the caller has read them."""
        self.room, self.deal = room, deal
        self.participants = {each.pk: each for each in participants}
        if not room.is_casual:
            self._follow_the_night(keys)
        bot_names.rename_clashing_bots(self.participants.values())
        self.lineup = [self.participants[pk] for pk in self.deal.lineup] if self.deal else []
        by_seat = {each.seat: each for each in self.participants.values() if each.seat is not None}
        self.seated = [by_seat[seat] for seat in sorted(by_seat)]

    @classmethod
    def of(cls, code: str) -> "RoomSnapshot":
        """Read afresh. Raises `Http404`."""
        room = get_object_or_404(stored_rooms(), code=code)
        # The deal is read first. Participants are never deleted, so the next query is then sure
        # to include everyone in the deal's lineup.
        deal = room.deals.last()
        return cls(room, deal, room.participants.select_related(*PARTICIPANT_RELATIONS))

    def _follow_the_night(self, keys: night_key_cache.NightKeys | None) -> None:
        """A night sets the turn clock, and has one key for each player at all its tables."""
        room, night = self.room, self.room.night
        assert night
        assert room.round
        assert room.table
        assert room.league
        night.league, room.round.night, room.table.night = room.league, night, night
        room.turn_seconds = None if night.is_paused else night.turn_seconds
        keys = keys or night_key_cache.read(night)
        self._valid_grants, self._switched_away = keys.valid_grants, set()
        for participant in self.participants.values():
            if participant.player is None:
                continue
            if key := keys.of_person.get(participant.player.person.pk):
                participant.key, participant.grant = key.key, key.grant
                if key.key not in keys.in_use:
                    self._switched_away.add(participant.pk)
                if key.is_for_a_program:
                    participant.kind = Participant.Kind.PROGRAM
            elif room.league.is_demo:
                participant.bot = room.bot

    @property
    def night(self) -> Night | None:
        """The night of which this room is a table."""
        return None if self.room.is_casual else self.room.night

    @cached_property
    def is_round_over(self) -> bool:
        return self.night is not None and self.night.current_round() != self.room.round

    @property
    def is_playing(self) -> bool:
        return self.deal is not None and not self.deal.is_over

    @property
    def seated_people(self) -> list[Participant]:
        return [each for each in self.seated if not each.bot]

    @property
    def has_finished_a_deal(self) -> bool:
        return self.deal is not None and (self.deal.number > 1 or self.deal.is_over)

    @property
    def league(self) -> League | None:
        """The league for which the room's deals may count. A lesson has none."""
        return None if self.room.is_lesson else self.room.league

    @property
    def next_rules(self) -> Rules:
        return (self.night or self.room).rules

    @property
    def rules(self) -> Rules:
        """The latest deal's rules, or the next one's if nothing has been dealt."""
        return self.deal.rules if self.deal else self.next_rules

    @property
    def has_hints(self) -> bool:
        """Hints are for one person among bots, whose deals never count for a league."""
        return sum(not each.bot for each in self.lineup) == 1 and not self.room.is_lesson

    @cached_property
    def setup(self) -> DealSetup:
        assert self.deal
        return setup_of(self.deal, self.room)

    @cached_property
    def losses(self) -> Counter[int]:
        """How many of the room's deals each has lost, by participant id."""
        losses: Counter[int] = Counter()
        if not (self.deal and self.has_finished_a_deal):
            return losses
        # A later deal may have participants who came after these were read.
        deals = self.room.deals.filter(number__lte=self.deal.number)
        for uuid, lineup, finishers in deals.values_list("uuid", "lineup", "finishers"):
            if finishers:
                seat = self.seat_lost_in_league(uuid, lineup)
                losses[lineup[finishers[-1] if seat is None else seat]] += 1
        return losses

    @cached_property
    def league_losers(self) -> dict[UUID, Player]:
        """The loser of each of the room's deals that the league counts, after any corrections."""
        if self.league is None or not self.has_finished_a_deal:
            return {}
        deals = Deal.objects.filter(league=self.league, uuid__in=self.room.deals.values("uuid"))
        losers = dict(deals.counted().values_list("uuid", "loser"))
        players = Player.objects.in_bulk(set(losers.values()))
        return {uuid: players[pk] for uuid, pk in losers.items()}

    def seat_lost_in_league(self, deal: UUID, lineup: Sequence[int]) -> int | None:
        loser = self.league_losers.get(deal)
        players = (self.participants[pk].player for pk in lineup if loser)
        return next((n for n, each in enumerate(players) if each and each.person == loser), None)

    @cached_property
    def _valid_grants(self) -> set[str]:
        stored = {each.grant for each in self.participants.values()}
        players = (each.player for each in self.participants.values() if not each.bot)
        league = self.room.league or next((each.league for each in players if each), None)
        return grants.still_valid(stored, league) if league else set()

    def has_access(self, participant: Participant) -> bool:
        """A visitor needs only the room's code. A player needs a grant that is still valid."""
        participant = self.participants[participant.pk]
        if participant.bot or (participant.is_visitor and not participant.grant):
            return True
        return participant.grant in self._valid_grants

    @cached_property
    def lapsed(self) -> list[Participant]:
        """The participants who have lost access, but whose seats have not been ended yet.

        A night keeps a seat for a player who has no key, and its turn clock deals with them.
        """
        if self.night:
            return []
        without = (each for each in self.participants.values() if not self.has_access(each))
        return [each for each in without if each.grant != grants.ENDED or not each.is_absent]

    @cached_property
    def _switched_away(self) -> set[int]:
        return grants.switched_away(self.participants.values())

    def holder_of(self, key: str) -> Participant | None:
        """A key shows no hand while its phone is someone else. The seat is kept meanwhile."""
        participant = self._participant_with(key)
        if participant and self.has_access(participant):
            return None if participant.pk in self._switched_away else participant
        return None

    def has_ended(self, key: str) -> bool:
        """Whether this key held a seat, by a device, link or account that no longer works."""
        participant = self._participant_with(key)
        return participant is not None and not self.has_access(participant)

    def _participant_with(self, key: str) -> Participant | None:
        people = (each for each in self.participants.values() if not each.bot)
        return next(
            (each for each in people if compare_digest(each.key.encode(), key.encode())), None
        )

    def seat_in_deal(self, participant: Participant | None) -> int | None:
        """Their seat in the latest deal. None for someone who sat down after it was dealt."""
        return (
            self.lineup.index(participant) if participant and participant in self.lineup else None
        )

    def is_dealt_in(self, participant: Participant | None) -> bool:
        """Whether they are in a deal that is under way, even if they have got away."""
        return self.is_playing and participant in self.lineup
