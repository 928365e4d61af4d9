"""How find_routes does on each simulated trouble, and what it loses without each of its rules."""

import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

import numpy as np
import pandas as pd
from cases import CASES, make
from measure import save
from threadpoolctl import threadpool_limits

from yield_kmeans import find_routes
from yield_kmeans.examples.simulated import recovered
from yield_kmeans.routes import model, scatter

SEEDS = range(1000, 1030)


def plain_covariance(offsets, resolution, days=None):
    return (offsets.var() + resolution.floor**2) * np.eye(offsets.shape[1])


def nearest(days, *rest):
    return days.squared.argmin(axis=1)


def none_of_them(sample, labels, *rest):
    return np.full(labels.max() + 1, False)


def one_limit(distances, labels, directions):
    return np.full(labels.max() + 1, scatter.limit_of(distances[labels >= 0], directions))


def normal_limit(distances, directions):
    return np.sqrt(directions) + scatter.BEYOND


# Each rule, the case that needs it, and the names that are replaced to leave it out.
RULES = {
    "Mahalanobis distance": ("a small route under large wander", {"covariance": plain_covariance}),
    "Viterbi decoding": ("wander along the line between two routes", {"decode": nearest}),
    "Separation by steps": (
        "wander along the line between two routes",
        {"by_steps": lambda gaps, *_: 0 * gaps.gap},
    ),
    "Each route has its own width": ("a draw that is shut or open", {"NARROWEST": 1}),
    "Single days for a fleeting cluster": ("one route, with upsets of a day", {"ONE_DAY": 0}),
    "A split must pay for its labels": ("one route, monthly totals", {"net_gain": lambda *_: 1}),
    "Few changes count for less": ("one route, odd cargoes of feed", {"FEW_CHANGES": 0}),
    "Episodes": ("a trial of a month", {"LONGEST_EPISODE": 0}),
    "Shifted copies": ("a lasting move to another feed", {"shifted_copies": lambda *_: []}),
    "Transition clusters": (
        "short campaigns, with slop at each change",
        {"transition_clusters": none_of_them},
    ),
    "Meter-bias clusters": (
        "a meter 7% low for the last third",
        {"meter_bias_clusters": none_of_them},
    ),
    "Steps in the balance": ("a meter 7% low for the last third", {"steps_in": lambda *_: []}),
    "CUSUM intervals": ("a meter 7% low for 40 days", {"cusum_intervals": lambda *_: []}),
    "Frozen meters": ("a meter frozen for three weeks", {"rows_to_freeze": lambda *_: model.NEVER}),
    "Ramps": ("ramps", {"ramps": lambda days, routes, *_: np.full(len(routes), False)}),
    "The second look": ("fifteen routes", {"second_look": lambda sample, labels, *_: labels}),
    "A limit that follows the tails": ("long-tailed noise", {"limit_of": normal_limit}),
    "A wider limit for a noisy route": ("a rare, noisy route", {"limits_of": one_limit}),
    "A floor for rounding": ("yields in whole percent", {"COARSEST": 0}),
    "A least change of one point": ("one route, with steps of 0.8 points", {"LEAST_CHANGE": 0}),
}


@cache
def outcome(case: str, seed: int, without: str | None = None) -> dict[str, float]:
    """How one unit comes out, with one rule left out or none."""
    modules = [m for name, m in sys.modules.items() if name.startswith("yield_kmeans.routes.")]
    unit = make(case, seed)
    feeds = [name for name in unit.history if name == "feed"]
    options = {"feeds": feeds, "outputs": list(unit.history.columns.drop(feeds))}
    with ExitStack() as patches, threadpool_limits(1):
        for name, value in (RULES[without][1] if without else {}).items():
            users = [module for module in modules if hasattr(module, name)]
            assert users, name
            for module in users:
                patches.enter_context(patch.object(module, name, value))
        routes = find_routes(unit.history, units="amounts" if feeds else "fractions", **options)
    found = routes.assignments["route"].to_numpy()
    sound = unit.routes.notna().to_numpy()
    too_many = len(routes.names) > unit.routes.nunique()
    return {
        "recovered": float(not too_many and recovered(unit.routes, found)),
        "too many routes": float(too_many),
        "sound days lost": pd.isna(found[sound]).mean(),
        "bad days kept": pd.notna(found[~sound]).mean() if not sound.all() else np.nan,
    }


def scores(case: str, without: str | None = None) -> dict[str, float]:
    """The means over all seeds, in percent."""
    outcomes = pd.DataFrame([outcome(case, seed, without) for seed in SEEDS])
    return (100 * outcomes.mean()).round(1).to_dict()


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        whole = dict(zip(CASES, pool.map(scores, CASES), strict=True))
        lacking = pool.map(scores, [case for case, _ in RULES.values()], RULES)
        rows = [
            {"rule": rule, "case": case}
            | whole[case]
            | {f"{name}, without": value for name, value in figures.items()}
            for (rule, (case, _)), figures in zip(RULES.items(), lacking, strict=True)
        ]
    save("troubles", [{"case": case} | figures for case, figures in whole.items()])
    save("ablation", rows)
