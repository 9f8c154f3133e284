"""The declaration of a Bayesian network classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from pyr_ch6.algorithms.bayes import inference
from pyr_ch6.algorithms.bayes.discrete import MOST_CELLS, Discrete
from pyr_ch6.algorithms.bayes.network import Network, estimate
from pyr_ch6.algorithms.bayes.structure import Graph, hill_climb, tree_augmented
from pyr_ch6.core.settings import Above, AtLeast, Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RTwin
from pyr_ch6.models.bayes_net.graphs import LEARNT, read_graph
from pyr_ch6.models.bayes_net.model import BayesNetModel
from pyr_ch6.models.bayes_net.nodes import Nodes, learn_nodes
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.nodes import names_in
from pyr_ch6.runtime.errors import FormulaError, InputError, SettingError, listing, suggestion
from pyr_ch6.runtime.memory import require_memory

MOST_NODES = {"tan": 5000, "hc": 2000}
_LARGEST_FAMILY = 24


@dataclass(frozen=True, kw_only=True)
class BayesNet(Spec[BayesNetModel]):
    """A discrete Bayesian network with R's bnlearn's graphs and tables, and exact posteriors whatever is missing.

    Parameters
    ----------
    graph
        "tan" is naive Bayes plus a tree among the predictors, "naive" is without it, and "hc" climbs to the best BIC.
        Or give the graph: a model string such as "[y][a|y][b|y:a]", or (parent, child) pairs.
    method
        "mle" takes the tables' relative frequencies. "bayes" smooths them, which is better on small data.
    iss
        For "bayes": the number of imaginary rows that are spread evenly over each table.
    breaks
        Each numeric predictor is cut at the training rows' quantiles into this many intervals.
    root
        For "tan": the predictor at the root of the tree. By default the first.
    maxp
        For "hc": the most parents that a node may have.
    """

    graph: str | Sequence[Sequence[str]] = "tan"
    method: Literal["mle", "bayes"] = "mle"
    iss: Annotated[float, Above(0)] = 1.0
    breaks: Annotated[int, Within(2, 100)] = 3
    root: str | None = None
    maxp: Annotated[int | None, AtLeast(1)] = None

    name = "bayes_net"
    inputs = Inputs(factors="codes", keep_unused_levels=True)
    twin = RTwin(
        "bnlearn::bn.fit",
        wrapper="bayes_net",
        arguments=("subset", "na.action"),
        facts={
            "cuts": Close(rtol=1e-12),
            "graph": EXACT,
            "tables": Close(1e-14),
            "log_likelihood": Close(1e-12, 1e-12),
        },
        predictions=Close(atol=1e-10),
        texts=("print",),
    )

    @property
    def is_classifier(self) -> bool:
        """Whether bnlearn has an exact prediction for such a graph."""
        return self.graph in ("tan", "naive")

    def check(self, data: Training) -> None:
        names = data.x.names
        if not names:
            raise FormulaError("bayes_net needs a predictor. Name one on the right of '~'.")
        if len(data.class_response().levels) < 2:
            raise InputError(f"The response {data.origin.response_name} needs two or more classes.")
        n_scores = data.origin.n_rows * len(data.class_response().levels)
        require_memory(8 * n_scores, "A score for every row and class", "Merge classes, or use fewer rows.")
        if empty := [column.name for column in data.x.columns if column.levels == ()]:
            raise InputError(f"The predictor {listing(empty)} is missing in every row. Leave it out.")
        for setting, other, needed in (("root", "graph", "tan"), ("maxp", "graph", "hc"), ("iss", "method", "bayes")):
            if setting in self.changed_settings() and getattr(self, other) != needed:
                raise SettingError(f"{setting} has an effect only with {other}={needed!r}. Add that, or leave it out.")
        if self.root is not None and self.root not in names:
            raise SettingError(f"root is {self.root!r}, not a predictor. {suggestion(self.root, names, 'predictors')}")
        if self.graph not in LEARNT:
            self._given_graph(data.origin)
        elif len(names) > (most := MOST_NODES.get(str(self.graph), len(names))):
            raise InputError(
                f"graph={self.graph!r} takes {most:,} predictors, not {len(names):,}. Choose some by mrmr."
            )

    def train(self, data: Training, rng: RRandom) -> BayesNetModel:
        nodes, rows = learn_nodes(data, self._class_position(data.origin), self.breaks)
        names, is_complete = nodes.names(data.origin), rows.complete_rows()
        graph = self._graph_for(data.origin, rows if is_complete.all() else rows.take(np.flatnonzero(is_complete)))
        for node, parents in enumerate(graph):
            _require_room(rows, (node, *parents), names)
        _require_memory_for(sum(rows.cells((node, *parents)) for node, parents in enumerate(graph)))
        network, log_likelihood = estimate(rows, graph, self.iss if self.method == "bayes" else 0.0)
        scores = inference.log_posteriors(network, inference.log_tables(network), rows, nodes.target)
        return BayesNetModel(self, data.origin, nodes, network, log_likelihood, scores, is_complete)

    def _class_position(self, origin: Origin) -> int:
        """Hill climbing depends on the order of the nodes, so the class keeps its place among the data's columns."""
        if self.is_classifier:
            return 0
        terms, place = origin.blueprint.terms, {name: k for k, name in enumerate(origin.data_columns)}

        def place_of(variable: int) -> int:
            return min(
                (place.get(n.name, len(place)) for n in names_in(terms.variables[variable].expression)), default=0
            )

        return sum(place_of(terms.terms[column.term][0]) < place_of(0) for column in origin.blueprint.columns)

    def _given_graph(self, origin: Origin) -> Graph:
        return read_graph(self.graph, Nodes(self._class_position(origin), ()).names(origin))

    def _graph_for(self, origin: Origin, complete: Discrete) -> Graph:
        if self.graph not in LEARNT:
            return self._given_graph(origin)
        if self.graph == "naive":
            return ((), *[(0,)] * len(origin.blueprint.columns))
        if not complete.codes.size:
            raise InputError(
                "No row is complete, so no graph can be learnt. Drop the emptiest columns, or give a graph."
            )
        if self.graph == "hc":
            return hill_climb(complete, self.maxp)
        names = [origin.response_name, *origin.blueprint.names]
        _require_room(complete, (0, *(1 + np.argsort(complete.sizes[1:])[-2:]).tolist()), names)
        sizes = np.sort(complete.sizes[1:])
        _require_memory_for(int(complete.sizes[0] * sizes[0] * sizes[1:].sum()))  # No tree needs less.
        return tree_augmented(complete, 1 if self.root is None else names.index(self.root))

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments = super().r_arguments(origin)
        if self.graph not in LEARNT:
            names, graph = Nodes(self._class_position(origin), ()).names(origin), self._given_graph(origin)
            arguments["graph"] = [(names[parent], names[k]) for k, own in enumerate(graph) for parent in own]
        return arguments

    def check_for_r(self, data: Training) -> None:
        if len(data.x.columns) > len(data.frame.terms.terms):
            raise InputError("For R each term must be one column, unlike poly(x, 2). Pass the columns separately.")

    def r_defects(self, data: Training) -> list[Defect]:
        has_one_level = (data.origin.blueprint.n_levels == 1).any()
        defects = [Defect("bnlearn refuses a factor with one level.", ("fit",))] if has_one_level else []
        if "nodes" in data.frame.terms.columns:
            steps = ("predict", "random stream after predict")
            defects.append(Defect("bnlearn cannot predict with a variable named nodes.", steps, "STRING_ELT"))
        return defects

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> BayesNetModel:
        names, cuts = list(parts["tables"]), parts["cuts"] or {}
        nodes = Nodes(names.index(origin.response_name), tuple(np.array(cuts[k]) if k in cuts else None for k in names))
        graph, sizes = tuple(tuple(map(int, own)) for own in parts["parents"].values()), nodes.sizes(origin)
        tables = [
            np.array(table.reshape(sizes[[node, *graph[node]]], order="F"), order="C")
            for node, table in enumerate(parts["tables"].values())
        ]
        fitted = np.array(parts["scores"], order="C"), parts["complete"].astype(np.bool_)
        return BayesNetModel(
            self, origin, nodes, Network(graph, tuple(tables)), float(parts["log_likelihood"][0]), *fitted
        )


def _require_memory_for(n_cells: int) -> None:
    require_memory(16 * n_cells, "The tables and their logarithms", "Drop identifiers, or merge levels.")


def _require_room(data: Discrete, family: Sequence[int], names: Sequence[str]) -> None:
    if data.cells(family) > MOST_CELLS or len(family) > _LARGEST_FAMILY:
        raise InputError(
            f"A table of {listing(names[k] for k in family)} would have {data.cells(family):,} cells; the limits are "
            f"{MOST_CELLS:,} cells and {_LARGEST_FAMILY} nodes. Drop identifiers, merge levels, or use fewer parents."
        )
