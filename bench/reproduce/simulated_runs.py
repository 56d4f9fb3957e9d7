"""NetREX on the paper's simulations."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import itemgetter
from typing import Any

import pandas as pd
import regwire

from bench.reproduce.config import ExperimentScale, ReproductionConfig, Row

Setting = dict[str, Any]

TUNING_SEED = 1000
VARIANTS = ("NetREX", "no prior", "l1")
PARAMETERS = ("change_price", "edge_price", "graph_weight", "activity_ridge", "strength_ridge")
REFERENCE_CELL = (0.2, 0.8)  # Noise and true share.
MOVED_FRACTIONS = (0.4, 0.6, 0.8, 1.0)
MODULE_SET_COUNT = 5
WEAK_PRIOR_CELL = (0.2, 0.3)
# Settings outside the paper's grid, selected on the tuning set of WEAK_PRIOR_CELL.
ALTERNATIVE_SETTINGS: dict[str, Setting] = {
    "budgets with both ridges 5": {
        "keep": [0.6],
        "total": 1,
        "strength_ridge": 5,
        "activity_ridge": 5,
    },
    "PALM with both ridges 1": {
        "solver": "palm",
        "edge_price": 10.5,
        "change_price": 9.5,
        "graph_weight": 0.1,
        "strength_ridge": 1,
        "activity_ridge": 1,
    },
}


def make_grid(scale: ExperimentScale, variant: str) -> list[Setting]:
    prices = [(add, add) for add in scale.add_prices]
    if variant != "no prior":
        prices = [
            pair for pair in product(scale.keep_prices, scale.add_prices) if pair[0] <= pair[1]
        ]
    return [
        {
            "edge_price": (add + keep) / 2,
            "change_price": (add - keep) / 2,
            "graph_weight": kappa,
            "strength_ridge": xi,
            "activity_ridge": mu,
            "penalty": "l1" if variant == "l1" else "l0",
        }
        for (keep, add), kappa, xi, mu in product(
            prices, scale.graph_weights, scale.ridges, scale.ridges
        )
    ]


def fit_network(config: ReproductionConfig, data: regwire.Result, setting: Setting) -> pd.DataFrame:
    options = {"solver": config.solver, **setting}
    return regwire.netrex(
        data.expression, data.prior, scaling="none", transform="none", bootstraps=0, **options
    ).edges


def collect_pairs(edges: pd.DataFrame) -> set[tuple[str, str]]:
    return set(zip(edges.source.tolist(), edges.target.tolist(), strict=True))


def compute_f_measure(config: ReproductionConfig, data: regwire.Result, setting: Setting) -> float:
    predicted, expected = (
        collect_pairs(fit_network(config, data, setting)),
        collect_pairs(data.gold),
    )
    return 2 * len(predicted & expected) / (len(predicted) + len(expected))


def simulate_random_design(noise: float, true_fraction: float, seed: int) -> regwire.Result:
    return regwire.simulate(design="random", noise=noise, true_share=true_fraction, seed=seed)


def search_best_setting(config: ReproductionConfig, data: regwire.Result, variant: str) -> Setting:
    points, score = make_grid(config.scale, variant), partial(compute_f_measure, config, data)
    if variant == "l1" and config.scale.is_l1_search_staged:
        ridges = itemgetter("strength_ridge", "activity_ridge")
        prices = itemgetter("edge_price", "change_price")
        best = max((point for point in points if ridges(point) == ridges(points[-1])), key=score)
        points = [point for point in points if prices(point) == prices(best)]
    return max(points, key=score)


def measure_cell(config: ReproductionConfig, noise: float, true_fraction: float) -> Iterator[Row]:
    """Each variant is tuned on one data set, and scored on others."""
    tuning = simulate_random_design(noise, true_fraction, TUNING_SEED)
    tests = [
        simulate_random_design(noise, true_fraction, seed)
        for seed in range(config.scale.test_set_count)
    ]
    for variant in VARIANTS:
        best = search_best_setting(config, tuning, variant)
        for seed, data in enumerate(tests):
            labels = {"noise": noise, "true share": true_fraction, "variant": variant, "seed": seed}
            yield {**labels, "f": compute_f_measure(config, data, best), "setting": best}


def load_cell(config: ReproductionConfig, noise: float, true_fraction: float) -> pd.DataFrame:
    return config.load_or_measure(
        f"random-{noise:g}-{true_fraction:g}", partial(measure_cell, config, noise, true_fraction)
    )


def get_tuned_setting(config: ReproductionConfig, noise: float, true_fraction: float) -> Setting:
    return dict(load_cell(config, noise, true_fraction).setting.iloc[0])


def measure_alternative_settings(config: ReproductionConfig) -> Iterator[Row]:
    for seed, (name, setting) in product(
        range(config.scale.test_set_count), ALTERNATIVE_SETTINGS.items()
    ):
        yield {
            "alternative": name,
            "f": compute_f_measure(config, simulate_random_design(*WEAK_PRIOR_CELL, seed), setting),
        }


def measure_sensitivity(config: ReproductionConfig) -> Iterator[Row]:
    best = get_tuned_setting(config, *REFERENCE_CELL)
    data = simulate_random_design(*REFERENCE_CELL, seed=0)
    for parameter, power in product(PARAMETERS, range(-2, 5)):
        setting = {**best, parameter: 10.0**power}
        # Lambda may not exceed eta, so the parameter that is not varied is clamped.
        if parameter == "change_price":
            setting["edge_price"] = max(setting["edge_price"], setting["change_price"])
        setting["change_price"] = min(setting["edge_price"], setting["change_price"])
        yield {
            "parameter": parameter,
            "value": 10.0**power,
            "f": compute_f_measure(config, data, setting),
        }


def measure_module_recovery(config: ReproductionConfig) -> Iterator[Row]:
    for noise in config.scale.noises:
        setting = get_tuned_setting(config, noise, REFERENCE_CELL[1])
        for moved, seed in product(
            MOVED_FRACTIONS, range(min(MODULE_SET_COUNT, config.scale.test_set_count))
        ):
            data = regwire.simulate(design="module", noise=noise, moved=moved, seed=seed)
            tfs = list(data.activities.columns)
            scores = regwire.evaluate(fit_network(config, data, setting), gold=data.module, tfs=tfs)
            labels = {"noise": noise, "share moved": moved}
            yield {**labels, "recall": scores.recall, "precision": scores.precision}
