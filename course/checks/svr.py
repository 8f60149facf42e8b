"""Visible checks and hints for 07_svr."""

import numpy as np

from course.arrays import Array
from course.engine import Answer, Exercises, Mistake
from course.toolbox import gram

exercises = Exercises()

SOLVERS = ("scipy.optimize", "course.qp", "cvxopt", "cvxpy", "osqp", "qpsolvers", "quadprog")

# The residuals y - predictions are 2, -1.4, 0.3 and -0.4.
TARGETS, PREDICTIONS = np.array([3, 0.6, -1, 2]), np.array([1, 2, -1.3, 2.4])

HALF_TUBE = Mistake(
    "half-tube", "The tube is half as wide as it should be. It reaches ε to each side, so its width is 2ε."
)
NO_EPSILON = Mistake("no-epsilon", "ε plays no part: the result is that of a tube with no width.")
REVERSED_EPSILON = Mistake("reversed-epsilon", "ε is added where it should be subtracted, or the reverse.")
NOT_CLIPPED = Mistake("not-clipped", "Some values are negative. Take the larger of each value and 0.")
MIRRORED = Mistake(
    "mirrored",
    "β has the wrong sign, which mirrors every prediction about b. β = α − α*, and it is positive for a "
    "target that lies above the tube.",
)
TIMES_Y = Mistake(
    "times-y", "β is multiplied by y, as α was in classification. Here β already carries its sign."
)
NO_BIAS = Mistake("no-bias", "The bias is left out. A prediction is Σ βᵢ K(xᵢ, x) + b.")
BIAS_SIGN = Mistake("bias-sign", "The bias has the wrong sign. Some texts subtract it; this course adds it.")
NO_WALLS = Mistake("no-walls", "The walls are ignored. Every βᵢ must stay between −C and C.")
SUM_DRIFTS = Mistake(
    "sum-drifts",
    "The sum of β changes. Shorten the step t first, and then move both variables by that same t, one up "
    "and one down.",
)
INTEGER_BETA = Mistake(
    "integer-beta",
    "Fractions are lost in an integer array. `np.zeros_like(y)` and `y.copy()` keep the type of `y`; "
    "`np.zeros(n)` and `y.astype(float)` give floats.",
)
ZERO_CURVATURE = Mistake(
    "zero-curvature",
    "Two copies of a point have η = 0. The dual then rises in a straight line, so the step goes on to the "
    "nearest stop. Using max(η, 1e-12) achieves that.",
)
NO_FREE_VECTOR = Mistake(
    "no-free-vector",
    "No βᵢ need lie strictly between 0 and ±C, and a mean over none of them is NaN. The highest floor and "
    "the lowest ceiling always exist.",
)
STUCK = Mistake(
    "stuck",
    "The loop never ends. Is g brought up to date after each step? Does the step stop at 0, where the slope "
    "changes? Is the loop's test against `tol`, rather than 0?",
)
IGNORES_TOL = Mistake(
    "ignores-tol", "A smaller `tol` gives no better answer. Stop on `tol`, not on a fixed number or count."
)


def best_bias(K: Array, y: Array, beta: Array, epsilon: float) -> float:
    """A b that minimises the primal objective for this beta."""
    offsets = y - K @ beta
    return float(np.median([offsets - epsilon, offsets + epsilon]))


def duality_gap(K: Array, y: Array, beta: Array, b: float | None, C: float, epsilon: float) -> float:
    """Primal minus dual for a feasible beta, as a sum over examples. With b = None, at the best b."""
    r = y - K @ beta - (best_bias(K, y, beta, epsilon) if b is None else b)
    shares = C * (np.abs(r).clip(epsilon) - epsilon) + beta * (epsilon * np.sign(beta) - r)
    return float(shares.sum())


