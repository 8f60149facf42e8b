"""A small decision-tree learner, whose trees 09_pac bounds."""

from typing import Any

import numpy as np

from course.arrays import Array


def tree_errors(X: Array, y: Array, X_test: Array, y_test: Array) -> tuple[Array, Array]:
    """Grow a tree on Boolean features, always by the split that most lowers the Gini impurity, until none
    does. Returns its training and test errors with 1, 2, ... leaves."""

    def impurity(size: Array, total: Array) -> Array:
        return size - total**2 / np.maximum(size, 1)

    def leaf(rows: Array, test_rows: Array) -> dict[str, Any]:
        ones, total = X[rows].sum(axis=0), y[rows] @ X[rows]
        size, whole = rows.sum(), y[rows].sum()
        gains = impurity(size, whole) - impurity(ones, total) - impurity(size - ones, whole - total)
        label = 1 if whole >= 0 else -1
        mistakes = np.sum(y[rows] != label), np.sum(y_test[test_rows] != label)
        return {"rows": (rows, test_rows), "gains": gains.round(9), "mistakes": mistakes}

    leaves, history = [leaf(np.ones(len(y), bool), np.ones(len(y_test), bool))], []
    while True:
        history.append(np.sum([each["mistakes"] for each in leaves], axis=0))
        best = leaves.pop(int(np.argmax([each["gains"].max() for each in leaves])))
        if best["gains"].max() <= 0:
            train, test = np.transpose(history)
            return train / len(y), test / len(y_test)
        (rows, test_rows), feature = best["rows"], np.argmax(best["gains"])
        leaves += [leaf(rows & (X[:, feature] == v), test_rows & (X_test[:, feature] == v)) for v in (0, 1)]
