"""How often each method recovers the routes of simulated units, when told how many there are."""

import warnings

import numpy as np
import pandas as pd
from measure import save
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.mixture import GaussianMixture

import yield_kmeans as yk
from yield_kmeans.examples.simulated import recovered, simulated_unit

SEEDS = range(1000, 1100)
FAMILIES = {
    "clean": {},
    "rare route": {"rare": True},
    "drift": {"drift": 0.04},
    "noisy": {"noise": 0.015},
    "faults": {"faults": True},
    "all four": {"rare": True, "drift": 0.04, "noise": 0.015, "faults": True},
}


def hdbscan(X: pd.DataFrame) -> np.ndarray:
    """HDBSCAN takes no k. It is given our smallest route, and its noise days get no route."""
    labels = HDBSCAN(min_cluster_size=round(0.015 * len(X)), copy=True).fit_predict(X)
    return np.where(labels < 0, np.nan, labels)


# These cannot take a gap, so they are given the complete rows only.
CLUSTERERS = {
    "YieldKMeans": lambda X, k: yk.YieldKMeans(k).fit_predict(X),
    "published method": lambda X, k: yk.YieldKMeans(k, refine=False).fit_predict(X),
    "hierarchical": lambda X, k: yk.HierarchicalYieldKMeans(k).fit_predict(X),
    "KMeans": lambda X, k: KMeans(k, random_state=0).fit_predict(X),
    "KMeans, ten starts": lambda X, k: KMeans(k, n_init=10, random_state=0).fit_predict(X),
    "Gaussian mixture": lambda X, k: GaussianMixture(k, random_state=0).fit_predict(X),
    "HDBSCAN": lambda X, k: hdbscan(X),
}


def outcomes(seed: int, trouble: dict) -> dict[str, bool]:
    k = 2 + seed % 4
    unit = simulated_unit(seed, k, **trouble)
    found = {
        "find_routes": yk.find_routes(unit.history, k).assignments["route"],
        "find_routes, k found": yk.find_routes(unit.history).assignments["route"],
    }
    complete = unit.history.dropna()
    for name, cluster in CLUSTERERS.items():
        found[name] = pd.Series(cluster(complete, k), complete.index).reindex(unit.history.index)
    return {name: recovered(unit.routes, labels) for name, labels in found.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the hierarchical method warns when it stops short
    shares = {
        name: pd.DataFrame([outcomes(seed, trouble) for seed in SEEDS]).mean()
        for name, trouble in FAMILIES.items()
    }
    save("recovery", pd.DataFrame(shares).rename_axis("method").reset_index().to_dict("records"))