def certify(f: Answer, K: Array, y: Array, C: float, epsilon: float, tol: float | None = None) -> None:
    """Call `fit_svr`, and fail unless its result is feasible and has a duality gap of at most 2nC·tol."""
    options = {} if tol is None else {"tol": tol}
    crashes = {"Cannot cast": INTEGER_BETA, "ZeroDivisionError": ZERO_CURVATURE}
    reply = f(K, y, C, epsilon, hangs=STUCK, crashes=crashes, **options)
    first, second = reply.parts("beta", "b")
    beta, limit = first.array(len(y)), 2 * len(y) * C * (tol or 1e-3)

    def solves(candidate: Array, width: float = epsilon, box: float = C) -> bool:
        feasible = np.abs(candidate).max() <= box * (1 + 1e-8) and abs(candidate.sum()) <= 1e-6 * box
        return bool(feasible and duality_gap(K, y, candidate, None, box, width) <= limit)

    if not solves(beta):
        truncated = y.dtype.kind == "i" and np.array_equal(beta, beta.round())
        near_misses = {
            MIRRORED: solves(-beta),
            TIMES_Y: solves(beta / y) or solves(beta * np.sign(y)),
            HALF_TUBE: solves(beta, epsilon / 2),
            NO_EPSILON: solves(beta, 0),
            INTEGER_BETA: truncated,
        }
        one_sided = Mistake(
            "one-sided", "No βᵢ is negative. Return α − α*, not α alone or α + α*; its box runs from −C to C."
        )
        inside = np.abs(beta).max() <= C * (1 + 1e-8)
        reply.require(inside, "Some βᵢ lies outside [−C, C].", {**near_misses, NO_WALLS: True})
        known = {**near_misses, one_sided: beta.min() >= 0, SUM_DRIFTS: True}
        reply.require(abs(beta.sum()) <= 1e-6 * C, "The entries of β do not sum to 0.", known)
        early = Mistake(
            "stops-early",
            "β is feasible but can still be improved. Go on until the highest floor is within `tol` of the "
            "lowest ceiling, and check that g still equals y − Kβ when you stop.",
        )
        known = {**near_misses, IGNORES_TOL: tol is not None, early: True}
        reply.require(False, "Whatever b is, the duality gap exceeds 2nC·tol.", known)

    b = second.number(nan=NO_FREE_VECTOR)

    def fits(candidate: float) -> bool:
        return duality_gap(K, y, beta, candidate, C, epsilon) <= limit

    if fits(b):
        return
    free = (np.abs(beta) > 1e-8 * C) & (np.abs(beta) < (1 - 1e-8) * C)
    offsets = y - K @ beta
    bare = [*offsets[free], offsets[free].mean()]  # with none free this is NaN, which matches nothing
    far_edge = (offsets + epsilon * np.sign(beta))[free]
    without_epsilon = Mistake(
        "bias-without-epsilon",
        "b puts a free support vector in the middle of the tube. It lies on an edge: b = gᵢ − ε where βᵢ is "
        "positive, and gᵢ + ε where it is negative.",
    )
    difference = Mistake(
        "bias-from-difference",
        "b is almost 0, as the highest floor less the lowest ceiling is by now. Their midpoint is half their sum.",
    )
    known = {
        NO_BIAS: b == 0,
        BIAS_SIGN: fits(-b),
        without_epsilon: np.isclose(b, bare, rtol=0, atol=2e-3).any(),
        REVERSED_EPSILON: np.isclose(b, [*far_edge, far_edge.mean()], rtol=0, atol=2e-3).any(),
        difference: abs(b) <= (tol or 1e-3),
    }
    reply.fail(
        "β is right, but with this b the duality gap exceeds 2nC·tol.",
        next((mistake for mistake, seen in known.items() if seen), None),
        expected=(beta, best_bias(K, y, beta, epsilon)),
    )


