"""The reference of 07_svr, confirmed by LIBSVM, the general QP solver and finite differences."""

import numpy as np
import pytest
from sklearn.svm import SVR

from course.qp import solve_qp
from course.toolbox import gram
from solutions import svr


def primal(K, y, beta, b, C, epsilon):
    return beta @ K @ beta / 2 + C * svr.tube_loss(y, svr.svr_predict(K, beta, b), epsilon).sum()


def problem(seed, kernel, n=24):
    """Skewed targets with two outliers, an exact duplicate and a duplicate with another target."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(n + 10, 3))
    y = np.exp(X[:n, 0]) + X[:n, 1] * X[:n, 2] + 0.2 * rng.normal(size=n)
    X[0], X[1], y[0] = X[2], X[3], y[2]
    y[4:6] += 3
    K = gram(X, X[:n], kernel, gamma=1.5, degree=2)
    return K[:n], y, K


@pytest.mark.parametrize("seed, epsilon", [(0, 0.1), (1, 0.3), (2, 0)])
@pytest.mark.parametrize("C", [0.01, 1, 30, 1000])
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_agrees_with_libsvm(kernel, C, seed, epsilon):
    K, y, K_all = problem(seed, kernel, n=24 if C < 1000 or kernel == "rbf" else 12)
    beta, b = svr.fit_svr(K, y, C, epsilon, tol=1e-6)
    model = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-8).fit(K, y)
    theirs = np.zeros(len(y))
    theirs[model.support_] = model.dual_coef_[0]

    dual = svr.svr_dual(K, y, beta, epsilon)
    assert np.abs(beta).max() <= C and abs(beta.sum()) < 1e-9 * C
    assert dual == pytest.approx(svr.svr_dual(K, y, theirs, epsilon), rel=1e-5)
    assert -1e-9 * C <= primal(K, y, beta, b, C, epsilon) - dual <= 2 * len(y) * C * 1e-6
    # LIBSVM keeps K in single precision, so its own error grows with C.
    assert svr.svr_predict(K_all.T, beta, b) == pytest.approx(model.predict(K_all), abs=1e-4 + 5e-6 * C)


@pytest.mark.parametrize("seed", range(3))
def test_dual_optimum_equals_that_of_the_primal_qp(seed):
    rng = np.random.default_rng(seed)
    n, d, C, epsilon = 15, 2, 2.0, 0.3
    X, y = rng.normal(size=(n, d)), rng.normal(size=n)
    design, unit, none = np.column_stack([X, np.ones(n)]), np.eye(n), np.zeros((n, n))
    z = solve_qp(
        np.diag([1.0] * d + [0] * (1 + 2 * n)),
        [0] * (d + 1) + [C] * (2 * n),
        G=np.block([[-design, -unit, none], [design, none, -unit]]),
        h=np.concatenate([epsilon - y, epsilon + y]),
        lower=[-np.inf] * (d + 1) + [0] * (2 * n),
    )
    w, slacks = z[:d], z[d + 1 :]
    beta, _ = svr.fit_svr(X @ X.T, y, C, epsilon, tol=1e-9)
    assert X.T @ beta == pytest.approx(w, abs=1e-5)
    assert svr.svr_dual(X @ X.T, y, beta, epsilon) == pytest.approx(w @ w / 2 + C * slacks.sum())
    assert np.concatenate(svr.tube_slacks(y, design @ z[: d + 1], epsilon)) == pytest.approx(slacks, abs=1e-6)


def test_limits_are_the_one_sided_slopes_of_the_dual():
    K, y, _ = problem(0, "rbf", n=7)
    beta, h = np.array([2, 0.7, 0, 0, -0.2, -0.5, -2]), 1e-7
    floor, ceiling = svr.bias_limits(y - K @ beta, beta, 2, 0.3)
    here = svr.svr_dual(K, y, beta, 0.3)
    up, down = (np.array([svr.svr_dual(K, y, beta + s * e, 0.3) for e in np.eye(7)]) for s in (h, -h))
    assert floor == pytest.approx([-np.inf, *(up[1:] - here) / h], abs=1e-5)
    assert ceiling == pytest.approx([*(here - down[:-1]) / h, np.inf], abs=1e-5)


def test_wide_tube_needs_no_support_vector():
    beta, b = svr.fit_svr(np.eye(3), np.array([4, 5, 7]), 1, 2)
    assert not beta.any() and b == 5.5


def test_copies_of_one_point_give_a_median():
    beta, b = svr.fit_svr(np.ones((3, 3)), np.array([0.0, 1, 9]), 2, 0)
    assert (list(beta), b) == ([-2, 0, 2], 1)


def test_warns_when_it_runs_out_of_steps(monkeypatch):
    monkeypatch.setattr(svr, "MAX_STEPS", 2)
    with pytest.warns(UserWarning, match="stopped short"):
        svr.fit_svr(*problem(0, "rbf")[:2], 10, 0.1)
