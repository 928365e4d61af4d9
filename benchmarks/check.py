"""How often the daily check is quiet on a sound morning, and has a live alert on a faulty one."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from measure import save
from scipy.signal import lfilter

import yield_kmeans as yk

SEEDS = range(1000, 1006)
HISTORY = 1095  # days in which the routes are found
YEAR = 365  # mornings that follow
EVERY = 2  # mornings; 1 checks them all, in twice the time
FILES = [30, 91, HISTORY + YEAR]  # days in the morning's file; the units take turns
NOISE = {  # of a reading: the range from which each meter's, the feed's too, is drawn
    "0.3% to 0.8%": (0.003, 0.008),
    "0.3% to 2%": (0.003, 0.02),
    "1.5% to 2%": (0.015, 0.02),
}
SOUND = 0.003  # of the feed: on a sound morning no meter is further out, and none is frozen
FAULTY = 0.01  # on a faulty one a meter has been this far out for five days


class Unit(NamedTuple):
    """A simulated, fully metered unit."""

    table: pd.DataFrame
    errors: np.ndarray  # days x meters: how far each reads from its usual, as a part of the feed
    frozen: np.ndarray  # days x meters


def wander(rng: np.random.Generator, days: int, memory: float) -> np.ndarray:
    """An AR(1) series of unit variance."""
    kept = np.exp(-1 / memory)
    return lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.normal(size=days + 200))[200:]


def held(rng: np.random.Generator, values: np.ndarray, shortest: int, longest: int) -> np.ndarray:
    """As many days as `values`, with each value held for a random number of them."""
    return np.repeat(values, rng.integers(shortest, longest + 1, len(values)))[: len(values)]


def trade(rng: np.random.Generator, usual: np.ndarray, size: float) -> np.ndarray:
    """A change of the yields that conserves mass."""
    change = rng.normal(size=len(usual)) * np.sqrt(usual)
    change -= change.sum() * usual
    return size * change / np.linalg.norm(change)


def true_yields(rng: np.random.Generator, days: int) -> tuple[np.ndarray, pd.DataFrame]:
    """Each day's yields, and the conditions that are recorded."""
    usual = rng.dirichlet(np.full(rng.integers(5, 10), 2.0)) * 0.7
    usual += 0.3 / len(usual)
    gains = np.eye(len(usual))[: rng.integers(2, 5)] - usual
    profiles = usual + gains * rng.uniform(0.05, 0.09, (len(gains), 1))
    yields = profiles[held(rng, rng.integers(len(gains), size=days), 8, 40)]
    yields[1:] = 0.7 * yields[1:] + 0.3 * yields[:-1]  # a change of route takes part of a day
    severity = wander(rng, days, rng.uniform(5, 25))
    tank = held(rng, rng.standard_t(6, days), 3, rng.integers(8, 30))
    unrecorded = held(rng, rng.normal(size=days), 3, 20)
    catalyst = (np.arange(days) / rng.uniform(400, 1200) + rng.random()) % 1 * 3.5 - 1.75
    for driver, most in (severity, 0.012), (tank, 0.012), (unrecorded, 0.004), (catalyst, 0.006):
        yields += np.outer(driver, trade(rng, usual, most * rng.uniform(0.4, 1)))
    recorded = {"temperature": 520 + 3 * severity, "feed API": 28 + 2 * tank}
    conditions = pd.DataFrame(recorded) + rng.normal(0, 0.2, (days, 2))
    return yields.clip(0.002) * rng.uniform(0.99, 1), conditions


def faults(
    rng: np.random.Generator, sizes: np.ndarray, first: int, days: int
) -> tuple[np.ndarray, np.ndarray]:
    """Errors that drift or step until the meter is recalibrated, and frozen readings."""
    errors = np.zeros((days + 100, len(sizes)))
    frozen = np.zeros(errors.shape, bool)
    day = first
    while (day := day + rng.integers(20, 80) * (3 if day < HISTORY - 200 else 1)) < days:
        meter = rng.choice(np.flatnonzero(sizes > 0.1))
        size = rng.choice([-1, 1]) * rng.uniform(0.01, 0.03)
        kind = rng.choice(["drift", "step", "frozen tag", "frozen row"], p=[0.45, 0.3, 0.2, 0.05])
        length = rng.integers(25, 90) if kind == "drift" else rng.integers(6, 35)
        span = slice(day, day + length)
        if kind == "drift":
            errors[span, meter] = np.linspace(0, size, length)
        elif kind == "step":
            errors[span, meter] = size
        else:
            frozen[span, meter if kind == "frozen tag" else slice(None)] = True
        day += length
    return errors[:days], frozen[:days]


def simulate(seed: int, noise: tuple[float, float]) -> Unit:
    """A unit whose meters go wrong in the last year, and on odd seeds in the history too."""
    rng = np.random.default_rng(seed)
    days = HISTORY + YEAR
    yields, conditions = true_yields(rng, days)
    parts = np.column_stack([np.ones(days), yields])
    errors, frozen = faults(rng, parts.mean(axis=0), 0 if seed % 2 else HISTORY, days)
    meters = parts.shape[1]
    gains = rng.normal(1, 0.003, meters) + rng.normal(0, rng.uniform(*noise, meters), parts.shape)
    feed = 5000 * (1 + 0.05 * wander(rng, days, 10))
    names = ["feed", *(f"product {number}" for number in range(1, meters))]
    table = pd.DataFrame(feed[:, None] * (parts * gains + errors), columns=names)
    table = table.mask(frozen).ffill().join(conditions).round(1)
    return Unit(table.set_axis(pd.date_range("2021-01-01", periods=days)), errors, frozen)


def mornings(unit: Unit) -> pd.DataFrame:
    """For each morning of the last year, whether it is sound, faulty, or five days frozen."""
    out = pd.DataFrame(np.abs(unit.errors))
    frozen = pd.Series(unit.frozen.any(axis=1))
    kinds = {
        "sound": (out.max(axis=1) < SOUND) & ~frozen,
        "faulty": out.rolling(5).min().max(axis=1) >= FAULTY,
        "frozen": frozen.rolling(5).min() == 1,
    }
    return pd.DataFrame(kinds)[HISTORY:]


def checked(unit: Unit, days: int) -> pd.DataFrame:
    """The mornings that count, and whether a file of so many `days` gave a live alert."""
    history = unit.table[:HISTORY]
    routes = yk.find_routes(history)
    model = yk.fit_yield_model(history, routes, ["temperature", "feed API"])
    kinds = mornings(unit)
    kinds = kinds[kinds.any(axis=1)][::EVERY]
    files = [unit.table[: day + 1].tail(days) for day in kinds.index]
    kinds["without a model"] = [routes.check(file).live for file in files]
    kinds["with a model"] = [routes.check(file, model).live for file in files]
    return kinds


if __name__ == "__main__":
    rows = []
    for number, (case, noise) in enumerate(NOISE.items()):
        units = {seed: simulate(seed + 100 * number, noise) for seed in SEEDS}
        year = pd.concat(checked(unit, FILES[seed % 3]) for seed, unit in units.items())
        for check in "without a model", "with a model":
            live = year[check]
            shares = {
                "sound, quiet": 1 - live[year["sound"]].mean(),
                "faulty, live": live[year["faulty"]].mean(),
                "frozen, live": live[year["frozen"]].mean(),
            }
            rows.append({"noise": case, "check": check, **pd.Series(shares).round(3)})
    save("check", rows)
