"""How close the model's shifts come to the truth, and how often its 95% intervals hold it."""

import numpy as np
import pandas as pd
from measure import save

import yield_kmeans as yk
from yield_kmeans.examples.simulated import Simulation, simulated_unit
from yield_kmeans.model.conservation import reconciled
from yield_kmeans.model.shifts import partly_pooled

SEEDS = range(2000, 2016)
SET_POINTS = {"gasoline": 526, "diesel": 512, "LPG": 538}  # where the cracker's matrices hold
SIZES = pd.Series({"riser temperature": 3.0, "feed CCR": 0.5})  # one standard deviation


def weekly_lab(seed: int) -> Simulation:
    """The cracker, with its feed sampled on Mondays and the value held all week."""
    cracker = yk.simulated_cracker(seed=seed)
    ccr = cracker.conditions["feed CCR"]
    cracker.conditions["feed CCR"] = ccr.where(ccr.index.day_of_week == 0).ffill()
    return cracker


def noisy_readings(seed: int) -> Simulation:
    """The cracker, with each condition read to a quarter of its standard deviation."""
    cracker = yk.simulated_cracker(seed=seed)
    noise = np.random.default_rng([seed, 1]).normal(0, SIZES / 4, cracker.conditions.shape)
    cracker.conditions += noise
    return cracker


def ageing(seed: int) -> Simulation:
    """The cracker, run up to 15 °C hotter as its catalyst ages, which is changed in its shutdown.

    The catalyst decays fastest when new. The extra heat just makes up for it, so the yields stay.
    """
    cracker = yk.simulated_cracker(seed=seed)
    down = cracker.history.filter(like="feed").sum(axis=1) < 100
    age = down.groupby(down.cumsum()).cumcount()
    cracker.conditions["riser temperature"] += 15 * np.expm1(-age / 900) / np.expm1(-1)
    cracker.matrices.clear()  # they no longer hold at the recorded temperatures
    return cracker


CASES = {
    "cracker": lambda seed: yk.simulated_cracker(seed=seed),
    "cracker, weekly lab": weekly_lab,
    "cracker, noisy readings": noisy_readings,
    "cracker, ageing catalyst": ageing,
    "wandering unit": lambda seed: simulated_unit(seed, noise=0.003, wander=0.012, ramps=True),
}


def squared_error(shifts: pd.DataFrame, unit: Simulation) -> float:
    """In points of yield for one standard deviation of the condition."""
    misses = (shifts[unit.shifts.columns] - unit.shifts).mul(100 * SIZES, axis=0)
    return (misses**2).mean(axis=None)


def least_squares(days: pd.DataFrame, unit: Simulation) -> pd.DataFrame:
    """The shifts of an ordinary regression on one true route's days."""
    days = days.dropna()
    feeds = days.filter(like="feed ").drop(columns="feed CCR")
    feeds = feeds if feeds.shape[1] else pd.DataFrame({"feed": 1.0}, days.index)
    terms = feeds.div(feeds.sum(axis=1), axis=0).join(days[SIZES.index])
    yields = days[unit.shifts.columns].div(feeds.sum(axis=1), axis=0)
    return pd.DataFrame(np.linalg.lstsq(terms, yields)[0][-2:], SIZES.index, yields.columns)


def held(intervals: pd.DataFrame, truth: pd.DataFrame) -> float:
    """The share of intervals that hold the `truth`, a table of terms by outputs."""
    rows = intervals.join(truth.stack().rename("truth"), on=["term", "output"], how="inner")
    return rows["truth"].between(rows["low"], rows["high"]).mean()


def feed_rows_held(model: yk.YieldModel, unit: Simulation) -> float:
    """The same for the cracker's feed rows, whose truth is moved to the model's base."""
    shares = []
    for name in set(unit.matrices) & set(model.names):
        usual = pd.Series({"riser temperature": SET_POINTS[name], "feed CCR": 3.0})
        moved = (model.base.loc[name] - usual).fillna(0) @ unit.shifts
        truth = unit.matrices[name][moved.index] + moved
        shares.append(held(model.intervals.query("route == @name"), truth))
    return np.mean(shares) if shares else np.nan


def scores(unit: Simulation, without: bool) -> dict[str, float]:
    """The errors and coverage on one unit, and if asked, those of a model `without` conditions."""
    table = unit.history.join(unit.conditions)
    routes = yk.find_routes(table, unit.routes.nunique())
    model = yk.fit_yield_model(table, routes, list(SIZES.index))
    plain = [least_squares(days, unit) for _, days in table.groupby(unit.routes)]
    return {
        "shift error": np.mean([squared_error(found, unit) for found in model.shifts.values()]),
        "least squares": np.mean([squared_error(found, unit) for found in plain]),
        "shifts held": held(model.intervals, unit.shifts),
        "temperature held": held(model.intervals, unit.shifts.loc[["riser temperature"]]),
        "feed rows held": feed_rows_held(model, unit),
        "without conditions": (
            feed_rows_held(yk.fit_yield_model(table, routes, []), unit) if without else np.nan
        ),
    }


def overcracking(size: float, rng: np.random.Generator, trials: int = 2000) -> dict[str, float]:
    """Pooling three routes, on the last of which a gasoline shift is `size` standard errors lower."""
    true = np.zeros((3, 7))
    true[-1, :2] = -size, size
    found = []
    for _ in range(trials):
        alone = reconciled(true + rng.normal(size=true.shape), np.ones(true.shape))
        shifts, margins = partly_pooled(alone, np.full(true.shape, 1.96))
        found.append((alone[-1, 0] + size, shifts[-1, 0] + size, margins[-1, 0]))
    own, pooled, margin = np.abs(found).T
    return {
        "standard errors": size,
        "error alone": np.sqrt(np.mean(own**2)).round(3),
        "error pooled": np.sqrt(np.mean(pooled**2)).round(3),
        "held": np.mean(pooled < margin).round(3),
    }


if __name__ == "__main__":
    rows = []
    for case, make in CASES.items():
        means = pd.DataFrame([scores(make(seed), case == "cracker") for seed in SEEDS]).mean()
        means[["shift error", "least squares"]] **= 0.5
        rows.append({"case": case, **means.round(3)})
    save("model", rows)
    rng = np.random.default_rng(SEEDS[0])
    save("pooling", [overcracking(size, rng) for size in (0, 1, 2, 3, 5, 10)])
