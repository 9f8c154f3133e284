"""Run a trained network."""

import math
from typing import Any

import numpy as np
import torch

from pyr_ch6.algorithms.deep.isolation import isolated
from pyr_ch6.algorithms.deep.networks import Network, own_copy
from pyr_ch6.algorithms.deep.records import Domain, Trained
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, ModelFileError
from pyr_ch6.runtime.threads import Progress, row_blocks

_CELLS_PER_BLOCK, _MOST_ROWS_PER_BLOCK = 32_768, 1024


class Predictor:
    """Our networks run in double precision, so that a row's result depends on neither its batch nor the machine."""

    def __init__(self, trained: Trained, own_encoder: Any, n_threads: int) -> None:
        self._dtype, self._n_threads = torch.float64 if own_encoder is None else torch.float32, n_threads
        if own_encoder is None:
            with torch.device("meta"):  # It takes no memory, whatever a damaged layout asks for.
                self._network = Network(trained.layout).float()
            if misfit := self._network.misfit(trained.weights):
                raise ModelFileError(f"The model's file is damaged: {misfit}. Use another copy, or fit it again.")
        else:
            self._network = Network(trained.layout, own_copy(own_encoder)).float()
            if misfit := self._network.misfit(trained.weights):
                raise InputError(f"The model's weights do not fit this encoder: {misfit}.")
        self._network.load_weights(trained.weights)
        self._network.to("cpu", self._dtype).eval()

    def run(self, rows: Floats, domain: Domain, output: str) -> Floats:
        """For standardised rows: the "features", the "prob" of each class, or one column of the likeliest "class"."""
        network, layout = self._network, self._network.layout
        shape, n_rows = layout.shape_in(domain), len(rows)
        result = np.empty((n_rows, {"features": network.n_features, "prob": layout.n_classes, "class": 1}[output]))
        size = min(max(_CELLS_PER_BLOCK // math.prod(shape), 1), _MOST_ROWS_PER_BLOCK)
        with isolated(self._n_threads), torch.no_grad(), Progress("predict", n_rows) as bar:
            for start, end in row_blocks(n_rows, size):
                values = network.features(torch.from_numpy(rows[start:end]).to(self._dtype).view(-1, *shape), domain)
                if output != "features":
                    values = torch.stack([head(values).double().softmax(1) for head in network.heads]).mean(0)
                if output == "class":
                    values = torch.where(values[:, :1].isnan(), math.nan, values.argmax(1, keepdim=True))
                result[start:end] = values.numpy()
                bar.show(end)
        return result
