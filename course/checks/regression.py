"""Visible checks and hints for 02_regression."""

import numpy as np

from course.arrays import Array
from course.engine import Answer, Exercises, Mistake, Reply

exercises = Exercises()

READY_MADE = (
    "numpy.linalg.pinv",
    "numpy.linalg.lstsq",
    "scipy.linalg.pinv",
    "scipy.linalg.pinvh",
    "scipy.linalg.lstsq",
    "scipy.sparse.linalg.lsqr",
    "scipy.sparse.linalg.lsmr",
    "scipy.optimize",
    "course.qp",
)

# X, y and w, with residuals 1, 4 and 1.
THREE_POINTS = np.array([[1.0, 0], [1, 1], [1, 3]]), np.array([1.0, -1, 4]), np.array([2.0, 1])

ENTRYWISE = Mistake(
    "entrywise-product",
    "Two arrays of different shapes are combined entry by entry. `*` does that; the matrix product is `@`.",
)
TRANSPOSES = Mistake(
    "transposes",
    "The shapes in a matrix product do not fit. Rows are examples, so `X` is (n, d) and `X.T` is (d, n). In "
    "`A @ B`, the last length of `A` must equal the first length of `B`.",
)
PRODUCTS = {"broadcast": ENTRYWISE, "matmul": TRANSPOSES, "not aligned": TRANSPOSES}
ALL_PAIRS = Mistake(
    "column-minus-vector",
    "Every prediction is compared with every target. An (n, 1) column and an (n,) vector broadcast to an "
    "(n, n) table. Keep both as (n,).",
)
NOT_SQUARE = Mistake(
    "inverts-rectangle", "Only a square matrix can have an inverse, and X is n × d. XᵀX is d × d."
)
NEEDS_FULL_RANK = Mistake(
    "needs-full-rank",
    "This inverts a matrix that has no inverse here. The formula with (XᵀX)⁻¹ needs independent columns; the "
    "pseudo-inverse from the SVD does not.",
)
CARET = Mistake("caret", "In Python `^` is not a power. Write `**`.")
POWERS = {"xor": CARET, "for ^": CARET}
CONSTANT_COLUMN = Mistake(
    "constant-column",
    "A column that is constant in the training set is divided by 0, or by something tiny. Divide it by 1.",
)


def near(actual: Array, expected: Array, tolerance: float = 1e-6) -> bool:
    """Whether two arrays agree to within a fraction of the largest expected entry."""
    return bool(np.abs(actual - expected).max() <= tolerance * np.abs(expected).max())


def same_features(Z: Array, expected: Array) -> bool:
    """Whether two feature matrices agree but for the order of their columns, or any other rotation."""
    return Z.shape == expected.shape and near(Z @ Z.T, expected @ expected.T, 1e-9)


def require_features(reply: Reply, expected: Array, known: dict[Mistake, Array] | None = None) -> None:
    """Fail unless the reply holds the `expected` features. `known` gives those of each mistake."""
    message = "These are not the features that the statement defines."
    for mistake, features in (known or {}).items():
        if reply.resembles(features) or reply.resembles(features[..., ::-1]):
            reply.fail(message, mistake, expected=expected)
    if not same_features(reply.array(*expected.shape), expected):
        reply.fail(message, expected=expected)


def linear_model(reply: Reply, d: int) -> tuple[Array, float]:
    """The `(w, b)` that a reply holds."""
    w, b = reply.parts("w", "b")
    return w.array(d), b.number()


