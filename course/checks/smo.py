"""Visible checks and hints for 06_smo."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from course.arrays import Array
from course.checks.smo_certificate import Problem
from course.engine import Answer, Exercises, Mistake, Reply

exercises = Exercises()

QP_SOLVERS = (
    "course.qp", "scipy.optimize", "clarabel", "cvxopt", "cvxpy", "libsvm", "osqp", "qpsolvers", "quadprog",
)  # fmt: skip
GAP = 0.01
SCORES = 0.1

DIVIDES_BY_ZERO = Mistake(
    "divides-by-zero",
    "It divides by a curvature of 0. That happens when two examples coincide, and when j is i itself. "
    "Divide by max(η, 1e-12) instead.",
)
EMPTY_MEAN = Mistake(
    "empty-mean",
    "No multiplier is strictly between 0 and C here, so there is no free support vector to take b from. Use "
    "the interval from low to high.",
)
BOUNDED_BIAS = Mistake(
    "bias-from-bounded",
    "b comes from support vectors with α = C. Those may lie inside the margin or beyond it; only the free "
    "ones, with 0 < α < C, must lie on it.",
)
BIAS_SIGN = Mistake(
    "bias-sign", "b has the wrong sign. Platt and LIBSVM subtract a threshold; our score adds b."
)
NO_BIAS = Mistake("no-bias", "b is left at 0. It drops out of every step, but the classifier needs it.")
SUBSET_INDEX = Mistake(
    "index-into-subset",
    "`argmax` or `argmin` of a masked array, such as `g[mask]`, counts only the entries that were kept. Look "
    "the position up in `np.flatnonzero(mask)`, or mask with `np.where`.",
)
IGNORES_WALLS = Mistake(
    "ignores-walls",
    "It chooses among all examples. One that stands at a wall of the box can move in one direction only: i "
    "must be in UP, and j in DOWN.",
)
LABELS_IN_SETS = Mistake(
    "sets-ignore-labels",
    "UP and DOWN are built from α alone. They say which way β = yα can move, so for y = -1 the two "
    "conditions on α change places.",
)
UNBALANCED = Mistake(
    "sum-drifts",
    "The steps do not keep Σ yᵢαᵢ = 0. Move two multipliers at once, by the same clipped t: αᵢ by yᵢt, and "
    "αⱼ by -yⱼt.",
)
OUTSIDE_BOX = Mistake(
    "leaves-box", "A multiplier leaves the box. Clip t to the feasible segment before you take the step."
)
STOPS_EARLY = Mistake(
    "stops-early",
    "It stops while some pair could still raise the dual. A fixed number of steps, or a run of steps that "
    "change nothing, is no proof: stop when low - high ≤ tol. If you do test that, compare your final g with "
    "its definition.",
)
WRONG_BIAS = Mistake(
    "bias-does-not-fit",
    "The multipliers are good, but b does not go with them. Find it at the end, from the final α and g. If "
    "you keep a running b and stored errors instead, each change in b must reach every error.",
)
IGNORES_TOL = Mistake("ignores-tol", "`tol` has no effect. Use it, not a fixed number, in the stopping test.")
NEVER_STOPS = Mistake(
    "never-stops",
    "The stopping test is never met. Is it low - high ≤ tol, over UP and DOWN, with the new α and the new "
    "g? If you count the changes in a pass instead, does the count restart from 0 in each pass?",
)


def compare_all(replies: Sequence[Reply], expected: Any, message: str, known: Mapping[Mistake, Any]) -> None:
    """Compare several replies with their expected values, naming a mistake only if it explains them all.

    `known` gives, for each mistake, a list of the forms that it takes: each holds one output per reply.
    """
    for reply, value in zip(replies, expected):
        if not reply.resembles(value):
            for mistake, forms in known.items():
                if any(all(r.resembles(output) for r, output in zip(replies, form)) for form in forms):
                    reply.fail(message, mistake, expected=value)
        reply.equals(value, message)


def feasible_solution(f: Answer, problem: Problem, **options: float) -> tuple[Reply, Array, float]:
    """Run the student's solver, and require that its multipliers satisfy the dual's constraints."""
    y, C = problem.y, problem.C
    reply = f(problem.K, y, C, hangs=NEVER_STOPS, crashes={"ZeroDivisionError": DIVIDES_BY_ZERO}, **options)
    multipliers, bias = reply.parts("alpha", "b")
    alpha = multipliers.array(len(y), nan=DIVIDES_BY_ZERO)
    signed = Mistake(
        "signed-multipliers", "These are the signed βᵢ = yᵢαᵢ. Return α, which is never negative."
    )
    reply.require(
        problem.in_box(alpha),
        "Every multiplier must lie between 0 and C.",
        {signed: problem.in_box(y * alpha), OUTSIDE_BOX: True},
    )
    start = Mistake(
        "infeasible-start",
        "Σ yᵢαᵢ is what it would be if all the multipliers were equal and positive. Steps preserve that sum, "
        "so start where it is right: at α = 0.",
    )
    reply.require(
        problem.is_balanced(alpha),
        "The multipliers must satisfy Σ yᵢαᵢ = 0.",
        {start: y.sum() and np.isclose(y @ alpha, y.sum() * np.array([1, C, C / 2])).any(), UNBALANCED: True},
    )
    none_free = not np.any((alpha > 0) & (alpha < C))
    return reply, alpha, bias.number(nan=EMPTY_MEAN) if none_free else bias.number()


def certify(reply: Reply, problem: Problem, alpha: Array, b: float) -> None:
    """Require a small duality gap of a feasible solution, and say which of alpha and b is to blame."""
    gap = problem.gap(alpha, b)
    if gap <= GAP:
        return
    message = f"The duality gap is {gap:.1%} of the primal objective, and should be at most {GAP:.0%}."
    if not problem.least_gap(alpha) <= GAP:
        idle = Mistake(
            "never-starts",
            "α stays at 0, where low = 1 and high = -1. Does g start as the gradient at α = 0? That is not "
            "zero. If it does, is the stopping test the wrong way round, or is the dual being minimised?",
        )
        reply.fail(message, STOPS_EARLY if alpha.any() else idle)
    g, support = problem.gradient(alpha), alpha > 1e-8 * problem.C
    labels = Mistake("sign-in-bias", "b is found from predicted labels. Use the scores, without `np.sign`.")
    at_wall = g[alpha > problem.C * (1 - 1e-8)]
    known = {
        NO_BIAS: b == 0,
        BIAS_SIGN: problem.gap(alpha, -b) <= GAP,
        BOUNDED_BIAS: np.isclose(b, [g[support].mean(), *at_wall]).any(),
        labels: np.isclose(b, (problem.y - np.sign(problem.scores(alpha)))[support].mean()),
        WRONG_BIAS: True,
    }
    reply.require(False, message, known)


@exercises.add(
    hints=[
        "Take one multiplier at a time. Solve 0 ≤ αᵢ + yᵢt ≤ C for t, once for each sign of yᵢ. Dividing by "
        "-1 turns an inequality round.",
        "The range for j is found in the same way, but j moves by -yⱼt, so its two cases change places.",
        "t must lie in both ranges. Their overlap starts at the larger of the two lower ends.",
    ]
)
def feasible_segment(f: Answer) -> None:
    # Axes: the two values of alpha, y[i] = +1 or -1, y[j] = +1 or -1, and (t_min, t_max).
    ends = np.array([[[[-1, 3], [-1, 7]], [[-7, 1], [-3, 1]]], [[[-4, 2], [-6, 2]], [[-2, 6], [-2, 4]]]])
    replies = [
        f(np.array([yi, yj, -yi, -yj]), np.array(2 * pair), 0, 1, 10.0)
        for pair in ([1.0, 3], [8.0, 6])
        for yi in (1.0, -1.0)
        for yj in (1.0, -1.0)
    ]
    found = np.array([[end.number() for end in reply.parts("t_min", "t_max")] for reply in replies])
    expected = ends.reshape(8, 2)

    def matches(table: Array) -> bool:
        return np.allclose(found, np.broadcast_to(table, ends.shape).reshape(8, 2))

    widths = np.diff(found)
    known = {
        Mistake(
            "cases-swapped",
            "The cases for equal and for opposite labels have changed places. αᵢ moves by +yᵢt, but αⱼ by "
            "-yⱼt.",
        ): matches(ends[:, ::-1]) or matches(ends[:, :, ::-1]),
        Mistake("mirrored", "This is the range of -t. A positive t raises βᵢ and lowers βⱼ."): matches(
            ends[:, ::-1, ::-1]
        ),
        Mistake(
            "ignores-labels", "The labels play no part, yet they decide which way each α moves."
        ): matches(ends[:, :1, :1]),
        Mistake(
            "one-multiplier", "This range keeps only one multiplier in [0, C]. Both must stay there."
        ): np.allclose(widths, 10),
        Mistake(
            "union", "This covers both ranges. You want their overlap: the later start and the earlier end."
        ): np.allclose(widths, 20 - np.diff(expected)),
        Mistake(
            "range-of-alpha",
            "These are the L and H of other texts, which bound the new α. Return the bounds on the step t.",
        ): np.allclose(widths, np.diff(expected)) and found.min() >= 0,
    }
    message = "At each end, one multiplier should touch a wall while the other is still in the box."
    for reply, value in zip(replies, expected):
        mistake = next((mistake for mistake, seen in known.items() if seen), None)
        if not reply.resembles(value, rtol=1e-6):
            reply.fail(message, mistake, expected=tuple(value))


def _check_step(
    f: Answer, problem: Problem, alpha: Array, i: int, j: int, expected: Any
) -> tuple[Reply, Any]:
    """Call `pair_step`. Give the reply, and the t that each multiplier moved by, or None if all is well."""
    y = problem.y
    crashes = {"ZeroDivisionError": DIVIDES_BY_ZERO}
    reply = f(problem.K, y, alpha, problem.gradient(alpha), i, j, problem.C, crashes=crashes)
    moved = y * (reply.array(len(y), nan=DIVIDES_BY_ZERO) - alpha)
    return reply, None if reply.resembles(expected, rtol=1e-6) else np.array([moved[i], -moved[j]])


@exercises.add(
    hints=[
        "Find one number, t, and settle it fully before you touch α: slope over curvature, then clipped.",
        "Your `feasible_segment` gives the limits for the clip. Copy α as floats, with `alpha.astype(float)`, "
        "and move both entries by that one t.",
        "With `max(eta, 1e-12)` as the curvature, a flat pair needs no case of its own: its t is enormous, "
        "and the clip brings it back to the wall.",
    ],
    ruled_out=QP_SOLVERS,
)
def pair_step(f: Answer) -> None:
    X = np.array([[1.0, 0], [2, 1], [0, 2], [-1, 1]])
    problem = Problem(X @ X.T, np.array([1.0, -1, -1, 1]), 0.95)
    alpha = np.array([0.9, 0.85, 0.1, 0.05])

    def judge(reply: Reply, message: str, expected: Any, known: Mapping[Mistake, Any]) -> None:
        reply.fail(
            message, next((mistake for mistake, seen in known.items() if seen), None), expected=expected
        )

    for i, j, peak, miscurved, wall, expected in [
        (2, 3, -0.075, [-0.0375, -0.015], -0.85, [0.9, 0.85, 0.175, 0.125]),
        (1, 2, 0.14, [0.1, 0.7 / 13], 0.85, [0.9, 0.71, 0.24, 0.05]),
    ]:
        reply, t = _check_step(f, problem, alpha, i, j, expected)
        if t is not None:
            judge(reply, f"The peak is at t = {peak}, inside the segment.", expected, {
                Mistake(
                    "nothing-moves",
                    "Nothing moves. A step may have t < 0. Or is your η negative, as in texts that define it "
                    "with the other sign? Ours is Kᵢᵢ + Kⱼⱼ - 2Kᵢⱼ.",
                ): not t.any(),
                Mistake(
                    "partner-stays",
                    "Only one multiplier moves. If you work out the second from `new - old`, make sure that "
                    "the two names are not one array.",
                ): not t.all(),
                Mistake(
                    "partner-sign", "One multiplier moves the wrong way. αᵢ changes by yᵢt, and αⱼ by -yⱼt."
                ): t.prod() < 0,
                Mistake(
                    "downhill",
                    "The step lowers the dual. The slope is gᵢ - gⱼ and η is Kᵢᵢ + Kⱼⱼ - 2Kᵢⱼ; other texts "
                    "reverse one or both, so do not mix their formulas with ours.",
                ): t[0] * peak < 0,
                Mistake(
                    "wrong-curvature", "η is not Kᵢᵢ + Kⱼⱼ - 2Kᵢⱼ. Check the 2 and its sign. No y appears."
                ): np.isclose(t[0], miscurved).any(),
                Mistake(
                    "runs-to-wall",
                    "It passes the peak and runs to the wall, as if η were 0. Has η the wrong sign, or is "
                    "it `min(eta, 1e-12)` where `max` is meant?",
                ): np.allclose(t, wall),
            })  # fmt: skip

    for i, j, peak, expected in [
        (0, 1, 0.075, [0.95, 0.9, 0.1, 0.05]),
        (1, 0, -0.075, [0.95, 0.9, 0.1, 0.05]),
        (0, 3, 0.14, [0.95, 0.85, 0.1, 0]),
        (1, 3, 0.55 / 9, [0.9, 0.8, 0.1, 0]),
        (3, 1, -0.55 / 9, [0.9, 0.8, 0.1, 0]),
    ]:
        reply, t = _check_step(f, problem, alpha, i, j, expected)
        if t is not None:
            judge(reply, f"The peak is at t = {peak:.3g}, beyond the end of the segment.", expected, {
                Mistake(
                    "clipped-separately",
                    "One multiplier stops at its wall while the other goes on, so Σ yᵢαᵢ changes. Clip t "
                    "first, and move both by the clipped t.",
                ): not np.isclose(*t) and np.isclose(t, peak).any(),
                OUTSIDE_BOX: not problem.in_box(reply.array(4)),
            })  # fmt: skip

    skips = Mistake(
        "skips-flat",
        "A pair with η = 0 is left alone. Along it the dual is a straight line, so the best point is the "
        "uphill end of the segment.",
    )
    rounding = Mistake(
        "negative-curvature",
        "Rounding has made η slightly negative, and that turns the step round. Use max(η, 1e-12), not a "
        "test for η == 0.",
    )
    alpha = np.array([0.5, 0.5])
    for between in (1, 1 + 2**-52):
        twins = Problem(np.array([[1, between], [between, 1.0]]), np.array([1.0, -1]), 2.0)
        reply, t = _check_step(f, twins, alpha, 0, 1, [2, 2])
        if t is not None:
            known = {skips: not t.any(), rounding: between > 1 and t[0] < 0}
            judge(reply, "These two examples coincide, and have opposite labels.", [2, 2], known)
    triplets = Problem(np.ones((3, 3)), np.array([1.0, 1, -1]), 2.0)
    alpha = np.array([0.5, 0.5, 1])
    reply, _ = _check_step(f, triplets, alpha, 0, 1, alpha)
    new_alpha = reply.array(3)
    feasible = triplets.in_box(new_alpha) and triplets.is_balanced(new_alpha)
    reply.require(feasible, "Slope and curvature are both 0 here. Any t will do, if it is on the segment.")


@exercises.add(
    hints=[
        "First find two numbers: how much βᵢ and βⱼ changed. Remember that β = yα.",
        "`K[i]` is row i, an array of n numbers. Every entry of g changes, so subtract multiples of whole "
        "rows from the whole of g.",
    ]
)
def update_gradient(f: Answer) -> None:
    X = np.array([[1.0, 0], [2, 1], [0, 2], [-1, 1]])
    K, y = X @ X.T, np.array([1.0, -1, -1, 1])
    alpha, new_alpha = np.array([0.9, 0.85, 0.1, 0.05]), np.array([0.9, 0.85, 0.3, 0.25])
    g, expected = np.array([1.85, 1.7, 1, 1.15]), np.array([2.05, 2.3, 1.4, 1.15])
    reply = f(K, y, alpha, new_alpha, g, 2, 3)
    one_row = Mistake("one-row", "Only one of the two changes is counted. Both βᵢ and βⱼ have moved.")
    twice = Mistake("labels-twice", "y is counted a second time. It enters g once, at the start.")
    known = {
        one_row: [[2.05, 1.9, 0.6, 0.75], [1.85, 2.1, 1.8, 1.55]],
        twice: [expected + y, expected - y],
        Mistake(
            "pair-only", "Only gᵢ and gⱼ are refreshed. Every score depends on αᵢ and αⱼ, so all of g moves."
        ): [[1.85, 1.7, 1.4, 1.15]],
        Mistake(
            "gradient-sign", "The change has the wrong sign. g is y minus the scores, so subtract."
        ): [2 * g - expected],
        Mistake(
            "partner-change-sign",
            "Δβⱼ has the wrong sign. It is yⱼ times the change in αⱼ, just as for i: that change already "
            "contains the minus of the step.",
        ): [[1.65, 1.9, 2.2, 1.95]],
        Mistake(
            "unsigned-change", "The labels are missing: βᵢ changes by yᵢ times the change in αᵢ."
        ): [[2.05, 1.5, -0.2, 0.35]],
        Mistake(
            "whole-multiplier", "It uses the new αᵢ and αⱼ, but g already holds the old. Use the changes."
        ): [[2.1, 2.55, 1.7, 1.25]],
        Mistake(
            "sign-in-gradient", "These are differences of labels. g uses the scores, without `np.sign`."
        ): [[2, 0, 0, 2]],
    }  # fmt: skip
    forms = {mistake: [[output] for output in outputs] for mistake, outputs in known.items()}
    compare_all([reply], [expected], "The result is not the gradient at `new_alpha`.", forms)
    recomputes = Mistake(
        "recomputes",
        "It reads all of K, which costs n² operations at every step. Start from the old g, and use rows i "
        "and j alone.",
    )
    K[:2, :2] = np.nan
    reply = f(K, y, alpha, new_alpha, g, 2, 3)
    message = "The entries of K outside rows and columns i and j are blanked out here. They are not needed."
    reply.require(reply.resembles(expected), message, {recomputes: True})


@exercises.add(
    hints=[
        "Build two Boolean arrays, one for UP and one for DOWN, with `&` and `|`. Put each comparison in "
        "brackets.",
        "`np.where(mask, g, filler)` keeps every entry in its place. Choose a filler that can never win: one "
        "for `argmax`, and another for `argmin`.",
    ]
)
def steepest_pair(f: Answer) -> None:
    y, alpha = np.array([1.0, -1, 1, -1, 1, -1, -1, -1, 1]), np.array([2, 0, 0, 2, 0.5, 0, 0.5, 2, 2])
    first = np.array([3, 3.5, -1.5, 2, 1, 0.2, 0.6, -1, 0.8])
    gradients = [first, -first, -np.array([2.5, 3, 4, 2.2, 2, 1, 5, 3.5, 1.5])]
    gradients.append(np.array([1, 2, 1.5, 3, 0.5, 2.5, 4, 3.5, 1.2]))
    compare_all(
        [f(y, alpha, g, 2.0) for g in gradients],
        [(3, 5), (2, 1), (4, 6), (6, 4)],
        "Here UP is {2, 3, 4, 6, 7} and DOWN is {0, 1, 4, 5, 6, 8}.",
        {
            IGNORES_WALLS: [[(1, 2), (2, 1), (5, 6), (6, 4)]],
            LABELS_IN_SETS: [[(1, 7), (2, 0), (5, 6), (6, 4)]],
            SUBSET_INDEX: [[(1, 3), (0, 1), (2, 4), (3, 2)]],
            Mistake("sets-swapped", "UP and DOWN have changed places. With y = +1, α = 0 is in UP alone."): [
                [(1, 2), (5, 3), (5, 6), (6, 4)]
            ],
            Mistake("least-steep", "i has the smallest g and j the largest. It is the other way round."): [
                [(2, 1), (3, 5), (6, 5), (4, 6)]
            ],
            Mistake("pair-reversed", "The order is reversed. Return i, from UP, first."): [
                [(5, 3), (1, 2), (6, 4), (4, 6)]
            ],
            Mistake(
                "masks-with-zero", "Excluded entries are set to 0, and 0 can win. Use -np.inf and np.inf."
            ): [[(3, 2), (2, 1), (0, 6), (6, 2)]],
            Mistake("free-left-out", "Examples with 0 < α < C are left out. They belong to both sets."): [
                [(3, 5), (2, 1), (3, 1), (7, 0)]
            ],
        },
    )


@exercises.add(
    hints=[
        "Work out the slopes of all n pairs (i, j) as one array, and their curvatures as another. Row i of K "
        "and `diagonal` hold all that the curvatures need.",
        "`np.maximum`, unlike `max`, works entry by entry. Bring in the 1e-12 before you divide.",
        "A candidate must pass two tests: it is in DOWN, and its slope is positive. Give all others a gain "
        "that cannot win, and take the `argmax`.",
    ]
)
def best_partner(f: Answer) -> None:
    X = np.array([[-1.0, 3], [-3, 2], [1, 1], [-2, 0], [-2, -3], [2, 2], [-2, -1], [3, -3]])
    problem = Problem(X @ X.T, np.array([1.0, -1, 1, -1, 1, -1, -1, 1]), 1.0)

    def partner(problem: Problem, alpha: Array, i: int) -> Reply:
        K, y, crashes = problem.K, problem.y, {"ZeroDivisionError": DIVIDES_BY_ZERO}
        return f(K, K.diagonal(), y, alpha, problem.gradient(alpha), i, problem.C, crashes=crashes)

    alpha = np.array([0, 0, 0.5, 1, 1, 0, 0.5, 0])
    compare_all(
        [partner(problem, alpha, i) for i in (0, 2, 3, 6)],
        [5, 5, 6, 4],
        "Here DOWN is {1, 2, 4, 5, 6}. This is not the candidate with the largest gain.",
        {
            Mistake("first-order", "This is the steepest partner. Divide by the curvature."): [[4, 4, 4, 4]],
            IGNORES_WALLS: [[5, 7, 6, 7]],
            Mistake(
                "downhill-partner",
                "This partner has gⱼ > gᵢ. Squaring hides the sign of the slope, so test the sign first.",
            ): [[5, 1, 1, 1]],
            Mistake(
                "slope-not-squared", "Slope over curvature is the step. The gain has the slope squared."
            ): [[2, 5, 6, 4]],
            Mistake("least-gain", "This candidate has the smallest gain, not the largest."): [[1, 6, 2, 4]],
            SUBSET_INDEX: [[3, 1, 3, 0]],
            Mistake("wrong-curvature", "η is not Kᵢᵢ + Kⱼⱼ - 2Kᵢⱼ. Check the 2 and its sign."): [
                [5, 4, 4, 4],
                [4, 4, 5, 4],
            ],
            LABELS_IN_SETS: [[2, 4, 6, 4]],
            Mistake(
                "own-partner", "It returns i itself, whose gain is 0/0. `argmax` takes NaN for the largest."
            ): [
                [0, 2, 3, 6],
                [5, 2, 6, 6],
            ],
        },
    )
    X = np.array([[1.0], [4], [1], [2]])
    for rounding in (0, 2**-52):
        K = X @ X.T
        K[0, 2] = K[2, 0] = 1 + rounding
        reply = partner(Problem(K, np.array([1.0, -1, -1, -1]), 1.0), np.zeros(4), 0)
        flat = Mistake(
            "flat-partner",
            "A partner whose curvature is 0, or by rounding just below, is passed over. With 1e-12 in its "
            "place the gain is huge, and that partner wins.",
        )
        reply.equals(2, "Examples 0 and 2 coincide, and have opposite labels.", {flat: 3})


@exercises.add(
    hints=[
        "A free support vector lies on the margin, so its score is its label. What does that make b?",
        "Ask whether there is any free support vector before you average over them. If there is none, your "
        "`steepest_pair` finds the two examples that give low and high.",
    ]
)
def final_bias(f: Answer) -> None:
    y, alpha = np.array([1.0, -1, -1, 1, -1, -1]), np.array([2, 2, 0.5, 1, 0.5, 0])
    g = np.array([1.9, -3.2, -0.6, -0.6, -0.6, 0.7])
    reply = f(y, alpha, g, 2.0)
    message = "The free support vectors are 2, 3 and 4."
    if reply.resembles(1.9) or reply.resembles(-3.2):
        reply.fail(message, BOUNDED_BIAS, expected=-0.6)
    everyone = Mistake("bias-from-all", "b is averaged over examples that need not lie on the margin.")
    reply.equals(
        -0.6,
        message,
        {
            BOUNDED_BIAS: -0.62,
            everyone: -0.4,
            BIAS_SIGN: 0.6,
            Mistake("label-in-bias", "g is multiplied by y. On the margin, b is gᵢ itself."): 0.2,
        },
    )
    y, alpha, g = np.array([1.0, -1, -1, 1]), np.array([1.0, 1, 0, 0]), np.array([5, -4, 2, 1.0])
    reply = f(y, alpha, g, 1.0, crashes={"IndexError": EMPTY_MEAN, "ZeroDivisionError": EMPTY_MEAN})
    b = reply.number(nan=EMPTY_MEAN)
    known = {NO_BIAS: b == 0, BOUNDED_BIAS: b in (0.5, 5, -4), BIAS_SIGN: -2 <= b <= -1}
    message = "No support vector is free, and b must lie between low = 1 and high = 2."
    reply.require(1 <= b <= 2, message, known)


@exercises.add(
    hints=[
        "You carry two arrays from step to step, α and g. What is g when α = 0? Make both of them floats.",
        "`steepest_pair` does two jobs: it gives i, and g at its indices is low and high. Test them before "
        "you look for a partner, since at the optimum there may be none.",
        "`update_gradient` needs α from before the step and from after it, so keep both until it has run. "
        "Copy the diagonal of K once, outside the loop, and find b once, after it.",
    ],
    ruled_out=QP_SOLVERS,
    seconds=8,
)
def smo(f: Answer) -> None:
    two_points = Problem(np.array([[1.0, 3], [3, 9]]), np.array([-1.0, 1]), 10.0)
    reply, alpha, b = feasible_solution(f, two_points)
    for wrong, mistake in [
        (1 / 4, Mistake("no-half", "This maximises a dual without its ½, as if K were twice as large.")),
        (1 / 8, Mistake(
            "dual-without-labels", "This maximises a dual with αᵢαⱼKᵢⱼ in place of αᵢαⱼyᵢyⱼKᵢⱼ."
        )),
        (10, Mistake(
            "gradient-stands-still",
            "The steps go past the optimum and on to the wall, so g is not following α. Store the new g "
            "at each step, work it out before you overwrite the old α, and keep `np.sign` out of it.",
        )),
    ]:  # fmt: skip
        if np.allclose(alpha, wrong, rtol=1e-2):
            reply.fail(
                "These are the points 1 and 3 of the worked example.", mistake, expected=([0.5, 0.5], -2)
            )
    certify(reply, two_points, alpha, b)

    x = np.array([0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5])
    y = np.array([-1.0, -1, -1, -1, -1, 1, -1, -1, 1, -1, 1])
    overlapping = Problem(np.exp(-(np.subtract.outer(x, x) ** 2)), y, 2.0)
    none_free = Problem(np.array([[0.0, 0], [0, 1]]), np.array([-1.0, 1]), 1.0)
    x, y = np.array([1.0, 1, 1, 2, 3, 3, 4]), np.array([-1.0, -1, 1, -1, 1, 1, 1])
    duplicates = Problem(np.outer(x, x), y, 3.0)
    for problem in (overlapping, none_free, duplicates):
        reply, alpha, b = feasible_solution(f, problem)
        certify(reply, problem, alpha, b)
    heeds_tol(f, overlapping)


def heeds_tol(f: Answer, problem: Problem) -> None:
    """Require that a loose and a tight `tol` give different results, unless both are exact."""
    _, rough, _ = feasible_solution(f, problem, tol=0.3)
    reply, alpha, b = feasible_solution(f, problem, tol=1e-6)
    certify(reply, problem, alpha, b)
    stuck = np.array_equal(alpha, rough) and problem.gap(alpha, b) > 1e-6
    reply.require(
        not stuck, "The result for tol = 1e-6 is no better than for tol = 0.3.", {IGNORES_TOL: True}
    )
