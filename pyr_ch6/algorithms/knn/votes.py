"""Who votes and who wins. The rules and their draws are those of class::knn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.nearest.found import Found, Goal, Queries
from pyr_ch6.nearest.searcher import Searcher
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.twister import State, next_uniform
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel

R_TOLERANCE = 1e-4  # Of a squared distance.
OTHER_TOLERANCE = 1e-10  # For the distances that R lacks, only rounding is forgiven.
LONGEST_R_LIST = 1000  # R gives up before its list is this long.


class Rules(NamedTuple):
    """``as_r`` makes a near tie's vote depend on the order of the rows, as it does in R."""

    k: int
    least_votes: int
    use_all: bool
    fallback: bool
    as_r: bool
    tolerance: float


class Verdicts(NamedTuple):
    """For each query: the winning class or -1, its share of the votes as R gives it, and perhaps every class's."""

    winners: Codes
    shares: Floats
    all_shares: Floats


class _Voters(NamedTuple):
    """Room for one query's list, and for its count of each class."""

    rows: Ints
    keys: Floats
    votes: Ints


def classify(
    searcher: Searcher,
    queries: Queries,
    classes: Codes,
    n_classes: int,
    ballots: Sequence[tuple[Rules, Floats | None, RRandom]],
    with_all_shares: bool = False,
) -> list[Verdicts]:
    """Hold several ballots on one search. Each has its rules, its stream, and for mutual voting each row's reach."""
    n_queries, all_rules = len(queries.values), [rules for rules, _, _ in ballots]
    results = [
        Verdicts(np.empty(n_queries, np.int32), np.empty(n_queries), np.empty((n_queries, n_classes * with_all_shares)))
        for _ in ballots
    ]

    def vote(block: slice, found: Found) -> None:
        room = int((found.ends - found.starts).max()) + LONGEST_R_LIST + 1
        voters = _Voters(np.empty(room, np.int64), np.empty(room), np.empty(n_classes, np.int64))
        for (rules, reach, rng), result in zip(ballots, results, strict=True):
            ranked = np.arange(0) if rules.use_all else _ranked(found)
            verdicts = Verdicts(result.winners[block], result.shares[block], result.all_shares[block])
            reach = np.empty(0) if reach is None else reach
            with rng.state() as state:
                _vote(rules, found, ranked, classes, reach, voters, state, verdicts)

    def needs_order(found: Found) -> Bools:
        needed = np.zeros(len(found.best_keys), np.bool_)
        for rules in all_rules:
            _mark_near_ties(rules, found, needed)
        return needed

    first = all_rules[0]
    goal = Goal(max(rules.k for rules in all_rules), 1.001 * first.tolerance, needs_order if first.as_r else None)
    searcher.search(queries, goal, vote)
    return results


def _ranked(found: Found) -> Ints:
    (owners, places), ranked = found.pairs(), np.empty(len(found.rows), np.int64)
    ranked[places] = places[np.lexsort((found.rows[places], found.keys[places], owners))]
    return ranked


@kernel
def _mark_near_ties(rules: Rules, found: Found, needed: Bools) -> None:
    """Mark the queries for which ``_vote`` may replay R's scan."""
    for query in range(len(needed)):
        kth, n_near, has_near_tie = found.best_keys[query, rules.k - 1], 0, False
        for pair in range(found.starts[query], found.ends[query]):
            is_near = found.keys[pair] <= kth * (1 + rules.tolerance)
            n_near, has_near_tie = n_near + is_near, has_near_tie | (is_near & (found.keys[pair] > kth))
        needed[query] |= has_near_tie and n_near >= 2 * rules.k