@exercises.add(
    hints=[
        "One matrix product gives all n predictions. What shape is it, and what shape is `y`?",
        "Three steps: the n residuals, their squares, and the mean of those.",
    ]
)
def mean_squared_error(f: Answer) -> None:
    f(*THREE_POINTS, crashes=POWERS | PRODUCTS).equals(
        6,
        "The residuals are 1, 4 and 1.",
        {
            Mistake("sum-for-mean", "This is the sum of the squares. Divide it by n."): 18,
            Mistake("wrong-count", "The sum is divided by 2 here. Divide by the number of examples, 3."): 9,
            Mistake("halved", "This is half the mean. Some books use 1/(2n); we use 1/n."): 3,
            Mistake("root", "This is the root of the mean squared error. Leave the root out."): 2.44949,
            Mistake("norm-not-squared", "The length of the residual vector is not squared."): 1.41421,
            Mistake("not-squared", "The residuals are averaged without being squared."): 2,
            Mistake("square-of-mean", "The mean is taken first and then squared. Square first."): 4,
            ALL_PAIRS: 9.77778,
        },
    )


@exercises.add(
    hints=[
        "Follow the shapes: the residuals are (n,) and the gradient is (d,). Which matrix turns one into the "
        "other?",
        "Entry j is the dot product of column j of X with the residuals, times a constant. The constant has "
        "a 2 from the square and an n from the mean.",
    ]
)
def error_gradient(f: Answer) -> None:
    f(*THREE_POINTS, crashes=PRODUCTS).equals(
        [4, 14 / 3],
        "The residuals are 1, 4 and 1, and their dot products with the columns of X are 6 and 7.",
        {
            Mistake("no-two", "The factor 2, from differentiating the square, is missing."): [2, 7 / 3],
            Mistake("no-mean", "The factor 1/n is missing: this is the gradient of the sum."): [12, 14],
            Mistake("no-factor", "The factor 2/n is missing, or n is not the number of rows."): [6, 7],
            Mistake("downhill", "The sign is reversed. A residual is prediction minus target."): [
                -4,
                -14 / 3,
            ],
            ENTRYWISE: np.array([[2, 8, 2], [0, 8, 6]]) / 3,
            ALL_PAIRS: np.array([[14, 26, -4], [28, 44, 4]]) / 3,
        },
        rtol=1e-5,
    )


@exercises.add(
    hints=[
        "The equations have the form A w = c. What are A and c, and what are their shapes?",
        "`np.linalg.solve(A, c)` solves A w = c, and `np.linalg.inv(A)` is the inverse. `1 / A` and "
        "`A ** -1` are not: they act on each entry.",
    ],
    ruled_out=READY_MADE,
)
def normal_equations(f: Answer) -> None:
    X, y = np.array([[1.0, 0], [2, 1], [0, 0], [1, 2]]), np.array([2.0, 3, 1, 4])
    reciprocal = Mistake(
        "entrywise-inverse", "`1 / A` and `A ** -1` invert each entry. That is not the inverse of the matrix."
    )
    outer = Mistake("wrong-square", "XXᵀ is n × n, and singular when n > d. The equations use XᵀX, d × d.")
    reply = f(X, y, crashes={"square": NOT_SQUARE, "Singular": outer, **PRODUCTS})
    reply.equals(
        [8 / 7, 9 / 7],
        "Here XᵀX = [[6, 4], [4, 5]] and Xᵀy = [12, 11].",
        {
            reciprocal: [4.75, 5.2],
            Mistake("no-inverse", "XᵀX multiplies Xᵀy. It is its inverse that should."): [116, 103],
            ENTRYWISE: np.array([[30, -22], [-24, 33]]) / 7,
            Mistake("adds-ones", "A column of ones is added. Use X as it is given."): [11 / 9, 4 / 9, 10 / 9],
        },
    )


