"""How a run's steps are dealt out. None of it depends on the threads or workers that do them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .forgetting import Forgetting
from .tables import Transitions

LEAST_BATCHES = 64  # their spread gives the standard errors, to within about 9%
_MOST_COUNTS = 2**24
_WARM_UP_SHARE = 8  # lone walkers count at least this many times their warm-up, if they can
_BLIND_WARM_UP = 2048  # the least, where the chain's memory is not known

# A crowd's batches follow one another in time, so it takes more of them to tell as much.
_CROWD_BATCHES = 128
_MOST_CROWD = 2**30
# Costs, in steps of a walker in a dense crowd. They are fixed, not read off the machine, so that a
# seed gives the same walk everywhere.
_FORK_COST = 120
_NEAR_STEP_COST, _FAR_STEP_COST = 20, 60  # of a lone walker, whose table may outgrow the cache
_NEAR_TRANSITIONS = 2**16
_FOR_MORE_CROWDS = 1.125  # what one thread may lose, so that more threads have work


def random_stream(seed: tuple[int, int], purpose: int) -> np.random.Generator:
    """`seed` is the user's seed and the number of one of its independent walks."""
    return np.random.default_rng(np.random.SeedSequence(seed[0], spawn_key=(seed[1], purpose)))


def _batch_count(least: int, teams: int, steps: int) -> int:
    """Long runs get more batches, so that a large cluster has work for every core."""
    batches = least
    while steps > batches * 2**31 and batches < 1024 and batches * teams < _MOST_COUNTS:
        batches *= 2
    return batches


def _dealt(totals: np.ndarray | int, hands: int) -> np.ndarray:
    """Each total in `hands` nearly equal parts, along a new first axis."""
    each, odd = np.divmod(totals, hands)
    return each + np.less.outer(np.arange(hands), odd)


@dataclass(frozen=True, eq=False)
class Leg:
    """A bounded piece of every batch's walk: the steps for each batch and group."""

    warm_up: np.ndarray  # taken first, and not counted
    counted: np.ndarray
    keys: np.ndarray  # for each batch, the keys of the two parts' random streams


