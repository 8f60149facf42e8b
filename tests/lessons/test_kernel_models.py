"""The reference of 08_kernel_models, and the lesson's claims, confirmed by second methods."""

from decimal import Decimal

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from course import datasets
from solutions import kernel_models as models
from solutions.kernels import polynomial_kernel, quadratic_map, rbf_kernel


def unbalanced_rings(seed):
    X, y = datasets.rings(30, noise=0.35, seed=seed)
    keep = (y > 0) | (np.arange(30) < 16)
    return X[keep], y[keep]


def test_kernel_regression_agrees_with_decimals_that_cannot_underflow():
    rng = np.random.default_rng(0)
    D2, y = rng.uniform(0, 3, size=(6, 3)) + [0, 900, 50_000], rng.normal(size=6)
    for column, value in zip(D2.T, models.kernel_regression(D2, y, 2)):
        weights = [Decimal(-2 * squared).exp() for squared in column]
        assert value == pytest.approx(float(sum(w * Decimal(t) for w, t in zip(weights, y)) / sum(weights)))


@pytest.mark.parametrize("gamma", [0.1, 5])
def test_leave_one_out_agrees_with_scikit_learn(gamma):
    rng = np.random.default_rng(0)
    X, y = np.repeat(rng.normal(size=(6, 2)), 2, axis=0), rng.normal(size=12)
    model = KNeighborsRegressor(11, weights=lambda distances: np.exp(-gamma * distances**2))
    expected = np.mean((cross_val_predict(model, X, y, cv=LeaveOneOut()) - y) ** 2)
    assert models.leave_one_out(cdist(X, X, "sqeuclidean"), y, np.array([gamma])) == pytest.approx([expected])


def test_loss_and_probabilities_agree_with_scipy_without_overflow():
    scores = np.array([-1e6, -800, -30, -1, 0, 1, 30, 800, 1e6])
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        assert np.allclose(models.log_loss(-np.ones(9), scores), -log_expit(-scores), rtol=1e-12, atol=0)
        assert np.allclose(models.probabilities(np.eye(9), scores, 0), expit(scores), rtol=0, atol=1e-15)


@pytest.mark.parametrize("seed", range(5))
def test_gradient_agrees_with_finite_differences(seed):
    X, y = unbalanced_rings(seed)
    K, point, h = rbf_kernel(X, X, 1), np.random.default_rng(seed).normal(size=len(y) + 1), 1e-5

    def objective(v):
        return models.logistic_objective(K, y, v[:-1], v[-1], 2.5)

    differences = [(objective(point + e) - objective(point - e)) / (2 * h) for e in h * np.eye(len(point))]
    assert np.allclose(
        np.append(*models.logistic_gradient(K, y, point[:-1], point[-1], 2.5)), differences, atol=1e-6
    )


@pytest.mark.parametrize("C", [0.1, 1, 30])
def test_fit_agrees_with_scikit_learn_on_explicit_features(C):
    (X, y), (Z, _) = unbalanced_rings(0), unbalanced_rings(1)
    beta, b = models.fit_logistic(polynomial_kernel(X, X, 2, 0), y, C)
    expected = LogisticRegression(C=C, tol=1e-10).fit(quadratic_map(X), y).predict_proba(quadratic_map(Z))
    assert np.allclose(
        models.probabilities(polynomial_kernel(X, Z, 2, 0), beta, b), expected[:, 1], atol=1e-3
    )


@pytest.mark.parametrize("gamma, C", [(0.1, 0.1), (1, 3), (30, 100)])
def test_fit_is_stationary_and_lies_strictly_inside_the_dual_box(gamma, C):
    X, y = unbalanced_rings(0)
    K = rbf_kernel(X, X, gamma)
    beta, b = models.fit_logistic(K, y, C)
    assert np.abs(np.append(*models.logistic_gradient(K, y, beta, b, C))).max() < 3e-3 * C
    assert np.allclose(y * beta, C * expit(-y * (K @ beta + b)), rtol=0, atol=1e-4 * C)
    assert np.all((y * beta > 0) & (y * beta < C))
