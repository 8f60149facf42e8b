"""Visible checks and hints for 01_perceptron."""

import numpy as np

from course.arrays import Array
from course.engine import Answer, Exercises, Mistake, Reply

exercises = Exercises()

SOLVERS = ("scipy.optimize", "course.qp")

# Each example has an axis to itself, so the number of non-zero weights is the number of updates.
OWN_AXES = 5 * np.eye(7), np.array([-1.0, -1, -1, 1, -1, 1, 1])

NO_BIAS = Mistake("no-bias", "The bias plays no part. It is the weight of a feature that is always 1.")
NEVER_STARTS = Mistake(
    "never-starts",
    "Nothing moves from w = 0. There every score is exactly 0, so a test with `< 0` finds no mistake. "
    "Count a score of 0 as a mistake, and use the same test wherever you need one.",
)
INTEGER_WEIGHTS = Mistake(
    "integer-weights",
    "The weights are kept in an integer array, which cannot hold fractions. `np.zeros_like` and `.copy()` "
    "keep the type of the array they are given; `np.zeros(d)` and `w + ...` give floats when needed.",
)
IGNORES_CAP = Mistake(
    "ignores-cap", "No line separates these points, so only `max_updates` can end the loop, and it does not."
)
COUNTS_SWEEPS = Mistake(
    "too-many-updates",
    "It makes more than `max_updates` updates. Count each change of the weights, not each sweep, and stop "
    "in the middle of a sweep when the count is reached.",
)
COUNTS_VISITS = Mistake(
    "too-few-updates",
    "It stops before `max_updates` updates although mistakes remain. Looking at an example that is already "
    "right is not an update.",
)


def hyperplane(reply: Reply, d: int) -> tuple[Array, float]:
    """The `(w, b)` that a reply holds."""
    w, b = reply.parts("w", "b")
    return w.array(d), b.number()


def count_errors(X: Array, y: Array, w: Array, b: float) -> int:
    return int(np.sum((X @ w + b >= 0) != (y > 0)))


@exercises.add(
    hints=[
        "Axis 0 runs over the images, axis 1 over rows and axis 2 over columns. Only axis 0 survives.",
        "`np.flip(images, axis=k)` mirrors every image at once. `mean` accepts a tuple of axes.",
        "Find three arrays of shape (n,): the intensity and the two asymmetries. Combine the last two, and "
        "let `np.column_stack` set the results side by side.",
    ]
)
def digit_features(f: Answer) -> None:
    images = np.array([[[1, 0, 0.4], [0.6, 0.2, 0]], [[0.5, 0.5, 0.5], [0, 0, 0]], [[0.9, 0.3, 0]] * 2])
    intensity, symmetry = np.array([11 / 30, 0.25, 0.4]), np.array([-11 / 30, -0.25, -0.3])
    one_mirror = Mistake("one-mirror", "Symmetry uses only one mirror. Average left–right and up–down.")
    totals = Mistake("sum-for-mean", "The pixels are added up. Both features are means over the pixels.")
    known = [
        (0, 6 * intensity, totals),
        (0, intensity / 255, Mistake("rescaled", "Pixels already run from 0 to 1. Do not divide by 255.")),
        (0, symmetry, Mistake("swapped", "The columns are swapped: intensity comes first.")),
        (1, 6 * symmetry, totals),
        (1, [-0.4, 0, -0.6], one_mirror),
        (1, [-1 / 3, -0.5, 0], one_mirror),
        (1, -symmetry, Mistake("asymmetry", "This is the asymmetry. Symmetry is its negative.")),
        (1, 2 * symmetry, Mistake("not-averaged", "The two asymmetries are added but not halved.")),
        (1, [0, 0, 0], Mistake("no-abs", "Without the absolute value, the differences cancel in pairs.")),
        (1, [-7 / 15, -0.5, -0.6], Mistake(
            "rotated",
            "Both axes are reversed at once, as happens when a flattened image is reversed. That turns the "
            "image upside down. Mirror one axis at a time.",
        )),
        (1, [-4 / 15, -0.25, -0.1], Mistake(
            "flips-the-stack",
            "One flip reverses the order of the images. On a stack, `np.flipud` acts on axis 0 and "
            "`np.fliplr` on axis 1; the rows and columns are axes 1 and 2.",
        )),
    ]  # fmt: skip
    reply = f(images)
    features, expected = reply.array(3, 2), np.column_stack([intensity, symmetry])
    for column, values, mistake in known:
        if np.allclose(features[:, column], values):
            reply.fail(f"Column {column} is not as defined.", mistake, expected=expected)
    reply.equals(expected)


