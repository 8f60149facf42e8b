import numpy as np
import pytest
from sklearn.svm import SVC

from course import datasets
from course.qp import Infeasible, QPError, Unbounded, solve_qp
from course.toolbox import fit_svm, gram


def hard_margin_primal(X, y):
    d = X.shape[1]
    G = -y[:, None] * np.column_stack([X, np.ones(len(y))])
    return solve_qp(np.diag([1.0] * d + [0.0]), np.zeros(d + 1), G, -np.ones(len(y)))


def hard_margin_dual(X, y):
    return solve_qp(np.outer(y, y) * (X @ X.T), -np.ones(len(y)), A=y, c=0, lower=0)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
@pytest.mark.parametrize("C", [1e-4, 1e-2, 1, 100, 1e4])
def test_soft_margin_duality_gap_closes(kernel, C):
    for seed in range(6):
        X, y = datasets.blobs(61, separation=seed, seed=seed)
        X[3] = X[0]
        K = gram(X, X, kernel)
        alpha, b = fit_svm(K, y, C)
        norm = (alpha * y) @ K @ (alpha * y)
        primal = norm / 2 + C * np.maximum(0, 1 - y * (K @ (alpha * y) + b)).sum()
        assert alpha.sum() - norm / 2 == pytest.approx(primal, rel=1e-3)


def test_scores_agree_with_libsvm():
    X, y = datasets.rings(noise=0.3)
    K = gram(X, X, gamma=2)
    alpha, b = fit_svm(K, y, 3)
    expected = SVC(C=3, gamma=2, tol=1e-8).fit(X, y).decision_function(X)
    np.testing.assert_allclose(K @ (alpha * y) + b, expected, atol=1e-4)


def test_hard_margin_primal_and_dual_agree_on_unscaled_penguins():
    X, y = datasets.penguins("Adelie", "Gentoo")
    np.testing.assert_allclose(hard_margin_primal(X, y)[:2], (hard_margin_dual(X, y) * y) @ X, rtol=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_overlapping_classes_are_reported(seed):
    X, y = datasets.blobs(60, separation=1.5, seed=seed)
    with pytest.raises(Infeasible, match="no hyperplane"):
        hard_margin_primal(X, y)
    with pytest.raises(Unbounded, match="separates"):
        hard_margin_dual(X, y)


def test_program_without_inequalities():
    np.testing.assert_allclose(solve_qp(np.eye(2), [0, 0], A=[1, 1], c=2), [1, 1])
    np.testing.assert_allclose(solve_qp(np.eye(2), [1, -2]), [-1, 2])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((-np.eye(2), [0, 0]), "not positive semi-definite"),
        ((np.eye(3), [0, 0]), r"P should have shape \(2, 2\)"),
        ((np.eye(2), [0, np.nan]), "q holds NaN"),
        ((np.eye(2), [0, 0], np.eye(2)), "G and h together"),
    ],
)
def test_malformed_programs_name_the_cause(arguments, cause):
    with pytest.raises(QPError, match=cause):
        solve_qp(*arguments)
