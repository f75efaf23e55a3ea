"""How likely an unjudged pair is to be relevant.

It is a logistic regression on who retrieved the pair and how high. Each coefficient has a part that all topics share
and a part for each topic, since a run can be good in general and bad on one topic. The posterior is taken as normal
around its peak (Laplace). Given the shared part the topics are independent, so each is one small matrix.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pooling.statistics.rankings import Rankings

LOOK_DOWN = 10  # Times the pool's depth: ranks below the pool still tell which runs think alike.
COMPONENTS = 32
# Prior standard deviations on the logit scale, as (shared, per topic).
SPREAD = {"level": (2.0, 2.0), "rank": (1.5, 0.2), "top": (0.3, 0.8), "near": (0.6, 1.8), "known": (2.0, 0.2)}


class Features(NamedTuple):
    by_topic: list[np.ndarray]  # The numbers of each topic's pairs.
    values: np.ndarray  # Pairs by features.
    spread: np.ndarray  # Shared and per topic, by features.


def features(rankings: Rankings, depth: int, known: Sequence[np.ndarray] = ()) -> Features:
    """Nothing here depends on a person's grade. `known` are further columns, such as a model's labels."""
    size, runs = len(rankings.pairs), rankings.shape[0]
    seen = rankings.rank <= LOOK_DOWN * depth
    pair, run, rank = rankings.pair[seen], rankings.run[seen], rankings.rank[seen]
    top, near = np.zeros((2, size, runs), np.float32)
    top[pair, run], near[pair, run] = rank <= depth, depth / (depth + rank - 1)
    overall = np.log(np.column_stack([top.sum(1) + 0.5, near.sum(1) + 0.1, depth / near.max(1).clip(0.05) - depth + 1]))
    groups = {
        "level": np.ones((size, 1)),
        "rank": (overall - overall.mean(0)) / overall.std(0).clip(0.1),
        "top": _directions(top),
        "near": _directions(near),
        "known": np.column_stack([np.zeros((size, 0)), *((own - own.mean()) / max(own.std(), 0.1) for own in known)]),
    }
    spread = np.array([SPREAD[name] for name, own in groups.items() for _ in range(own.shape[1])]).T
    order = np.argsort(rankings.topic_of_pair, kind="stable")
    by_topic = np.split(order, np.flatnonzero(np.diff(rankings.topic_of_pair[order])) + 1)
    return Features(by_topic, np.hstack(list(groups.values()), dtype=np.float32), spread)


def _directions(by_run: np.ndarray) -> np.ndarray:
    """Which runs, apart from how many. Of many runs, only the main ways in which they differ."""
    rows = by_run / np.linalg.norm(by_run, axis=1, keepdims=True).clip(1e-6)
    rows -= rows.mean(0)
    return np.asarray(rows if rows.shape[1] <= COMPONENTS else rows @ np.linalg.eigh(rows.T @ rows)[1][:, -COMPONENTS:])


def chance(logit: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logit / 2))


class Posterior:
    """Of the coefficients, given an `outcome` per pair: 1, 0, or NaN where there is none."""

    def __init__(self, features: Features, outcome: np.ndarray) -> None:
        self.features = features
        judged = [own[~np.isnan(outcome[own])] for own in features.by_topic]
        data = [(features.values[own].astype(float), outcome[own]) for own in judged]
        shared_precision, self._precision = features.spread**-2.0
        self.shared, self.own = np.zeros(len(self._precision)), np.zeros((len(data), len(self._precision)))
        for _ in range(50):
            fitted = [chance(x @ (self.shared + own)) for (x, _), own in zip(data, self.own, strict=True)]
            slope = np.array([x.T @ (y - p) for (x, y), p in zip(data, fitted, strict=True)])
            curve = np.array([(x.T * (p * (1 - p))) @ x for (x, _), p in zip(data, fitted, strict=True)])
            # Newton's step, with the topics' own parts eliminated first.
            self.own_covariance = np.linalg.inv(curve + np.diag(self._precision))
            self.carried = self.own_covariance * self._precision  # How much of a change in the shared part stays.
            self.covariance = np.linalg.inv(np.diag(shared_precision) + (curve @ self.carried).sum(0))
            alone = np.einsum("tij,tj->ti", self.own_covariance, slope - self._precision * self.own)
            pull = slope.sum(0) - shared_precision * self.shared - np.einsum("tij,tj->i", curve, alone)
            step = self.covariance @ pull
            own_step = alone + self.carried @ step - step
            longest = max(np.abs(step).max(), np.abs(own_step).max())
            self.shared += step / max(1, longest)
            self.own += own_step / max(1, longest)
            # How far the topics differ in their share of relevant pairs is learnt too; the prior counts as five topics.
            informed = 1 - self.own_covariance[:, 0, 0] * self._precision[0]
            self._precision[0] = (informed.sum() + 5) / ((self.own[:, 0] ** 2).sum() + 5 * features.spread[1, 0] ** 2)
            if longest < 1e-3:
                break

    def logits(self) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's mean and variance."""
        mean, variance = np.zeros((2, len(self.features.values)))
        total = self.own_covariance + self.carried @ self.covariance @ self.carried.transpose(0, 2, 1)
        for pairs, own, covariance in zip(self.features.by_topic, self.own, total, strict=True):
            x = self.features.values[pairs]
            mean[pairs], variance[pairs] = x @ (self.shared + own), ((x @ covariance) * x).sum(1)
        return mean, variance

    def chances(self) -> np.ndarray:
        mean, variance = self.logits()
        return chance(mean / np.sqrt(1 + np.pi * variance / 8))

    def draw(self, random: np.random.Generator, draws: int) -> np.ndarray:
        """Coefficients by topic, feature and draw."""
        shared = np.linalg.cholesky(self.covariance) @ random.normal(size=(len(self.shared), draws))
        own = np.linalg.cholesky(self.own_covariance) @ random.normal(size=(*self.own.shape, draws))
        return np.asarray((self.shared + self.own)[..., None] + self.carried @ shared + own)
