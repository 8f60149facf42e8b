"""Distances, margins and the hard-margin SVM."""

import numpy as np

from course.arrays import Array
from course.qp import solve_qp


def signed_distance(X: Array, w: Array, b: float) -> Array:
    """How far each row of X lies from the hyperplane: positive on the side that w points to.

    X: (n, d). w: (d,), not all zero. b: a number. Returns (n,).
    """
    return (X @ w + b) / np.linalg.norm(w)


def project(X: Array, w: Array, b: float) -> Array:
    """For each row of X, the nearest point of the hyperplane.

    X: (n, d). w: (d,), not all zero. b: a number. Returns (n, d).
    """
    return X - np.outer(signed_distance(X, w, b), w / np.linalg.norm(w))


def margin(X: Array, y: Array, w: Array, b: float) -> float:
    """The one-sided margin mu of a hyperplane, which is negative if an example is on the wrong side.

    X: (n, d). y: (n,) of +1 and -1. w: (d,), not all zero. b: a number. Returns a number.
    """
    return np.min(y * signed_distance(X, w, b))


def canonical_form(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float, float]:
    """Rescale a separating hyperplane so that the least y * score is 1, and measure its empty band.

    X: (n, d). y: (n,). w: (d,). b: a number. Returns (w, b, rho): an array (d,) and two numbers.
    """
    least = np.min(y * (X @ w + b))
    w, b = w / least, b / least
    return w, b, 2 / np.linalg.norm(w)


def hard_margin_svm(X: Array, y: Array) -> tuple[Array, float]:
    """The separating hyperplane with the widest margin, in canonical form.

    X: (n, d). y: (n,), holding both +1 and -1. Returns (w, b): an array (d,) and a number.
    """
    n, d = X.shape
    P = np.diag(np.append(np.ones(d), 0))
    G = -y[:, None] * np.column_stack([X, np.ones(n)])
    z = solve_qp(P, np.zeros(d + 1), G, -np.ones(n))
    return z[:d], float(z[d])


def dual_objective(K: Array, y: Array, alpha: Array) -> float:
    """D(alpha), the quantity that the dual problem maximises.

    K: (n, n), the inner products of the examples. y, alpha: (n,). Returns a number.
    """
    beta = y * alpha
    return alpha.sum() - beta @ K @ beta / 2


def hyperplane_from_dual(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """The hard-margin hyperplane, from optimal multipliers whose zeros may not be exact.

    X: (n, d). y, alpha: (n,). Returns (w, b): an array (d,) and a number.
    """
    w = (alpha * y) @ X
    support = alpha > 1e-6 * alpha.max()
    return w, np.mean(y[support] - X[support] @ w)