@exercises.add(
    hints=[
        "Start from the size of each residual, whichever its sign. The first ε of it is free.",
        "`np.maximum` compares entry by entry. `np.max` and Python's `max` do something else.",
    ]
)
def tube_loss(f: Answer) -> None:
    reply = f(TARGETS, PREDICTIONS, 0.5)
    if reply.resembles(2.4) or reply.resembles(0.6):
        total = Mistake("total", "The losses are summed or averaged. Return one for each example.")
        reply.fail("There are four examples.", total)
    whole = Mistake(
        "whole-residual", "Outside the tube the whole residual is charged. Charge only the part beyond ε."
    )
    reply.equals(
        [1.5, 0.9, 0, 0],
        "The residuals are 2, -1.4, 0.3 and -0.4.",
        {
            HALF_TUBE: [1.75, 1.15, 0.05, 0.15],
            NO_EPSILON: [2, 1.4, 0.3, 0.4],
            REVERSED_EPSILON: [2.5, 1.9, 0.8, 0.9],
            NOT_CLIPPED: [1.5, 0.9, -0.2, -0.1],
            whole: [2, 1.4, 0, 0],
            Mistake("no-abs", "Targets below the tube cost nothing. Use the absolute value."): [1.5, 0, 0, 0],
            Mistake("squared", "The loss is squared. It should grow in a straight line."): [2.25, 0.81, 0, 0],
        },
    )


@exercises.add(
    hints=[
        "Solve each of the two constraints for its slack. That gives one lower limit, and 0 is another.",
        "ξ is positive only where the target is too high for the tube, and ξ* only where it is too low. "
        "Their sum is your `tube_loss`.",
    ]
)
def tube_slacks(f: Answer) -> None:
    above, below = [1.5, 0, 0, 0], [0, 0.9, 0, 0]
    swapped = Mistake("swapped", "The slacks are swapped. ξ is for targets above the tube: y − f(x) > ε.")
    signed = Mistake("signed", "ξ* is negative. Both slacks are distances, so neither is below 0.")
    f(TARGETS, PREDICTIONS, 0.5).equals(
        (above, below),
        "The residuals y − f(x) are 2, -1.4, 0.3 and -0.4.",
        {
            swapped: (below, above),
            signed: (above, [0, -0.9, 0, 0]),
            HALF_TUBE: ([1.75, 0, 0.05, 0], [0, 1.15, 0, 0.15]),
            NO_EPSILON: ([2, 0, 0.3, 0], [0, 1.4, 0, 0.4]),
            NOT_CLIPPED: ([1.5, -1.9, -0.2, -0.9], [-2.5, 0.9, -0.8, -0.1]),
            REVERSED_EPSILON: (above, [0, 1.9, 0.2, 0.9]),
        },
    )


@exercises.add(
    hints=[
        "There are three terms. Work out each as a single number, and print them for the example by hand.",
        "The double sum is the quadratic form βᵀKβ, which takes two matrix products. No label enters it.",
    ]
)
def svr_dual(f: Answer) -> None:
    K, y = np.array([[2.0, 1, 0], [1, 3, 1], [0, 1, 2]]), np.array([4.0, -1, 2])
    no_abs = Mistake("no-abs", "The ε term has vanished. Σβᵢ is always 0, so check that you sum |βᵢ|.")
    f(K, y, np.array([1.5, -1, -0.5]), 0.2).equals(
        2.4,
        "Here y·β = 6, Σ|βᵢ| = 3 and βᵀKβ = 6.",
        {
            no_abs: 3,
            REVERSED_EPSILON: 3.6,
            HALF_TUBE: 2.7,
            MIRRORED: -9.6,
            TIMES_Y: -38.1,
            Mistake("no-half", "The quadratic term lacks its factor ½."): -0.6,
            Mistake("negated", "This is −D, which a minimiser would want. Return D itself."): -2.4,
        },
    )


@exercises.add(
    hints=[
        "Column j of K holds the kernel values of the new point j against all n training examples.",
        "One product of a vector and a matrix gives all m sums. Unlike lesson 5, there are no labels.",
    ]
)
def svr_predict(f: Answer) -> None:
    K = np.array([[1, 0.2], [0.5, 0.4], [0, 0.9]])
    sideways = Mistake("transposed", "K is (n, m), so β must meet its rows: the sum runs down each column.")
    crashes = {"matmul": sideways, "not aligned": sideways, "broadcast": sideways}
    f(K, np.array([2, 1, -3.0]), 0.5, crashes=crashes).equals(
        [3, -1.4],
        "The two sums are 2.5 and -1.9.",
        {
            Mistake("signs", "These are signs. In regression the score itself is the prediction."): [1, -1],
            MIRRORED: [-2, 2.4],
            NO_BIAS: [2.5, -1.9],
            BIAS_SIGN: [2, -2.4],
            Mistake("positive-only", "Negative βᵢ are dropped. They are support vectors too."): [3, 1.3],
        },
    )


