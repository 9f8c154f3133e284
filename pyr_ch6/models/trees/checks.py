"""What trees and their ensembles ask of their input."""

from numbers import Integral

from pyr_ch6.core.training import Training
from pyr_ch6.runtime.errors import InputError, SettingError
from pyr_ch6.runtime.memory import require_memory


def require_room_for_votes(data: Training, n_classes: int, bytes_each: float) -> None:
    """A fit keeps the votes by training row and class."""
    what = f"The votes for the {n_classes:,} classes of {data.origin.response_name}"
    require_memory(bytes_each * n_classes * data.origin.n_rows, what, "Is it numbers as text?")


def require_a_predictor(data: Training) -> None:
    if not data.x.columns:
        raise InputError("A tree needs at least one predictor. Name one, or write '.' for all other columns.")


def tree_position(k: int, n_trees: int) -> int:
    if not isinstance(k, Integral) or not 0 <= k < n_trees:
        raise SettingError(f"The trees are numbered from 0 to {n_trees - 1}; got {k!r:.80}.")
    return int(k)