@inner_kernel
def _list_as_r(rules: Rules, found: Found, start: int, end: int, limit: float, voters: _Voters) -> int:
    """Replay R's scan, and return how many of its list are within the limit, or 0 if R would give up.

    The list drops its last member at each entry, unless that ties with the k-th, as its placeholders do.
    """
    keys, rows, length = voters.keys, voters.rows, rules.k
    for place in range(length):
        keys[place] = np.inf
    for pair in range(start, end):
        key = found.keys[pair]
        if key <= keys[rules.k - 1] * (1 + rules.tolerance):
            place = length
            while place and keys[place - 1] > key:
                keys[place], rows[place] = keys[place - 1], rows[place - 1]
                place -= 1
            keys[place], rows[place] = key, found.rows[pair]
            length += keys[length] == keys[rules.k - 1]
            if length >= LONGEST_R_LIST:
                return 0
    while keys[length - 1] > limit:
        length -= 1
    return length


@inner_kernel
def _fill_seats(rules: Rules, kth: float, n_candidates: int, voters: _Voters, state: State) -> None:
    """Leave k voters at the head of a sorted list of candidates."""
    n_certain = 0
    while voters.keys[n_certain] < kth * (1 - rules.tolerance if kth > 0 else 1 + rules.tolerance):
        n_certain += 1
    n_seats = rules.k - n_certain
    for place in range(rules.k, n_candidates if n_seats > 1 else 0):
        if (place - n_certain + 1) * next_uniform(state) < n_seats:
            # R counts the certain voters twice here, so some draws name no seat.
            seat = n_certain + int(next_uniform(state) * n_seats)
            if seat < n_seats:
                voters.rows[n_certain + seat] = voters.rows[place]


@inner_kernel
def _declare(rules: Rules, votes: Ints, n_voters: int, state: State, verdicts: Verdicts, query: int) -> None:
    most = rules.least_votes - 1 + max(n_voters - rules.k, 0) if rules.least_votes else 0
    winner, n_tied = -1, 1
    for level in range(votes.size if n_voters else 0):
        if votes[level] > most:
            winner, most, n_tied = level, votes[level], 1
        elif votes[level] == most and most >= rules.least_votes:
            n_tied += 1
            if n_tied * next_uniform(state) < 1:
                winner = level
    verdicts.winners[query], verdicts.shares[query] = winner, most / n_voters if n_voters else np.nan
    for level in range(verdicts.all_shares.shape[1]):
        verdicts.all_shares[query, level] = votes[level] / n_voters


@kernel
def _vote(
    rules: Rules,
    found: Found,
    ranked: Ints,
    classes: Codes,
    reach: Floats,
    voters: _Voters,
    state: State,
    verdicts: Verdicts,
) -> None:
    """``ranked`` is empty, or lists each query's pairs from the nearest on."""
    for query in range(len(found.starts)):
        start, end, kth = found.starts[query], found.ends[query], found.best_keys[query, rules.k - 1]
        limit = kth * (1 + rules.tolerance if kth > 0 else 1 - rules.tolerance)
        n_voters, has_near_tie = 0, False
        for replayed in range(2):
            n_voters = 0
            for place in range(start, end):
                pair = ranked[place] if ranked.size else place
                if found.keys[pair] <= limit:
                    voters.rows[n_voters], voters.keys[n_voters] = found.rows[pair], found.keys[pair]
                    n_voters += 1
                    has_near_tie |= found.keys[pair] > kth
            # R's list always has room for 2k - 1.
            if replayed or not (rules.as_r and has_near_tie and 2 * rules.k <= min(n_voters, LONGEST_R_LIST)):
                break
            n_voters = _list_as_r(rules, found, start, end, limit, voters)
            if n_voters:
                break
        n_mutual = 0
        for place in range(n_voters if reach.size else 0):
            its_reach = reach[voters.rows[place]]
            if voters.keys[place] <= its_reach + rules.tolerance * abs(its_reach):
                voters.rows[n_mutual], voters.keys[n_mutual] = voters.rows[place], voters.keys[place]
                n_mutual += 1
        if reach.size and (n_mutual or not rules.fallback):
            n_voters = n_mutual
        if not rules.use_all and n_voters > rules.k:
            _fill_seats(rules, kth, n_voters, voters, state)
            n_voters = rules.k
        for level in range(voters.votes.size):
            voters.votes[level] = 0
        for place in range(n_voters):
            voters.votes[classes[voters.rows[place]]] += 1
        _declare(rules, voters.votes, n_voters, state, verdicts, query)
