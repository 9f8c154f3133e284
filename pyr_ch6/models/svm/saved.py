"""What a loaded svm must satisfy before its arrays reach a kernel."""

from typing import TYPE_CHECKING

from pyr_ch6.models.svm.checks import MOST_CLASSES
from pyr_ch6.runtime.checks import require, require_positions, require_shape

if TYPE_CHECKING:
    from pyr_ch6.models.svm.model import SvmModel


def check_saved(model: "SvmModel") -> None:
    machines, n_columns = model.machines, len(model.blueprint.columns)
    require_shape(model.x, (model.origin.n_rows, n_columns), "the svm's rows")
    require_shape(model.y, (len(model.x),), "the svm's response")
    for scaling, size in ((model.x_scale, n_columns), (model.y_scale, 1)):
        for part in scaling:
            require_shape(part, (size,), "the svm's scaling")
    require_shape(machines.labels, (None,), "the svm's classes")
    require_shape(machines.index, (None,), "the svm's index")
    k, has_classes = len(machines.labels), model.type in ("C-classification", "nu-classification")
    require(n_columns and (2 <= k <= MOST_CLASSES if has_classes else k == 0), "the svm's classes")
    require_positions(machines.labels, len(model.levels), "the svm's classes")
    require(model.tot_n_sv, "the svm's index")
    require_positions(machines.index, len(model.x), "the svm's index")
    require_shape(machines.counts, (max(k, 1),), "the svm's counts")
    require_positions(machines.counts, model.tot_n_sv + 1, "the svm's counts")
    require(machines.counts.sum() == model.tot_n_sv, "the svm's counts")
    require_shape(machines.coefs, (model.tot_n_sv, max(k - 1, 1)), "the svm's coefs")
    require_shape(machines.rho, (max(k * (k - 1) // 2, 1),), "the svm's rho")
    if has_classes:
        require_positions(model.y, len(model.levels), "the svm's response")
    if model.sigmoids is not None:
        require(has_classes, "the svm's probabilities")
        require_shape(model.sigmoids, (2, len(machines.rho)), "the svm's probabilities")
    if model.cross_scores is not None:
        require_shape(model.cross_scores.per_fold, (model.spec.cross,), "the svm's cross-validation")
