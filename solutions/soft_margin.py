"""The soft-margin SVM, its KKT conditions and its duality gap."""

import numpy as np

from course.arrays import Array
from course.qp import solve_qp


def slacks(X: Array, y: Array, w: Array, b: float) -> Array:
    """The least slack that each example needs under the hyperplane (w, b).

    X: (n, d). y: (n,) of +1 and -1. w: (d,). b: a number. Returns (n,).
    """
    return np.maximum(0, 1 - y * (X @ w + b))


def primal_objective(X: Array, y: Array, w: Array, b: float, C: float) -> float:
    """P(w, b), the quantity that the soft-margin SVM minimises.

    X: (n, d). y: (n,). w: (d,). b, C: numbers. Returns a number.
    """
    return w @ w / 2 + C * slacks(X, y, w, b).sum()


def soft_margin_dual(K: Array, y: Array, C: float) -> Array:
    """Multipliers alpha that solve the dual problem.

    K: (n, n), the Gram matrix. y: (n,), holding both +1 and -1. C: a positive number. Returns (n,).
    """
    return solve_qp(np.outer(y, y) * K, -np.ones(len(y)), A=y, c=0, lower=0, upper=C)


def kkt_violations(scores: Array, y: Array, alpha: Array, C: float) -> Array:
    """By how much each example misses the KKT condition of its regime: 0 where it meets it.

    scores: (n,), the values f(x) with the bias included. y, alpha: (n,). C: a number. Returns (n,).
    """
    tau = 1e-6 * alpha.max()
    m = y * scores
    too_near = np.where(alpha < C - tau, np.maximum(0, 1 - m), 0)
    too_far = np.where(alpha > tau, np.maximum(0, m - 1), 0)
    return too_near + too_far


def bias_interval(K: Array, y: Array, alpha: Array, C: float) -> tuple[float, float]:
    """The highest floor and the lowest ceiling that the KKT conditions put on b.

    K: (n, n). y: (n,). alpha: (n,), feasible but perhaps not optimal. Returns two numbers (low, high).
    """
    tau = 1e-6 * alpha.max()
    g = y - K @ (alpha * y)
    above_zero, below_C = alpha > tau, alpha < C - tau
    floors = np.where(y > 0, below_C, above_zero)
    ceilings = np.where(y > 0, above_zero, below_C)
    return g[floors].max(), g[ceilings].min()


def bias(K: Array, y: Array, alpha: Array, C: float) -> float:
    """An optimal b, whether or not any support vector is free.

    K: (n, n). y: (n,). alpha: (n,), optimal. C: a number. Returns a number.
    """
    tau = 1e-6 * alpha.max()
    g = y - K @ (alpha * y)
    free = (alpha > tau) & (alpha < C - tau)
    if free.any():
        return g[free].mean()
    low, high = bias_interval(K, y, alpha, C)
    return (low + high) / 2


def duality_gap(K: Array, y: Array, alpha: Array, b: float, C: float) -> float:
    """P - D, for the multipliers alpha and the classifier that they define together with b.

    K: (n, n). y: (n,). alpha: (n,), feasible but perhaps not optimal. b, C: numbers. Returns a number.
    """
    beta = y * alpha
    squared_norm = beta @ K @ beta
    xi = np.maximum(0, 1 - y * (K @ beta + b))
    primal = squared_norm / 2 + C * xi.sum()
    dual = alpha.sum() - squared_norm / 2
    return primal - dual
