"""Share jobs that last microseconds among threads that stay inside one kernel.

The leader posts a job of numbered blocks, and every thread claims blocks until none is left. Helpers never wait for
each other, and the leader only for a block that is under way. So it needs no helper, and a busy machine cannot jam it.
"""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.kernel import inner_kernel, intrinsic

Result = TypeVar("Result")

NO_BLOCK, DISMISSED = -1, -2

# Places on the board, a cache line apart. The tickets are one word: the count of blocks, and below it the next one.
_TICKETS, _JOB, _IS_OVER, _FIRST_FLAG = 0, 8, 9, 16
_LOOKS_PER_YIELD = 200_000  # Longer than a block takes.
_CAN_YIELD = os.name == "posix"


def new_board(most_blocks: int) -> Ints:
    return np.zeros(_FIRST_FLAG + most_blocks, dtype=np.int64)


def with_helpers(work: Callable[[bool], Result], board: Ints, n_helpers: int) -> Result:
    """Return ``work(True)``, the leader's, while other threads are in ``work(False)``."""
    helpers = []
    try:
        for _ in range(n_helpers if _CAN_YIELD else 0):
            helper = threading.Thread(target=work, args=(False,))
            helper.start()
            helpers.append(helper)
        return work(True)
    finally:
        board[_IS_OVER] = True
        for helper in helpers:
            helper.join()


@inner_kernel
def post(board: Ints, job: int, n_blocks: int) -> None:
    """No block of the last job may be under way."""
    board[_JOB] = job
    for block in range(n_blocks):
        board[_FIRST_FLAG + block] = 0
    _swap(board, _TICKETS, n_blocks << 32)


@inner_kernel
def withdraw(board: Ints) -> int:
    """Let nobody claim more of this job. Return how many of its blocks were claimed."""
    tickets = _swap(board, _TICKETS, 0)
    return int(min(tickets >> 32, tickets & 0xFFFFFFFF))


@inner_kernel
def claim(board: Ints, awaited: int) -> tuple[int, int]:
    """Return a job and a block of it to do; or ``DISMISSED`` for both, once the ``awaited`` block is done.

    A helper awaits ``NO_BLOCK``, and is dismissed when the leader has ended.
    """
    n_looks = 0
    while not _read(board, _IS_OVER if awaited == NO_BLOCK else _FIRST_FLAG + awaited):
        tickets = _read(board, _TICKETS)
        if tickets & 0xFFFFFFFF < tickets >> 32:
            tickets = _add(board, _TICKETS, 1)
            if tickets & 0xFFFFFFFF < tickets >> 32:
                return board[_JOB], tickets & 0xFFFFFFFF
        n_looks += 1
        if n_looks % _LOOKS_PER_YIELD == 0:
            _yield_core()
    return DISMISSED, DISMISSED


@inner_kernel
def hand_in(board: Ints, block: int) -> None:
    _swap(board, _FIRST_FLAG + block, 1)


def _word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


def _atomic(operation: str) -> Any:
    def change(typing_context: Any, board: Any, place: Any, value: Any) -> Any:
        from numba.types import int64

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.atomic_rmw(operation, _word(context, builder, signature, args), args[2], "acq_rel")

        return int64(board, int64, int64), generate

    return intrinsic(change)


# Each returns the word as it was.
_add, _swap = _atomic("add"), _atomic("xchg")


@intrinsic
def _read(typing_context: Any, board: Any, place: Any) -> Any:
    from numba.types import int64

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_word(context, builder, signature, args), "acquire", 8)

    return int64(board, int64), generate


@intrinsic
def _yield_core(typing_context: Any) -> Any:
    from llvmlite import ir
    from numba.core.cgutils import get_or_insert_function, int32_t
    from numba.types import none

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if _CAN_YIELD:
            builder.call(get_or_insert_function(builder.module, ir.FunctionType(int32_t, []), "sched_yield"), [])
        return context.get_dummy_value()

    return none(), generate