@exercises.add(
    hints=[
        "Read the table one column at a time. Each column holds only three different expressions.",
        "The two columns differ at βᵢ = 0, so one needs `>=` where the other needs `>`.",
        "Choose between g − ε and g + ε with `np.where`. Then put the infinities in at the walls.",
    ]
)
def bias_limits(f: Answer) -> None:
    g, beta, inf = np.array([5.0, 4, 3, 2, 1]), np.array([2, 0.7, 0, -0.7, -2]), np.inf
    floor, ceiling = [-inf, 3.8, 2.8, 2.2, 1.2], [4.8, 3.8, 3.2, 2.2, inf]
    reply = f(g, beta, 2.0, 0.2)
    message = "There is one example for each row of the table, in order."
    at_zero = Mistake(
        "one-edge-at-zero",
        "With βᵢ = 0 the example may lie anywhere in the tube: its floor is gᵢ − ε and its ceiling gᵢ + ε. "
        "Check `>` against `>=`, and remember that `np.sign(0)` is 0.",
    )
    for low, high in [(3, 3), (2.8, 2.8), (3.2, 3.2), (3.2, 2.8)]:
        if reply.resembles(([*floor[:2], low, *floor[3:]], [*ceiling[:2], high, *ceiling[3:]])):
            reply.fail(message, at_zero, expected=(floor, ceiling))
    rows = ["βᵢ = C", "0 < βᵢ < C", "βᵢ = 0", "−C < βᵢ < 0", "βᵢ = −C"]
    limits = [part.array(5, finite=False) for part in reply.parts("floor", "ceiling")]
    faults = np.argwhere(~np.isclose(limits, [floor, ceiling], rtol=1e-6, atol=1e-9))
    if len(faults):
        column, row = faults[0]
        message += f" The first wrong entry is the {('floor', 'ceiling')[column]} for {rows[row]}."
    walls = Mistake(
        "no-infinities", "At a wall one limit is missing: βᵢ = C sets no floor, and βᵢ = −C no ceiling."
    )
    reply.equals(
        (floor, ceiling),
        message,
        {
            Mistake("swapped", "The floors and the ceilings are swapped."): (ceiling, floor),
            NO_EPSILON: ([-inf, 4, 3, 2, 1], [5, 4, 3, 2, inf]),
            REVERSED_EPSILON: ([-inf, 4.2, 3.2, 1.8, 0.8], [5.2, 4.2, 2.8, 1.8, inf]),
            HALF_TUBE: ([-inf, 3.9, 2.9, 2.1, 1.1], [4.9, 3.9, 3.1, 2.1, inf]),
            walls: ([4.8, *floor[1:]], [*ceiling[:4], 1.2]),
        },
    )
    reply = f(np.array([5, 4]), np.array([2, -2]), 2, 0.5, crashes={"to integer": INTEGER_BETA})
    reply.equals(([-inf, 4.5], [4.5, inf]), "Here the arrays hold integers.")