@dataclass(frozen=True, eq=False)
class LonePlan:
    """Independent batches, each with `width` walkers of its own in every group of teams."""

    groups: np.ndarray
    steps: np.ndarray  # [batch, group]
    width: int
    warm_up: np.ndarray  # for each group, the steps that each walker takes to forget its start
    most_correlation = 0.0

    @classmethod
    def of(cls, groups: np.ndarray, steps: int, forgetting: Forgetting, widest: int) -> "LonePlan":
        """Exactly `steps` steps: even over batches, and by size over groups."""
        sizes = np.bincount(groups)
        batches = _batch_count(LEAST_BATCHES, len(groups), steps)
        spare = steps - batches * len(sizes)
        edges = [spare * reached // len(groups) for reached in sizes.cumsum().tolist()]
        dealt = 1 + _dealt(np.diff([0, *edges]), batches)
        if forgetting.relaxation is None:
            least = np.minimum(8.0 * sizes**3, _BLIND_WARM_UP).astype(np.int64)
        else:
            need = forgetting.warm_up(batches * widest / sizes.min(), steps / len(groups))
            least = np.full(len(sizes), need)
        # Fewer than four would leave the processor idle, so they may warm up for half their steps.
        warm_ups = int(dealt[0].sum() // least.sum())
        affordable = max(warm_ups // _WARM_UP_SHARE, min(warm_ups, 4), 1)
        width = 2 ** (min(affordable, widest, max(_MOST_COUNTS // dealt.size, 1)).bit_length() - 1)
        if forgetting.relaxation is None:
            least = np.maximum(least, dealt[0] // (width * _WARM_UP_SHARE))
        return cls(groups, dealt, width, least)

    @property
    def batches(self) -> int:
        return len(self.steps)

    def starts(self, seed: tuple[int, int]) -> np.ndarray:
        """[batch, group, walker]: any team of the group, with equal chance."""
        sizes = np.bincount(self.groups)[:, None]
        place = random_stream(seed, 0).integers(sizes, size=(*self.steps.shape, self.width))
        by_group = np.argsort(self.groups, kind="stable").astype(np.uint32)
        return by_group[place + sizes.cumsum(axis=0) - sizes]

    def legs(self, seed: tuple[int, int], most: int) -> Iterator[Leg]:
        """Legs in which a batch takes about `most` steps at most."""
        warm_up = np.broadcast_to(self.warm_up * self.width, self.steps.shape)
        whole = warm_up + self.steps
        count = -(-int(whole[0].sum()) // most)
        stride = -(-whole // count)
        random = random_stream(seed, 1)
        for number in range(count):
            start, stop = stride * number, np.minimum(stride * (number + 1), whole)
            yield Leg(
                np.maximum(np.minimum(stop, warm_up) - start, 0),
                np.maximum(stop - np.maximum(start, warm_up), 0),
                random.integers(2**64, size=(len(whole), 2), dtype=np.uint64),
            )


@dataclass(frozen=True, eq=False)
class CrowdPlan:
    """Independent crowds, each of which warms up and then walks several batches in turn."""

    start: np.ndarray  # a crowd's walkers on each team
    steps: np.ndarray  # [crowd, batch]
    warm_up: int  # in rounds: a round is a step for every walker
    rounds: int  # in a batch
    round_cost: int
    most_correlation: float  # between one batch and the next

    @classmethod
    def of(cls, rows: Transitions, steps: int, forgetting: Forgetting) -> "CrowdPlan | None":
        """None if lone walkers would be quicker, or the chain's memory is not known.

        Large crowds walk fastest, but take more of the steps to warm up, and leave fewer rounds to
        judge their errors by: a batch lasts at least half the chain's relaxation time. Each number
        of crowds is tried at the size that best weighs the warm-up against the forks' overhead.
        """
        if forgetting.relaxation is None:
            return None
        teams, relaxation = len(rows.first) - 1, forgetting.relaxation
        batches = _batch_count(_CROWD_BATCHES, teams, steps)
        each, overhead = -(-steps // batches), _FORK_COST * rows.fork_count
        alone = _NEAR_STEP_COST if len(rows.target) <= _NEAR_TRANSITIONS else _FAR_STEP_COST
        # From here on, a crowd's size is its walkers for each team.
        largest = min(each // math.ceil(relaxation / 2), 64 * overhead, _MOST_CROWD) // teams
        if largest * teams * alone < overhead:
            return None
        options = []
        for count in (2**power for power in range(1, batches.bit_length())):
            warm_up = forgetting.warm_up(count * largest, steps / teams)
            quickest = math.sqrt(overhead * steps / (count * warm_up)) / teams
            rounds = math.ceil(each / teams / min(quickest, largest))
            size = -(-each // (rounds * teams))
            cost = (count * warm_up + batches * rounds) * (size * teams + overhead)
            options.append((cost, count, warm_up, rounds, size))
        affordable = [option for option in options if option[0] <= _FOR_MORE_CROWDS * options[0][0]]
        cost, count, warm_up, rounds, size = affordable[-1]
        if cost > alone * steps:
            return None
        return cls(
            start=np.full(teams, size, np.uint32),
            steps=_dealt(steps, batches).reshape(count, -1),
            warm_up=warm_up,
            rounds=rounds,
            round_cost=size * teams + overhead,
            most_correlation=min(relaxation / rounds, 0.8),
        )

    @property
    def batches(self) -> int:
        return self.steps.size

    def legs(self, most: int) -> Iterator[tuple[int, np.ndarray]]:
        """Legs that cost a crowd about `most` at most: the first span, and `[crowd, span]` steps.

        Span -1 is the warm-up, and the others are the crowd's batches.
        """
        size, batches = int(self.start.sum()), self.steps.shape[1]
        whole = np.insert(self.steps, 0, self.warm_up * size, axis=1)
        begins = np.append(-self.warm_up, self.rounds * np.arange(batches))
        end, stride = self.rounds * batches, max(most // self.round_cost, 1)
        for start in range(-self.warm_up, end, stride):
            before, after = (
                np.clip((at - begins) * size, 0, whole) for at in (start, start + stride)
            )
            spans = np.flatnonzero((after > before).any(axis=0))
            if len(spans):
                yield int(spans[0]) - 1, (after - before)[:, spans[0] : spans[-1] + 1]