def _full_rank(f: Answer) -> None:
    X = np.array([[1.0, 0, 2], [1, 1, 0], [0, 2, 1], [1, 0, 1]])
    expected = np.array([[0, 26, -13, 13], [-6, 9, 15, -3], [15, -16, 8, 1]]) / 39
    factors = Mistake(
        "factor-shapes",
        "The shapes of two arrays do not fit together. With `full_matrices=False`, `svd` returns shapes "
        "(n, k), (k,) and (k, d), where k = min(n, d). The singular values come as a vector, not a matrix.",
    )
    reply = f(X, crashes={"square": NOT_SQUARE, **dict.fromkeys(PRODUCTS, factors)})
    if reply.resembles(expected.T):
        transposed = Mistake("transposed", "This is the transpose of X⁺. Each term is v uᵀ, not u vᵀ.")
        reply.fail("For an (n, d) matrix the result is (d, n).", transposed, expected=expected)
    P = reply.array(3, 4)
    if not near(P, expected) and near(P.T @ P, expected.T @ expected):
        turned = Mistake(
            "v-for-vt",
            "The singular values are right but the directions are not. The vectors v are the rows of the "
            "last array that `np.linalg.svd` returns, not its columns.",
        )
        reply.fail("With independent columns, X⁺X should be the identity.", turned, expected=expected)
    not_inverted = Mistake("not-inverted", "This is Xᵀ. Each singular value should become its reciprocal.")
    reply.equals(expected, "With independent columns, X⁺X should be the identity.", {not_inverted: X.T})


def _any_rank(f: Answer) -> None:
    no_cutoff = Mistake(
        "divides-by-zero", "A singular value of 0 is inverted. Leave its term out of the sum."
    )
    reply = f(np.array([[1.0, 0], [2, 0], [2, 0]]), crashes={"Singular": NEEDS_FULL_RANK})
    reply.array(2, 3, nan=no_cutoff)
    reply.equals(np.array([[1, 2, 2], [0, 0, 0]]) / 9, "The singular values are 3 and 0.")
    X = np.array([[1.0, 2, 3], [4, 5, 9], [2, 0, 2], [1, 1, 2]])
    expected = np.array([[-53, -8, 166, 15], [58, 31, -152, -9], [5, 23, 14, 6]]) / 393
    dust = Mistake(
        "inverts-rounding-error",
        "A singular value that should be 0 comes out as a tiny rounding error, and is inverted. Compare with "
        "the cut-off, not with 0.",
    )
    reply = f(X, crashes={"Singular": NEEDS_FULL_RANK})
    message = "The third column is the sum of the first two, so the rank is 2."
    reply.require(np.abs(reply.array(3, 4)).max() < 1e6, message, {dust: True})
    reply.equals(expected, message)
    reply = f(np.array([[1.0, 2, 0], [0, 1, 1]]), crashes={"Singular": NEEDS_FULL_RANK})
    reply.equals(np.array([[2, -2], [2, 1], [-2, 5]]) / 6, "This matrix has more columns than rows.")


def _any_scale(f: Answer) -> None:
    lost = Mistake(
        "small-value-lost",
        "A small but real singular value is lost. Either the cut-off is too high, or the work goes through "
        "XᵀX, which squares the singular values and drowns the small ones in rounding error.",
    )
    X = np.array([[1, 1], [1e-8, -1e-8]])
    expected = np.array([[0.5, 5e7], [0.5, -5e7]])
    reply = f(X, crashes={"Singular": lost})
    P = reply.array(2, 2, nan=lost)
    if not near(P, expected, 1e-5):
        message = "The smaller singular value is 1e-8 times the larger, far above the cut-off."
        reply.fail(message, lost if np.abs(P).max() < 4e7 else None, expected=expected)
    fixed = Mistake(
        "fixed-cutoff",
        "The cut-off is a fixed number, so the result depends on the units of X. Make it proportional to "
        "the largest singular value.",
    )
    reply = f(np.diag([2e-20, 1e-20]))
    expected = np.diag([5e19, 1e20])
    if not near(P := reply.array(2, 2), expected):
        message = "Both singular values are tiny, but neither is small beside the other."
        reply.fail(message, fixed if np.abs(P).max() < 1e19 else None, expected=expected)
    inclusive = Mistake(
        "keeps-the-cutoff", "Here the cut-off is itself 0. Keep only values strictly above it."
    )
    reply = f(np.zeros((2, 3)))
    reply.array(3, 2, nan=inclusive)
    reply.equals(np.zeros((3, 2)), "A matrix of zeros has rank 0, so the sum has no terms.")


