"""Keep score of what each tree says about the rows that it did not see."""

import numpy as np

from pyr_ch6.algorithms.forest.contest import PADDING, contest
from pyr_ch6.algorithms.forest.problem import Problem
from pyr_ch6.rmath.twister import State, skip_draws
from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.records import Record, onwards, opener
from pyr_ch6.runtime.simd import WIDTH, load, prefetch, store
from pyr_ch6.runtime.simd_order import SCORES_PER_VECTOR, bit_count, bit_length, running_best

NO_CLASS = -1
TIED = -1


class Ballots(Record):
    """Votes by row and class, and their contests."""

    state: State
    n_rows: int
    n_classes: int
    cutoff: Floats
    is_even: bool  # All cutoffs are equal, so the counts can stand for the scores.
    scores: Floats
    votes: Codes
    times: Codes
    predicted: Codes
    n_draws: Codes  # What a row's contest costs, or ``TIED`` if the draws decide it.
    # Out of bag only. By true class: the rows with a vote, and those among them that are wrong.
    y: Codes
    seen: Ints
    wrong: Ints


open_ballots = opener(Ballots)


def new_ballots(votes: Codes, cutoff: Floats) -> Ballots:
    n_rows = len(votes)
    return Ballots(
        n_rows=n_rows,
        n_classes=len(cutoff),
        cutoff=cutoff,
        is_even=(cutoff == cutoff[0]).all(),
        scores=np.zeros(len(cutoff) + PADDING),
        votes=votes,
        times=np.zeros(n_rows, np.int32),
        predicted=np.full(n_rows, NO_CLASS, np.int32),
        n_draws=np.zeros(n_rows, np.int32),
    )


@inner_kernel
def _score_row(b: Ballots, row: int) -> None:
    votes, scores, cutoff, total = onwards(b.votes, row * b.n_classes), b.scores, b.cutoff, float(b.times[row])
    # By whole vectors where those end within the votes: the contest reads them so, and would wait for single numbers.
    n_whole = (b.n_classes + WIDTH - 1) & -WIDTH if row + WIDTH < b.n_rows else 0
    for k in range(0, n_whole, WIDTH):
        store(scores, k, load(votes, k))
    for k in range(n_whole, b.n_classes):
        scores[k] = votes[k]
    for k in range(0 if b.is_even else b.n_classes):
        scores[k] = scores[k] / total / cutoff[k]


@inner_kernel
def foresee_contest(b: Ballots, row: int) -> int:
    """Set the row's ``n_draws``, and return its winner unless that is ``TIED``."""
    _score_row(b, row)
    best, leader, last, n_draws = 0.0, 0, 0, 0
    for start in range(0, b.n_classes, SCORES_PER_VECTOR):
        best, above, equal = running_best(onwards(b.scores, start), b.n_classes - start, best, 0.0)
        n_draws += bit_count(above | equal)
        leader = start + bit_length(above) - 1 if above else leader
        last = start + bit_length(above | equal) - 1 if above | equal else last
    b.n_draws[row] = n_draws if last == leader else TIED
    return leader


@inner_kernel
def break_tie(b: Ballots, row: int, unused_draws: int) -> int:
    """``unused_draws`` are those of the rows since the last tie."""
    skip_draws(b.state, unused_draws)
    _score_row(b, row)
    return contest(b.state, b.scores, b.n_classes, 0.0, 0.0, False)[0]


@inner_kernel
def _declare(b: Ballots, row: int, winner: int) -> None:
    truth, before = b.y[row], b.predicted[row]
    if winner != before:
        b.seen[truth] += before == NO_CLASS
        b.wrong[truth] += int(winner != truth) - int((before != truth) & (before != NO_CLASS))
        b.predicted[row] = winner


@kernel
def _add_votes(address: int, rows: Codes, classes: Codes, errors: Floats) -> None:
    b = open_ballots(address)
    for i in range(rows.size):
        row = rows[i] + 0
        b.votes[row * b.n_classes + classes[i]] += 1
        for k in range(0, min(b.n_classes, 64), 16):
            prefetch(b.votes, row * b.n_classes + k)
        b.times[row] += 1
    for i in range(rows.size):
        row = rows[i] + 0
        # One more vote for a clear leader changes nothing in the contest.
        if not (b.is_even and classes[i] == b.predicted[row] and b.n_draws[row] != TIED):
            _declare(b, row, foresee_contest(b, row))
    # After every tree R holds a contest for every row again.
    n_draws, unused_draws = b.n_draws, 0
    for row in range(b.n_rows):
        if n_draws[row] == TIED:
            _declare(b, row, break_tie(b, row, unused_draws))
            unused_draws = 0
        else:
            unused_draws += n_draws[row]
    skip_draws(b.state, unused_draws)
    seen, wrong = 0, 0
    for k in range(b.n_classes):
        errors[k + 1], seen, wrong = b.wrong[k] / b.seen[k], seen + b.seen[k], wrong + b.wrong[k]
    errors[0] = wrong / seen


@kernel
def _add_numbers(y: Floats, times: Codes, means: Floats, rows: Codes, values: Floats, errors: Floats) -> None:
    for i in range(rows.size):
        row = rows[i]
        times[row] += 1
        means[row] = ((times[row] - 1) * means[row] + values[i]) / times[row]
    squares, seen = 0.0, 0
    for row in range(y.size):
        error = (y[row] - means[row]) * (times[row] > 0)
        squares, seen = squares + error * error, seen + (times[row] > 0)
    errors[0] = squares / seen


class OutOfBag:
    """``errors`` has a row per tree: the error rate, overall and by class; or the mean squared error."""

    def __init__(self, problem: Problem, n_trees: int, state: State) -> None:
        self._y, self._n_added, n_rows = problem.y, 0, len(problem.y)
        self.errors = np.empty((n_trees, 1 + problem.n_classes))
        votes = np.zeros((n_rows, problem.n_classes), np.int32)
        self.ballots = new_ballots(votes, problem.settings.cutoff) if problem.n_classes else None
        if b := self.ballots:
            b.state, b.y = state, problem.y.astype(np.int32, copy=False)
            b.seen, b.wrong = np.zeros((2, problem.n_classes), np.int64)
        self.times = b.times if b else np.zeros(n_rows, np.int32)
        self.predicted: Array = b.predicted if b else np.zeros(n_rows)

    def add(self, rows: Codes, predictions: Array) -> None:
        """Take in one tree's predictions."""
        errors = self.errors[self._n_added]
        self._n_added += 1
        if self.ballots:
            _add_votes(self.ballots.address, rows, predictions, errors)
        else:
            y: Array = self._y
            _add_numbers(y, self.times, self.predicted, rows, predictions, errors)
