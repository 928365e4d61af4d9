"""Simulated units with one trouble each: things that look like routes and are not, and the reverse."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from yield_kmeans.examples.simulated import Simulation, simulated_unit

Case = Callable[[int, np.random.Generator], Simulation]


def unit(seed: int, **options) -> Simulation:
    usual = {"k": 2 + seed % 3, "days": 1200, "noise": 0.003, "wander": 0.012}
    return simulated_unit(seed, **usual | options)


def changed(base: Simulation, history: pd.DataFrame, faulty=False) -> Simulation:
    return replace(base, history=history, routes=base.routes.mask(base.routes.isna() | faulty))


def trade(base: Simulation, rng: np.random.Generator, size: float) -> np.ndarray:
    """A move of this length that conserves mass."""
    move = rng.normal(size=base.history.shape[1])
    return size * (move - move.mean()) / np.linalg.norm(move - move.mean())


def metered(base: Simulation, rng: np.random.Generator, error: float = 0.006) -> Simulation:
    """The same unit in tonnes beside its feed, with an error on every meter."""
    feed = rng.normal(3000, 150, len(base.history))
    tonnes = base.history.mul(0.996 * feed, axis=0).assign(feed=feed)
    return replace(base, history=(tonnes * rng.normal(1, error, tonnes.shape)).round(1))


def scheduled(base: Simulation, rng: np.random.Generator, route: np.ndarray) -> Simulation:
    """A unit with one route, given these routes in its place."""
    moves = 0.07 * (np.eye(base.history.shape[1]) - base.history.mean().to_numpy())
    history = base.history + moves[rng.permutation(len(moves))][route]
    return replace(base, history=history, routes=pd.Series(route, history.index))


def during(start: int, length: int, days: int = 1200) -> np.ndarray:
    return (np.arange(days) >= start) & (np.arange(days) < start + length)


def small_route(seed, rng):
    base = unit(seed, k=1, wander=0.025, noise=0.002)
    routes = pd.Series(np.arange(1200) // 35 % 2, base.history.index)
    history = base.history + np.outer(routes, trade(base, rng, 0.025))
    return replace(base, history=history, routes=routes)


def aligned(seed, rng):
    base = unit(seed, k=2, wander=0.005)
    line = base.history.groupby(base.routes).mean().diff().iloc[1]
    feed = 0.6 * (base.conditions["feed CCR"] - 3)  # a standard deviation is 0.3 of the gap
    return changed(base, base.history + np.outer(feed, line))


def swinging_cut(seed, rng):
    base = unit(seed, k=1, wander=0, noise=0.001, days=int(rng.integers(200, 1500)))
    swing = rng.uniform(-1, 1, len(base.history))
    return metered(changed(base, base.history + np.outer(swing, trade(base, rng, 0.05))), rng)


def upsets(seed, rng):
    base = unit(seed, k=1, wander=0, noise=0.001)
    sizes = rng.lognormal(0, 0.7, 1200)
    return metered(changed(base, base.history + np.outer(sizes, trade(base, rng, 0.01))), rng)


def monthly(seed, rng):
    base = metered(unit(seed, k=1, days=int(rng.integers(900, 2500)), wander=0.02), rng)
    totals = base.history.resample("MS").sum()
    return replace(base, history=totals, routes=pd.Series(0, totals.index))


def cargoes(seed, rng):
    base = unit(seed, k=1, wander=0.004, days=700)
    quality = np.repeat(rng.standard_t(4, 700), rng.integers(10, 40, 700))[:700]
    return changed(base, base.history + np.outer(quality, trade(base, rng, 0.01)))


def trial(seed, rng):
    base = unit(seed, k=1 + seed % 3, wander=0.006, noise=0.002)
    days = during(rng.integers(1150), rng.integers(20, 45))
    history = base.history + np.outer(days, trade(base, rng, rng.uniform(0.03, 0.09)))
    return metered(changed(base, history, days), rng)


def new_feed(seed, rng):
    base = unit(seed, wander=0.005)
    return changed(base, base.history + np.outer(np.arange(1200) > 600, trade(base, rng, 0.04)))


def meter_error(factor, start, days, seed, rng):
    base = unit(seed, noise=0.002)
    history = base.history.copy()
    history.loc[during(start, days), history.mean().idxmax()] *= factor
    return changed(base, history, during(start, days))


def two_meters(seed, rng):
    base = metered(unit(seed, noise=0.001), rng)
    days = during(rng.integers(1150), 30)
    history = base.history.copy()
    for output in history.mean().nlargest(3).index[1:]:
        history.loc[days, output] -= 0.0175 * history["feed"][days]
    return changed(base, history, days)


def frozen(seed, rng):
    base = metered(unit(seed), rng)
    days = during(rng.integers(1, 1150), 21)
    history = base.history.copy()
    meter = rng.choice(history.columns)
    history[meter] = history[meter].mask(days).ffill()
    return changed(base, history, days)


def half_days(seed, rng):
    base = unit(seed, k=1, wander=0.003)
    place = np.resize([0] * 8 + [0.5] + [1] * 8 + [0.5], 1200)
    routes = pd.Series(place, base.history.index)
    history = base.history + np.outer(place, trade(base, rng, 0.12))
    return replace(base, history=history, routes=routes.mask(routes == 0.5))


def slop(seed, rng):
    """Four grades, a few days each. A day or two at each change is a blend, with some sent to slop."""
    grades = np.cumsum(rng.integers(1, 4, 400)) % 4
    route = np.repeat(grades, rng.integers(5, 13, 400))[:1200]
    base = scheduled(unit(seed, k=1, wander=0.005, noise=0.002), rng, route)
    yields = base.history.assign(slop=rng.normal(0.01, 0.001, 1200)).to_numpy(copy=True) / 1.01
    between = np.full(1200, False)
    for day in np.flatnonzero(np.diff(route[:-2])) + 1:
        for late in range(day, day + rng.integers(1, 3)):
            lost = rng.uniform(0.02, 0.08)
            yields[late] += rng.uniform(0, 0.7) * (yields[late - 1] - yields[late])
            yields[late] = yields[late] * (1 - lost) + lost * np.eye(yields.shape[1])[-1]
            between[late] = True
    history = pd.DataFrame(yields, base.history.index, [*base.history, "slop"])
    return metered(changed(base, history, between), rng)


def visits(seed, rng):
    route = np.arange(1200) // 50 % 3
    for day in range(20, 1190, 50):
        route[day : day + rng.integers(2, 4)] = (route[day] + rng.integers(1, 3)) % 3
    return metered(scheduled(unit(seed, k=1), rng, route), rng)


def side_draw(seed, rng):
    base = unit(seed, k=1, wander=0.006)
    routes = pd.Series(np.arange(1200) % 200 > 120, base.history.index).astype(int)
    draw = routes * (0.25 + 0.16 * (base.conditions["feed CCR"] - 3)).clip(0.06)
    history = base.history.mul(1 - draw, axis=0).assign(draw=draw)
    return metered(replace(base, history=history, routes=routes), rng)


def uneven(seed, rng):
    base = unit(seed, wander=0.006, noise=0.001)
    swings = rng.normal(size=(1200, 2)) @ [trade(base, rng, 0.005), trade(base, rng, 0.005)]
    return metered(
        changed(base, base.history + swings * (0.3 + base.routes.to_numpy()[:, None])), rng
    )


def four_months(seed, rng):
    k = 1 + seed % 3
    route = np.arange(120) // int(rng.integers(12, 21)) % k
    return metered(scheduled(unit(seed, k=1, days=120, noise=0.002), rng, route), rng)


def one_campaign(seed, rng):
    route = np.where(during(rng.integers(1000), 150), 2, np.arange(1200) // 40 % 2)
    return metered(scheduled(unit(seed, k=1, wander=0.008, noise=0.002), rng, route), rng)


def long_tails(seed, rng):
    base = unit(seed, noise=0, wander=0.005)
    return changed(base, base.history + 0.002 * rng.standard_t(3, base.history.shape))


def noisy_route(seed, rng):
    base = unit(seed, k=3, rare=True, wander=0.003, noise=0.002)
    noise = rng.normal(0, 0.008, base.history.shape) * (base.routes == 2).to_numpy()[:, None]
    return changed(base, base.history + noise - noise.mean(axis=1, keepdims=True))


def rounded(seed, rng):
    base = unit(seed, noise=0.0015, wander=0)
    return changed(base, base.history.round(2).reset_index(drop=True))


def faint_step(seed, rng):
    base = unit(seed, k=1, noise=0.0005, wander=0)
    steps = np.outer(np.arange(1200) // 30 % 2, trade(base, rng, 0.008))
    return changed(base, base.history + steps)


CASES: dict[str, Case] = {
    "a small route under large wander": small_route,
    "wander along the line between two routes": aligned,
    "fifteen routes": lambda seed, rng: unit(seed, k=15, days=3000),
    "one route, a cut point that swings daily": swinging_cut,
    "one route, with upsets of a day": upsets,
    "one route, monthly totals": monthly,
    "one route, odd cargoes of feed": cargoes,
    "one route, with steps of 0.8 points": faint_step,
    "one route, 20 days": lambda seed, rng: unit(seed, k=1, days=20),
    "four months of history": four_months,
    "a trial of a month": trial,
    "a route with one long campaign": one_campaign,
    "a lasting move to another feed": new_feed,
    "a meter 20% low for 180 days": partial(meter_error, 0.8, 400, 180),
    "a meter 7% low for 40 days": partial(meter_error, 0.93, 400, 40),
    "a meter 7% low for the last third": partial(meter_error, 0.93, 800, 400),
    "two meters low for a month": two_meters,
    "a meter frozen for three weeks": frozen,
    "a half-and-half day at every change": half_days,
    "short campaigns, with slop at each change": slop,
    "visits of two or three days": visits,
    "ramps": lambda seed, rng: unit(seed, ramps=True, wander=0.025),
    "a draw that is shut or open": side_draw,
    "routes of unequal scatter": uneven,
    "long-tailed noise": long_tails,
    "a rare, noisy route": noisy_route,
    "yields in whole percent": rounded,
}


def make(case: str, seed: int) -> Simulation:
    return CASES[case](seed, np.random.default_rng([seed, 1]))
