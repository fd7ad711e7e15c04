"""Times one suggestion of each peer, at 50 Sobol observations of Hartmann 6, on one thread.

Prints a line `name,milliseconds` for each: the median CPU time of fitting and choosing a point.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable

import optuna
import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition import AcquisitionFunction, LogExpectedImprovement
from botorch.acquisition.joint_entropy_search import qJointEntropySearch
from botorch.acquisition.utils import get_optimal_samples
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.test_functions import Hartmann
from gpytorch.mlls import ExactMarginalLogLikelihood
from torch import Tensor

DIMS, OBSERVATIONS = 6, 50
CUBE = torch.tensor([[0.0] * DIMS, [1.0] * DIMS], dtype=torch.double)

Suggest = Callable[[], object]


def optuna_gp(x: Tensor, y: Tensor, seed: int) -> Suggest:
    space = {f"x{i}": optuna.distributions.FloatDistribution(0, 1) for i in range(DIMS)}
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.GPSampler(seed=seed))
    for point, value in zip(x.tolist(), y.tolist(), strict=True):
        params = dict(zip(space, point, strict=True))
        study.add_trial(optuna.create_trial(params=params, distributions=space, value=value))
    return lambda: study.ask(space)


def fitted(x: Tensor, y: Tensor) -> SingleTaskGP:
    model = SingleTaskGP(x, y[:, None])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def maximise(acquisition: AcquisitionFunction) -> object:
    return optimize_acqf(acquisition, CUBE, q=1, num_restarts=10, raw_samples=256)


def botorch_logei(x: Tensor, y: Tensor, seed: int) -> Suggest:
    torch.manual_seed(seed)
    return lambda: maximise(LogExpectedImprovement(fitted(x, y), y.max()))


def botorch_jes(x: Tensor, y: Tensor, seed: int) -> Suggest:
    def suggest() -> object:
        model = fitted(x, y)
        places, values = get_optimal_samples(model, CUBE, num_optima=32)
        return maximise(qJointEntropySearch(model, places, values, estimation_type="LB"))

    torch.manual_seed(seed)
    return suggest


# Each peer and how many data sets it is timed on.
PEERS = {
    "optuna_gp": (optuna_gp, 9),
    "botorch_logei": (botorch_logei, 9),
    "botorch_jes": (botorch_jes, 3),
}


def milliseconds(peer: Callable[[Tensor, Tensor, int], Suggest], seed: int) -> float:
    sobol = torch.quasirandom.SobolEngine(DIMS, scramble=True, seed=seed)
    x = sobol.draw(OBSERVATIONS, dtype=torch.double)
    suggest = peer(x, Hartmann(DIMS, negate=True)(x), seed)
    start = time.process_time()
    suggest()
    return 1e3 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", help=f"default: {' '.join(PEERS)}")
    names = parser.parse_args().peers or list(PEERS)
    if unknown := set(names) - set(PEERS):
        parser.error(f"no peer is called {min(unknown)}; there are {', '.join(PEERS)}")
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    for name in names:
        peer, repeats = PEERS[name]
        # The first run pays for the libraries' lazy imports, and is not counted.
        times = [milliseconds(peer, seed) for seed in range(repeats + 1)][1:]
        print(f"{name},{statistics.median(times):.1f}", flush=True)


if __name__ == "__main__":
    main()