@exercises.add(
    hints=[
        "First find all n scores at once, with one matrix product.",
        "`np.sign` gives 0 at 0, which is not a label. `np.where(condition, a, b)` picks entry by entry.",
    ]
)
def predict(f: Answer) -> None:
    X = np.array([[3.0, 1], [0, 2], [1, 1.5], [1, 1]])
    f(X, np.array([2.0, -1]), -1.0).equals(
        [1, -1, -1, 1],
        "The scores are 4, -3, -0.5 and 0.",
        {
            Mistake("sign-of-zero", "A score of 0 gets the label 0, as from `np.sign`."): [1, -1, -1, 0],
            Mistake("tie-negative", "A score of exactly 0 gets -1. In this course it gets +1."): [
                1,
                -1,
                -1,
                -1,
            ],
            Mistake("zero-one", "The labels are 1 and 0, or True and False, not +1 and -1."): [1, 0, 0, 1],
            Mistake("scores", "These are the scores. Turn each into a label."): [4, -3, -0.5, 0],
            Mistake("bias-sign", "The bias is left out or subtracted. The score is w·x + b."): [1, -1, 1, 1],
        },
    )


@exercises.add(
    hints=[
        "There are two cases. One number, the label times the score, tells them apart.",
        "`w += ...` would write into the caller's array. Return a new array instead, and return both "
        "`w` and `b` in either case.",
    ]
)
def perceptron_update(f: Answer) -> None:
    w, x = np.array([1.0, -1]), np.array([2.0, 0.5])
    wrong_way = Mistake(
        "wrong-direction",
        "The step goes the wrong way. It adds y·x with the true label y; the prediction has the other sign.",
    )
    f(w, 0.5, x, -1.0).equals(
        ([-1, -1.5], -0.5),
        "The score is 2 and the label is -1, so this example is a mistake.",
        {
            wrong_way: ([3, -0.5], 1.5),
            NO_BIAS: ([-1, -1.5], 0.5),
            Mistake("bias-step", "The bias moves the wrong way. Its step is y."): ([-1, -1.5], 1.5),
            Mistake("doubled", "The step is y·x, not (y - prediction)·x, which is double."): ([-3, -2], -1.5),
            Mistake(
                "misses-negatives",
                "A mistake on a negative example changes nothing. The labels are +1 and -1, not 1 and 0, "
                "and the test needs the label as well as the score.",
            ): (w, 0.5),
        },
    )
    always = Mistake("always-updates", "It updates on an example that is already right.")
    f(w, 0.5, x, 1.0).equals((w, 0.5), "The score is 2 and the label +1.", {always: ([3, -0.5], 1.5)})
    f(w, -2.0, x, 1.0).equals(([3, -0.5], -1), "With the bias, the score is -0.5.", {NO_BIAS: (w, -2)})
    f(np.zeros(2), 0.0, x, -1.0).equals((-x, -1), "A score of 0 is a mistake.", {NEVER_STARTS: ([0, 0], 0)})
    reply = f(np.array([1, -1]), 0, x, -1, crashes={"Cannot cast": INTEGER_WEIGHTS})
    reply.equals(([-1, -1.5], -1), "Here `w` arrives as integers.", {INTEGER_WEIGHTS: ([-1, -1], -1)})


@exercises.add(
    hints=[
        "Keep a count of updates. There are two ways out: the count reaches `max_updates`, or no example is "
        "a mistake.",
        "An update can spoil an example that was right before. You are done only when all n examples are "
        "right under the same weights.",
        "To sweep, put a loop over the rows inside a loop over sweeps. What tells you that a whole sweep "
        "changed nothing? And where must the count be tested, if it can run out in mid-sweep?",
    ],
    ruled_out=SOLVERS,
)
def perceptron(f: Answer) -> None:
    X, y = np.array([[1.0], [2.0]]), np.array([-1.0, 1])
    early = Mistake(
        "stops-early",
        "It stops while mistakes remain. One sweep is rarely enough, and one right example does not mean "
        "that the others still are.",
    )
    stuck = Mistake("stuck", "The loop never ends. Is the count of updates rising, and is it being tested?")
    reply = f(X, y, hangs=stuck)
    w, b = hyperplane(reply, 1)
    backwards = Mistake(
        "wrong-direction", "The weights run away from the answer. Add y·x; do not subtract it."
    )
    reply.require(
        count_errors(X, y, w, b) == 0,
        "A threshold between 1 and 2 separates these two points, but the result misclassifies one.",
        {
            NEVER_STARTS: not w.any() and b == 0 and not hyperplane(f(X, y, max_updates=1), 1)[0].any(),
            backwards: abs(w[0]) > 100,
            NO_BIAS: b == 0 and hyperplane(f(X, y, max_updates=1), 1)[1] == 0,
            early: True,
        },
    )
    X, y = np.array([[0, 3], [1, 1], [3, 0], [2, 2], [3, 3], [5, 2]]), np.array([-1, -1, -1, 1, 1, 1])
    reply = f(X, y.astype(float), crashes={"Cannot cast": INTEGER_WEIGHTS})
    reply.require(
        count_errors(X, y, *hyperplane(reply, 2)) == 0, "A line separates these points.", {early: True}
    )
    xor = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]])
    hyperplane(f(xor, np.array([-1.0, -1, 1, 1]), max_updates=50, hangs=IGNORES_CAP), 2)
    reply = f(*OWN_AXES, max_updates=3)
    updates = np.count_nonzero(hyperplane(reply, 7)[0])
    message = f"Each update sets one new weight here, so 3 should be non-zero, not {updates}."
    reply.require(updates == 3, message, {COUNTS_SWEEPS: updates > 3, COUNTS_VISITS: updates < 3})


