"""Model-written answers to 00_getting_started."""

from tests.answers import Samples

samples = Samples("00_getting_started")
right, wrong = samples.right, samples.wrong

right("vector_length", "return sum(entry**2 for entry in v) ** 0.5")
right("vector_length", "import math\nreturn math.sqrt(np.dot(v, v))")
wrong("vector_length", "no-root", "return v @ v")
wrong("vector_length", "root-then-sum", "return np.sqrt(v**2).sum()")
wrong("vector_length", "no-sum", replace=("@", "*"))
wrong("vector_length", "counts-entries", "return len(v)")
wrong("vector_length", "sum-then-square", "return np.sqrt(np.sum(v) ** 2)")
wrong("vector_length", "caret", "return np.sqrt(np.sum(v ^ 2))")
wrong("vector_length", "returns-none", replace=("return np.sqrt(v @ v)", "print(np.sqrt(v @ v))"))
wrong("vector_length", "ruled-out", "return np.linalg.norm(v)")
wrong("vector_length", "ruled-out", "import scipy.linalg\nreturn scipy.linalg.norm(v)")

right("centre_columns", "return np.column_stack([column - sum(column) / len(column) for column in X.T])")
right("centre_columns", "X = X.astype(float)\nX -= X.mean(axis=0, keepdims=True)\nreturn X")
wrong("centre_columns", "wrong-axis", replace=("axis=0", "axis=1"))
wrong("centre_columns", "wrong-axis", replace=("axis=0", "axis=1, keepdims=True"))
wrong("centre_columns", "no-axis", replace=("axis=0", ""))
wrong("centre_columns", "means-down-the-rows", replace=("axis=0)", "axis=0)[:, None]"))
wrong("centre_columns", "means-only", replace=("X - ", ""))
wrong("centre_columns", "reversed", "return X.mean(axis=0) - X")
wrong("centre_columns", "changed-input", "X -= X.mean(axis=0)\nreturn X")
wrong("centre_columns", "integer-array", "Z = X.copy()\nZ -= X.mean(axis=0)\nreturn Z")
wrong("centre_columns", "integer-array", "Z = np.zeros_like(X)\nZ[:] = X - X.mean(axis=0)\nreturn Z")

right("squared_distances", "return [[vector_length(x - z) ** 2 for z in Z] for x in X]")
right("squared_distances", "return (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * X @ Z.T")
right("squared_distances", "return np.linalg.norm(X[:, None] - Z, axis=-1) ** 2")
wrong("squared_distances", "shapes-do-not-broadcast", "return np.sum((X - Z) ** 2, axis=1)")
wrong("squared_distances", "not-squared", "return np.linalg.norm(X[:, None] - Z, axis=-1)")
wrong("squared_distances", "transposed", "return np.sum((X - Z[:, None]) ** 2, axis=2)")
wrong("squared_distances", "sums-over-examples", replace=("axis=2", "axis=1"))
wrong("squared_distances", "no-axis", replace=(", axis=2", ""))
wrong("squared_distances", "sum-then-square", replace=("**2, axis=2)", ", axis=2) ** 2"))
wrong("squared_distances", "ruled-out", "from scipy.spatial.distance import cdist\nreturn cdist(X, Z) ** 2")