@exercises.add(
    hints=[
        "Print the three shapes that `np.linalg.svd(X, full_matrices=False)` returns for a 4 × 3 matrix. The "
        "vectors u are the columns of the first array, and the vectors v are the rows of the last.",
        "The singular values come largest first, so the cut-off needs only the first. Comparing them with it "
        "gives a Boolean mask of the terms to keep.",
        "Each term of the sum is a whole (d, n) matrix: `np.outer(a, b)` is a bᵀ. With no term, the sum is zeros.",
    ],
    ruled_out=READY_MADE,
)
def pseudo_inverse(f: Answer) -> None:
    _full_rank(f)
    _any_rank(f)
    _any_scale(f)


@exercises.add(
    hints=[
        "The bias is the weight of one more feature, which is 1 for every example. `np.column_stack` can "
        "attach it.",
        "The pseudo-inverse of the widened matrix turns y into d + 1 numbers. One of them is b: which one "
        "depends on where you put the ones.",
    ]
)
def least_squares(f: Answer) -> None:
    X, y = np.array([[1.0, 0], [2, 1], [0, 3], [3, 2]]), np.array([102.0, 101, 91, 100])
    reply = f(X, y, crashes=PRODUCTS)
    message = "These targets are exactly 2·x₁ − 3·x₂ + 100."
    wrong_end = Mistake("bias-from-wrong-end", "The ones are at one end of X, but b is read from the other.")
    inside = Mistake("bias-inside-w", "`w` still holds the bias. Return the d weights and b separately.")
    for mistake, output in [
        (wrong_end, ([100, 2], -3)),
        (wrong_end, ([-3, 100], 2)),
        (inside, ([100, 2, -3], 100)),
        (inside, ([2, -3, 100], 100)),
    ]:
        if reply.resembles(output):
            reply.fail(message, mistake, expected=([2.0, -3.0], 100.0))
    twice = Mistake("ones-twice", "The ones are added twice, so two weights share the bias. Add them once.")
    reply.equals(
        ([2.0, -3.0], 100.0),
        message,
        {
            Mistake("no-ones", "The fit is forced through the origin. Add the ones."): (
                [322 / 11, 267 / 11],
                0,
            ),
            Mistake(
                "bias-is-mean",
                "b is the mean of y, which is right only for centred features. Subtract w·(the mean row).",
            ): ([2, -3], 98.5),
            twice: ([2, -3], 50),
        },
    )
    X, y = np.array([[0.0, 0], [1, 1], [1, 1], [2, 2]]), np.array([1.0, 0, 2, 5])
    reply = f(X, y, crashes={"Singular": NEEDS_FULL_RANK})
    w, b = linear_model(reply, 2)
    message = "The two features are equal. Many weights are best, but all of them predict 0, 2, 2 and 4."
    reply.require(near(X @ w + b, np.array([0, 2, 2, 4])), message)


@exercises.add(
    hints=[
        "Each entry of the result depends on one entry of X, the one in the same place.",
        "NumPy's arithmetic operators act on every entry at once, so you need no loop and no matrix product.",
    ]
)
def square_features(f: Answer) -> None:
    X = np.array([[3.0, -1], [0.5, 2], [-2, 0]])
    require_features(
        f(X, crashes=POWERS),
        np.array([[9, 1], [0.25, 4], [4, 0]]),
        {
            Mistake("doubled", "The coordinates are doubled, not squared."): 2 * X,
            Mistake("summed", "The two squares are added. Keep them as two features."): np.array(
                [10, 4.25, 4]
            ),
            Mistake("matrix-product", "These are dot products of rows. Square each entry instead."): X @ X.T,
        },
    )