@exercises.add(
    hints=[
        "Find three lengths: to the peak of the parabola, to where βᵢ must stop, and to where βⱼ must stop.",
        "βᵢ is rising, so 0 is in its way only if it is negative now. βⱼ is falling, so 0 is in its way only "
        "if it is positive now. A variable that is exactly 0 is free to leave.",
        "Take the shortest of the three lengths, and apply it to a copy of `beta`.",
    ],
    ruled_out=SOLVERS,
)
def svr_step(f: Answer) -> None:
    K = np.array([[2.0, 1, 0], [1, 3, 1], [0, 1, 2]])
    start = np.array([0.5, 0, -0.5])
    curvature = Mistake("wrong-curvature", "The curvature is η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ. Check the last term.")
    backwards = Mistake("wrong-direction", "βᵢ falls and βⱼ rises. It is βᵢ that should rise.")
    glued = Mistake("stuck-at-zero", "A variable at 0 never leaves it. It stops at 0 only on arriving there.")
    reply = f(K, start, 0, 1, 0.6, 2.0)
    message = "Here η = 3, so the peak is at t = 0.2, and nothing is in the way."
    for eta in (4, 5, 7):
        if reply.resembles(start + np.array([0.6, -0.6, 0]) / eta):
            reply.fail(message, curvature, expected=[0.7, -0.2, -0.5])
    known = {backwards: [0.3, 0.2, -0.5], glued: start, SUM_DRIFTS: [0.7, 0.2, -0.5]}
    reply.equals([0.7, -0.2, -0.5], message, known)
    reply = f(K, start, 1, 2, 0.6, 2.0)
    reply.equals([0.5, 0.2, -0.7], "βᵢ starts from 0, and the peak is at t = 0.2.", {glued: start})
    f(K, start, 0, 1, 5.4, 2.0).equals(
        [2, -1.5, -0.5],
        "The peak is at t = 1.8, but βᵢ meets its wall at t = 1.5.",
        {NO_WALLS: [2.3, -1.8, -0.5], SUM_DRIFTS: [2, -1.8, -0.5]},
    )
    reply = f(K, start, 1, 2, 5.4, 2.0)
    reply.equals([0.5, 1.5, -2], "βⱼ meets its wall at t = 1.5.", {NO_WALLS: [0.5, 1.8, -2.3]})
    through = Mistake(
        "through-the-kink", "A variable passes through 0. The slope drops by 2ε there, so the step must end."
    )
    reply = f(K, start, 2, 1, 2.4, 2.0)
    reply.equals(
        [0.5, -0.5, 0], "The peak is at t = 0.8, but βᵢ reaches 0 first.", {through: [0.5, -0.8, 0.3]}
    )
    reply = f(K, start, 1, 0, 2.4, 2.0)
    reply.equals(
        [0, 0.5, -0.5], "The peak is at t = 0.8, but βⱼ reaches 0 first.", {through: [-0.3, 0.8, -0.5]}
    )
    reply = f(np.ones((2, 2)), np.zeros(2), 0, 1, 0.6, 2.0, crashes={"ZeroDivisionError": ZERO_CURVATURE})
    reply.equals([2, -2], "The two points are the same.", {ZERO_CURVATURE: [0, 0]})


@exercises.add(
    hints=[
        "Keep two arrays, β and g. Every pass of the loop starts by asking `bias_limits` for the floors and "
        "ceilings. They tell you whether to stop, which pair to move, and at the end what b is.",
        "The slope of a pair is the floor of i less the ceiling of j. After the step, only two entries of β "
        "have changed, so two rows of K bring g up to date.",
        "If it never ends, print `svr_dual` after each step: it must rise every time. Then compare your g "
        "with `y - K @ beta`.",
    ],
    ruled_out=SOLVERS,
    seconds=6,
)
def fit_svr(f: Answer) -> None:
    x = np.array([[0], [0.5], [1.2], [2], [2.4], [3.1], [4]])
    K, y = gram(x, x, gamma=0.8), np.array([2.2, 3.1, 4.0, 3.3, 6.5, 1.9, 1.2])
    certify(f, K, y, 1.5, 0.4)
    certify(f, K, y, 1.5, 3.0)  # the tube holds every point
    certify(f, K, y, 0.05, 0.4)
    certify(f, K, np.array([2, 3, 4, 3, 7, 2, 1]), 1.5, 0.4)
    certify(f, np.array([[1.0, 1, 0], [1, 1, 0], [0, 0, 1]]), np.array([1.0, 4, 2]), 1.5, 0.4)  # a duplicate
    certify(f, K, y, 4.0, 0.1, tol=1e-7)