@exercises.add(
    hints=[
        "Both R and μ live in the space with the extra coordinate: points (1, x) and weights (b, w).",
        "R is the largest of n lengths. μ is the smallest of n products, divided by one length.",
    ]
)
def mistake_bound(f: Answer) -> None:
    X, y = np.array([[2.0, 2], [0, 1], [-1, 0]]), np.array([1.0, -1, -1])
    f(X, y, np.array([2.0, 1]), -3.0).equals(
        31.5,
        "Here R = 3 and μ = 2/√14.",
        {
            Mistake("not-squared", "This is R/μ. The bound is its square."): 5.61249,
            Mistake("radius-without-one", "R leaves out the constant feature. Measure (1, x), not x."): 28,
            Mistake("norm-without-bias", "The length of the weights leaves out b. Measure (b, w)."): 11.25,
            Mistake(
                "not-augmented", "Neither length counts the extra coordinate: use (1, x) and (b, w)."
            ): 10,
            Mistake("not-normalised", "μ is not divided by the length of (b, w)."): 2.25,
            Mistake("largest-margin", "μ comes from the farthest example. The nearest one sets it."): 5.04,
        },
    )
    unsigned = Mistake(
        "not-separating", "A hyperplane that misclassifies an example proves nothing. Test μ before squaring."
    )
    reply = f(X, y, np.array([2.0, 1]), 1.0)
    reply.require(reply.resembles(np.inf), "The second example is misclassified: μ < 0.", {unsigned: True})


@exercises.add(
    hints=[
        "Keep two sets of weights: the running ones, which the perceptron rule changes as ever, and the "
        "pocketed ones, which you only replace.",
        "After each update, count the mistakes of the running weights on all n examples, and compare with "
        "the lowest count so far. Never copy the pocket back into the running weights.",
        "If you change `w` in place, `best = w` does not save it: both names refer to one array.",
    ],
    ruled_out=SOLVERS,
)
def pocket(f: Answer) -> None:
    reply = f(*OWN_AXES, max_updates=3)
    updates = np.count_nonzero(hyperplane(reply, 7)[0])
    reply.require(updates <= 3, "Three updates can set only three weights here.", {COUNTS_SWEEPS: True})
    X = np.array([[2.0, 0], [-1, 3], [-4, 1], [4, -1], [1, -4], [3, -2]])
    y = np.array([-1.0, 1, -1, -1, 1, 1])
    f(X, y, max_updates=6, hangs=IGNORES_CAP).equals(
        ([-1, -4], -2),
        "After updates 1 to 6 the running weights make 3, 3, 4, 1, 3 and 3 mistakes, so the fourth are best.",
        {
            Mistake(
                "last-weights",
                "These are the last weights, not the best. You may be returning the running weights, or not "
                "saving the lowest count, or the pocket may be the same array as `w` and change with it.",
            ): ([2, -2], -2),
            Mistake(
                "restarts-sweep",
                "After an update the search starts again from row 0. Carry on from the next row instead.",
            ): ([0, -1], -3),
            Mistake("keeps-worst", "The pocket holds the weights with the most mistakes."): ([-2, 0], -3),
            NEVER_STARTS: ([0, 0], 0),
        },
    )
    reply = f(X, y, max_updates=4)
    late = Mistake(
        "last-update-unseen", "The weights after the final update are never offered to the pocket."
    )
    reply.equals(([-1, -4], -2), "The fourth update gives the best weights.", {late: ([-2, 0], -1)})
    X, y = np.array([[1.0], [2.0]]), np.array([-1.0, 1])
    done = Mistake(
        "no-exit", "Once no mistake is left the count stops rising, so the loop needs another exit."
    )
    reply = f(X, y, hangs=done, crashes={"IndexError": done, "empty": done})
    reply.require(count_errors(X, y, *hyperplane(reply, 1)) == 0, "A threshold separates these two points.")