@exercises.add(
    hints=[
        "Column k of the result is the whole of x raised to one power. Which powers does your `range` give?",
        "Convert x to floats first. Then stack a list of columns, or broadcast an (n, 1) column against a "
        "vector of exponents.",
    ]
)
def polynomial_features(f: Answer) -> None:
    x = np.array([2.0, -1, 0.5, 3])
    table = np.array([[1, 2, 4, 8], [1, -1, 1, -1], [1, 0.5, 0.25, 0.125], [1, 3, 9, 27]])
    flat = Mistake(
        "not-a-column",
        "x and the exponents are paired off. For a table of all pairs, make x an (n, 1) column.",
    )
    require_features(
        f(x, 3, crashes={**POWERS, "broadcast": flat}),
        table[:, 1:],
        {
            Mistake("with-ones", "The power 0 is included. `least_squares` adds the ones itself."): table,
            Mistake("starts-at-zero", "The powers run from 0 to degree − 1, not 1 to degree."): table[:, :3],
            Mistake("one-short", "The last power is missing: `range(1, p)` stops before p."): table[:, 1:3],
            Mistake("examples-in-columns", "Each example has a column. It should have a row."): table[
                :, 1:
            ].T,
        },
    )
    overflow = Mistake(
        "integer-overflow",
        "Powers of NumPy integers wrap round, without a warning, beyond about 9e18. Convert x to floats "
        "before you raise it to a power.",
    )
    reply = f(np.array([1000]), 7)
    largest = np.abs(reply.array(1, 7)).max()
    right = same_features(reply.array(1, 7), np.array([[1e3, 1e6, 1e9, 1e12, 1e15, 1e18, 1e21]]))
    reply.require(right, "Here x holds integers, and 1000⁷ is 1e21.", {overflow: largest < 1e19})


@exercises.add(
    hints=[
        "You need just two vectors of shape (d,), and both come from `X_train` alone.",
        "Before dividing, replace each deviation of 0 by 1; `np.where` can do that. Then apply the same "
        "shift and the same division to both arrays.",
    ]
)
def standardise(f: Answer) -> None:
    train, test = np.array([[1.0, 10], [1, 50], [5, 10], [5, 50]]), np.array([[7.0, 40], [3, 0], [11, 70]])
    Z, Z_test = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([[2, 0.5], [0, -1.5], [4, 2]])
    reply = f(train, test)
    message = "The training columns have means 3 and 30, and standard deviations 2 and 20."
    first, second = reply.parts("Z_train", "Z_test")
    refitted = Mistake(
        "refitted",
        "The test set is standardised with its own mean or deviation. Then one example's features depend on "
        "which others are tested with it. Use the training set's.",
    )
    pooled = Mistake(
        "pooled", "The mean and deviation come from both sets together, so the test set leaks into training."
    )
    one_mean = Mistake("no-axis", "One mean and deviation serve all columns. Each column needs its own.")
    for part, row, mistake in [
        (second, [0, 0.116248], refitted),
        (second, [0, 0.166667], refitted),
        (second, [1.224745, 0.348743], refitted),
        (second, test[0], Mistake("test-untouched", "The test set comes back as it was. Transform it too.")),
        (first, [-1.131505, -0.939552], pooled),
        (first, [-0.790724, -0.331594], one_mean),
        (first, [-0.5, -0.05], Mistake("variance", "This divides by the variance, not by its square root.")),
        (first, [-0.866025] * 2, Mistake("n-minus-one", "The deviation divides by n − 1. Here we use n.")),
    ]:
        if np.allclose(part.array(None, 2)[0], row, rtol=1e-4):
            reply.fail(message, mistake, expected=(Z, Z_test))
    reply.equals((Z, Z_test), message)
    reply = f(np.array([[1, 4], [5, 4]]), np.array([[9, 6]]))
    first, second = reply.parts("Z_train", "Z_test")
    first.array(2, 2, nan=CONSTANT_COLUMN)
    message = "The second training column is constant, so it is only shifted."
    reply.require(
        np.abs(second.array(1, 2, nan=CONSTANT_COLUMN)).max() < 1e3, message, {CONSTANT_COLUMN: True}
    )
    unscaled = Mistake("none-scaled", "One constant column stops every column from being scaled.")
    reply.equals(([[-1, 0], [1, 0]], [[3, 2]]), message, {unscaled: ([[-2, 0], [2, 0]], [[6, 2]])})
