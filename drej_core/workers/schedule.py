"""Whose turn it is on which worker. Rules alone: no threads, no processes and no clock."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from drej_core.workers.lanes import Lane
from drej_core.workers.work import Work

STALL_SECONDS = 0.5  # a turn that lasts longer has overrun
GRACE_SECONDS = 0.7  # for an abandoned turn to end by itself, which is cheaper than a new worker
_PRECIOUS_SECONDS = 5.0  # of training, that should not be lost with a worker that has to be killed
_HALF_LIFE_SECONDS = 10.0
_BYTES_A_SECOND = 2**26  # guesses a turn's length from its memory


@dataclass(eq=False)
class Entry:
    """Work that somebody waits for."""

    work: Work
    owners: list[Hashable] = field(default_factory=list)  # once for each time they asked
    seat: Seat | None = None  # the worker that holds its state
    seconds: float = 0.0
    losses: int = 0
    dropped: float | None = None  # when its last owner left


@dataclass(eq=False)
class Seat:
    """A worker's place in the pool."""

    lane: Lane
    express: bool = False  # for light work alone, so that nothing can hold it for long
    extra: bool = False  # stands in for a worker that has overrun
    ready: bool = False
    has_torch: bool = True
    killed: bool = False
    turn: Entry | None = None
    since: float = 0.0  # when its latest turn began or ended
    abandoned: list[Work] = field(default_factory=list)  # runs that it has yet to forget

    def overrun(self, now: float) -> float:
        """How long its turn has lasted, if that is too long; else 0."""
        return now - self.since if self.turn and now - self.since > STALL_SECONDS else 0.0


@dataclass
class Schedule:
    seats: list[Seat]
    memory: float  # bytes, for all the work under way
    most_extras: int = 0
    entries: dict[Hashable, Entry] = field(default_factory=dict)
    _served: dict[Hashable, float] = field(default_factory=dict)
    _charged: float = 0.0

    def next_for(self, seat: Seat, now: float) -> Entry | None:
        """Of the work that this worker may take, that whose owner will have had the least time."""
        served = defaultdict(float, self._served)
        for other in self.seats:
            for owner in other.turn.owners if other.turn else ():
                served[owner] += now - other.since

        def within_owner(entry: Entry) -> tuple[bool, bool, bool]:
            return not entry.work.single_turn, not entry.work.watched, entry.seat is not seat

        def after_turn(entry: Entry) -> float:
            guess = min(entry.work.cost.memory / _BYTES_A_SECOND, 1.0)
            return min(served[it] for it in entry.owners) + guess

        firsts: dict[Hashable, Entry] = {}
        for entry in sorted(self._waiting(now, seat), key=within_owner):
            if entry.owners[0] not in firsts and self._suits(seat, entry, now):
                firsts[entry.owners[0]] = entry
        return min(firsts.values(), key=after_turn, default=None)

    def charge(self, entry: Entry, seconds: float, now: float) -> None:
        """Time had long ago counts for little, so a newcomer goes first but not for long."""
        fading = 0.5 ** ((now - self._charged) / _HALF_LIFE_SECONDS)
        owners = {owner for it in self.entries.values() for owner in it.owners}
        self._served = {it: fading * self._served.get(it, 0.0) for it in owners}
        self._charged = now
        entry.seconds += seconds
        for owner in entry.owners:
            self._served[owner] += seconds / len(entry.owners)

    def needs_extra(self, now: float) -> bool:
        """Work waits that no worker will take soon. A sweep that has a worker asks for no more."""
        if not self._may_grow():
            return False
        at_work = {owner for it in self.seats if it.turn for owner in it.turn.owners}
        return any(
            (entry.work.watched or at_work.isdisjoint(entry.owners))
            and not entry.work.cost.light
            and now - entry.work.began > STALL_SECONDS
            and all(it.overrun(now) or self._guarded(it, entry) for it in self._general())
            for entry in self._waiting(now)
        )

    def to_kill(self, now: float) -> list[Seat]:
        return [
            seat
            for seat in self.seats
            if seat.turn and seat.turn.dropped is not None and not seat.killed
            if now - seat.turn.dropped > GRACE_SECONDS
        ]

    def held_by(self, seat: Seat) -> list[Entry]:
        return [it for it in self.entries.values() if it.seat is seat]

    def _general(self) -> list[Seat]:
        return [it for it in self.seats if not it.express]

    def _may_grow(self) -> bool:
        return sum(it.extra for it in self.seats) < self.most_extras

    def _waiting(self, now: float, seat: Seat | None = None) -> list[Entry]:
        """The seat's own runs, new work that fits in memory, and runs that are better moved.

        A run that moves starts again, so it first waits as long as it has trained.
        """
        in_turn = [it.turn for it in self.seats if it.turn]
        held = {False: 0, True: 0}
        for entry in {*in_turn, *(it for it in self.entries.values() if it.seat)}:
            if not entry.work.cost.light:
                held[self._is_large(entry)] += entry.work.cost.memory

        def can_go(entry: Entry) -> bool:
            if entry.seat is not None:
                return entry.seat is seat or entry.seat.overrun(now) > entry.seconds
            # Large work has a share of its own, so that it never keeps small work out.
            large, cost = self._is_large(entry), entry.work.cost
            share = self.memory * (0.75 if large else 0.25)
            return cost.light or not held[large] or held[large] + cost.memory <= share

        return [it for it in self.entries.values() if it not in in_turn and can_go(it)]

    def _is_large(self, entry: Entry) -> bool:
        return entry.work.cost.memory > self.memory / 32

    def _suits(self, seat: Seat, entry: Entry, now: float) -> bool:
        if entry.seat is seat:
            return True
        if seat.express:
            if not entry.work.cost.light or entry.work.single_turn:
                return entry.work.cost.light
            return seat.has_torch and all(it.overrun(now) or not it.ready for it in self._general())
        if seat.extra and not entry.work.watched:  # more workers than cores speed no sweep up
            working = (it.turn for it in self.seats if it.turn)
            return not any(set(it.owners) & set(entry.owners) for it in working)
        return not (self._may_grow() and self._guarded(seat, entry))

    def _guarded(self, seat: Seat, newcomer: Entry) -> bool:
        """Whether the worker holds a long run of somebody else's, which a kill would cost."""
        return not newcomer.work.cost.light and any(
            it.seconds > _PRECIOUS_SECONDS and it.owners != newcomer.owners
            for it in self.held_by(seat)
        )
