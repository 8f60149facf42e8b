"""Least squares, the pseudo-inverse and feature maps."""

import numpy as np

from course.arrays import Array


def mean_squared_error(X: Array, y: Array, w: Array) -> float:
    """The mean of the squared residuals of the weights w.

    X: (n, d). y: (n,). w: (d,). Returns a number.
    """
    residuals = X @ w - y
    return np.mean(residuals**2)


def error_gradient(X: Array, y: Array, w: Array) -> Array:
    """The gradient of the mean squared error with respect to w.

    X: (n, d). y: (n,). w: (d,). Returns (d,).
    """
    residuals = X @ w - y
    return 2 / len(y) * X.T @ residuals


def normal_equations(X: Array, y: Array) -> Array:
    """The weights at which the gradient is zero.

    X: (n, d), with independent columns. y: (n,). Returns (d,).
    """
    return np.linalg.inv(X.T @ X) @ X.T @ y


def pseudo_inverse(X: Array) -> Array:
    """The matrix that turns any targets into the shortest of the best weights.

    X: (n, d), of any shape and rank. Returns (d, n).
    """
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    keep = sigma > max(X.shape) * np.finfo(float).eps * sigma[0]
    return Vt[keep].T @ np.diag(1 / sigma[keep]) @ U[:, keep].T


def least_squares(X: Array, y: Array) -> tuple[Array, float]:
    """Fit f(x) = w·x + b with the least mean squared error.

    X: (n, d), of any rank, with no column of ones added. y: (n,). Returns (w, b): an array (d,) and a number.
    """
    with_ones = np.column_stack([np.ones(len(X)), X])
    weights = pseudo_inverse(with_ones) @ y
    return weights[1:], weights[0]


def square_features(X: Array) -> Array:
    """Map each point (x1, x2) to the squares of its coordinates.

    X: (n, 2). Returns (n, 2).
    """
    return X**2


def polynomial_features(x: Array, degree: int) -> Array:
    """Map each number in x to its powers, from the first up to `degree`.

    x: (n,), perhaps of integers. degree: 1 or more. Returns (n, degree).
    """
    return x.astype(float)[:, None] ** np.arange(1, degree + 1)


def standardise(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    """Shift and scale the columns of both sets by the mean and deviation of the training set.

    X_train: (n, d). X_test: (n_test, d). Returns (Z_train, Z_test), of the same shapes.
    """
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0)
    deviation = np.where(deviation > 0, deviation, 1)
    return (X_train - mean) / deviation, (X_test - mean) / deviation
