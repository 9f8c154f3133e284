"""A network that was adapted to a target domain."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from pyr_ch6.algorithms.deep import require_torch
from pyr_ch6.algorithms.deep.records import Domain
from pyr_ch6.core.model import PredictionTypes
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.tables import as_table
from pyr_ch6.models.deep.model import NetworkModel
from pyr_ch6.models.deep.plots import plot_domains
from pyr_ch6.models.deep.scaling import Scaling
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.checks import require
from pyr_ch6.runtime.errors import InputError, SettingError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_POINTS = 1000


class TargetSummary(NamedTuple):
    """All that a model keeps of its target. ``blueprint`` is set if that has other columns than the source."""

    n_rows: int
    n_labelled: int
    n_omitted: int
    scaling: Scaling
    blueprint: Blueprint | None


@dataclass(frozen=True, eq=False, repr=False)
class AdaptedModel(NetworkModel):
    """A classifier for the target domain. Without new data it predicts the source's rows.

    Parameters
    ----------
    target
        None if it was trained on the source alone.
    domain
        Whose rows new data is taken to be. That matters to adda, and if the domains have different columns.
    encoder
        The user's own, for its architecture. It is code, so a file does not hold it.
    """

    target: TargetSummary | None
    domain: Domain
    encoder: Any = field(default=None, metadata={"saved": False})

    @property
    def supervision(self) -> str:
        """What the target's labels made of the fit."""
        if self.target is None:
            return "source only"
        n_rows, n_labelled = self.target[:2]
        return "unsupervised" if not n_labelled else "supervised" if n_labelled == n_rows else "semi-supervised"

    def with_encoder(self, encoder: Any) -> Self:
        """After ``load``: give back a module of the class that was fitted. The model's weights replace its own."""
        if self.trained.layout.n_own_features is None:
            raise SettingError("This model was not fitted with an encoder of your own, so it needs none.")
        require_torch(self.spec.name)
        from pyr_ch6.algorithms.deep.networks import own_copy

        model = replace(self, encoder=own_copy(encoder))
        model.predictor  # noqa: B018 (it checks that the weights fit)
        return model

    def plot_domains(self, source: Any, target: Any, before: "AdaptedModel | None" = None) -> "Figure":
        """Draw both domains before and after adaptation, on their first two principal components.

        Parameters
        ----------
        source, target
            Their rows, which the model does not keep. Up to 1,000 of each are drawn.
        before
            A fit with adapt=False, whose features to show on the left. By default that shows the predictors.
        """
        if before is not None and not isinstance(before, AdaptedModel):
            raise SettingError(f"before must be a model fitted with adapt=False; got {type(before).__name__}.")
        panels = {}
        if before is not None:
            panels["Before: features from the source alone"] = before._points(source, target, as_features=True)
        elif self._target_blueprint is None:
            panels["Before: the predictors"] = self._points(source, target, as_features=False)
        panels[f"After: the features of {self.spec.name}"] = self._points(source, target, as_features=True)
        return plot_domains(panels)

    def _points(self, source: Any, target: Any, as_features: bool) -> list[Floats]:
        points = []
        for model, data in ((replace(self, domain="source"), source), (replace(self, domain="target"), target)):
            x = model.blueprint.encode(model.blueprint.read(data))
            rows = x.values.by_rows()
            complete = np.flatnonzero(np.isfinite(rows).all(axis=1))
            if not len(complete):
                raise InputError(f"The {model.domain} has no complete row to draw.")
            domain, scaling = model._way_for(x)
            rows = scaling.apply(rows[complete[:: -(-len(complete) // _MOST_POINTS)]])
            points.append(self.predictor.run(rows, domain, "features") if as_features else rows)
        return points

    @property
    def _target_blueprint(self) -> Blueprint | None:
        return None if self.target is None else self.target.blueprint

    @property
    def blueprint(self) -> Blueprint:
        return (self.domain == "target" and self._target_blueprint) or super().blueprint

    @property
    def prediction_types(self) -> PredictionTypes:
        return super().prediction_types._replace(options=("domain",))

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        domain = options.pop("domain", None)
        if domain not in (None, "source", "target"):
            raise SettingError(f"domain must be 'source' or 'target'; got {domain!r:.80}.")
        if domain is None and new is not None and self._target_blueprint is not None:
            table = as_table(new)
            if not self._target_blueprint.can_read(table) and self.origin.blueprint.can_read(table):
                domain = "source"
        model = self if domain in (None, self.domain) else replace(self, domain=domain)
        return NetworkModel.predict_as_r(model, new, type, rng, **options)

    def _own_encoder(self) -> Any:
        if self.encoder is None and self.trained.layout.n_own_features is not None:
            raise InputError(
                "This model has an encoder of your own. Its file holds the weights but not the code, so give it a "
                "module of that class first: pr.load(path).with_encoder(MyEncoder())."
            )
        return self.encoder

    def _way_for(self, x: Design) -> tuple[Domain, Scaling]:
        # A model that wraps this one encodes rows as the source's.
        if self.target is None or self.domain == "source" or x.columns != self.blueprint.columns:
            return "source", self.scaling
        return "target", self.target.scaling

    def validate(self) -> None:
        super().validate()
        layout, own = self.trained.layout, self._target_blueprint
        require(layout.n_target_columns == (None if own is None else len(own.columns)), "the target's columns")
        require(bool(layout.hidden) != bool(layout.n_own_features), "the network's layout")
        if self.target is not None:
            self.target.scaling.validate(layout.target_shape[0])

    def _heading(self) -> list[str]:
        layout, target = self.trained.layout, self.target
        shape = " x ".join(map(str, layout.shape))
        lines = [
            f"{self.spec.title} ({self.supervision})",
            f"Source: {self.origin.n_rows:,} "
            + (f"images of {shape}" if layout.filters else f"rows of {shape} inputs"),
        ]
        if target is not None:
            own = f" of {layout.n_target_columns} other inputs" * (target.blueprint is not None)
            omitted = f"; {target.n_omitted:,} more left out for missing values" * (target.n_omitted > 0)
            lines.append(f"Target: {target.n_rows:,} rows{own}, {target.n_labelled:,} labelled{omitted}")
        return lines

    def _glance(self) -> Mapping[str, Any]:
        n_rows, n_labelled = (0, 0) if self.target is None else self.target[:2]
        return {"supervision": self.supervision, "n_target": n_rows, "n_labelled": n_labelled, **super()._glance()}
