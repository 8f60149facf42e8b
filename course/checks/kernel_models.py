"""Visible checks and hints for 08_kernel_models."""

import numpy as np

from course.arrays import Array
from course.engine import Answer, Exercises, Mistake, Reply
from course.toolbox import gram

exercises = Exercises()

TARGETS = np.array([2.0, 5, -1, 3])

# K, y, beta, b and C. The scores are 2, 0 and -0.75.
MODEL = (
    np.array([[2, 1, 0], [1, 2, 0.5], [0, 0.5, 1]]),
    np.array([1.0, -1, 1]),
    np.array([1, -0.5, -1]),
    0.5,
    3.0,
)

# The same examples with scores of 1500.5, -499.5 and -1249.5.
CONFIDENT_MODEL = MODEL[0], MODEL[1], 1000 * MODEL[2], 0.5, 3.0

WRONG_AXIS = Mistake(
    "wrong-axis",
    "Two arrays do not fit together. The matrix has a row for each example and a column for each new point, "
    "and the sums run over the examples.",
)
AXIS_ERRORS = dict.fromkeys(["broadcast", "mismatch", "not aligned"], WRONG_AXIS)
UNDERFLOW = Mistake(
    "underflow",
    "Every weight of a far query has underflowed to 0, which gives 0/0. Shift its squared distances before "
    "taking the exponential, so that its largest weight is 1.",
)
OVERFLOW = Mistake(
    "overflow",
    "A large score breaks the arithmetic: `exp` overflows above about 709, and a probability that rounds to "
    "0 has no logarithm. Use a form that stays finite.",
)
NO_BIAS = Mistake("no-bias", "The bias is left out of the scores.")
MEAN_LOSS = Mistake("mean-loss", "The losses are averaged. J adds them up, as the SVM adds up its slacks.")
NO_C = Mistake("no-c", "C plays no part. It multiplies the total loss.")
C_ON_PENALTY = Mistake("c-on-penalty", "C multiplies the penalty. It belongs on the loss.")
NO_PENALTY = Mistake("no-penalty", "The penalty ½ βᵀKβ plays no part.")
PLAIN_PENALTY = Mistake("plain-penalty", "The penalty is taken as ½ β·β. The squared length of w is βᵀKβ.")
DOUBLE_PENALTY = Mistake(
    "double-penalty", "The penalty counts double. It is ½ βᵀKβ, and the ½ cancels the 2 of its derivative."
)
EXTRA_LABELS = Mistake("extra-labels", "β is multiplied by y. Unlike the SVM's α, it already has its sign.")
DIVERGES = Mistake(
    "diverges",
    "The steps overshoot or climb. Subtract them, and keep η within the safe size. The η of the statement "
    "suits the direction β + Cr; `logistic_gradient` has a further factor K, and needs a smaller one.",
)
SIGNED_TARGETS = Mistake(
    "signed-targets", "The residual is taken as p − y. A probability is compared with the target t, 1 or 0."
)


def fitted(reply: Reply, K: Array) -> tuple[Array, float]:
    """The `(beta, b)` that a reply holds."""
    beta, b = reply.parts("beta", "b")
    return beta.array(len(K), nan=DIVERGES), b.number(nan=DIVERGES)


def scores_match(scores: Array, chances: list[float], slack: float) -> bool:
    """Whether each score is the log-odds of some probability within `slack` of the one given."""
    low, high = np.clip([np.subtract(chances, slack), np.add(chances, slack)], 1e-12, 1 - 1e-12)
    return bool(np.all((np.log(low / (1 - low)) <= scores) & (scores <= np.log(high / (1 - high)))))


def require_chances(reply: Reply, scores: Array, best: list[float], known: dict[Mistake, object]) -> None:
    """Fail, showing the probabilities that the scores stand for, unless each is within 0.01 of `best`."""
    table = np.linspace(1e-6, 1 - 1e-6, 2001)
    found = np.interp(scores, np.log(table / (1 - table)), table).round(3).tolist()
    message = f"Your model's training probabilities are {found}. They should be within 0.01 of {best}."
    reply.require(scores_match(scores, best, 0.01), message, known)


@exercises.add(
    hints=[
        "Each column of `D2` belongs to one query. Whatever you do for one query, do along axis 0.",
        "The shift is different for each query: it is the smallest entry of that query's column.",
        "Build the (n, m) array of shifted weights. A vector–matrix product gives the m numerators, and the "
        "column sums give the m denominators.",
    ]
)
def kernel_regression(f: Answer) -> None:
    D2 = np.array([[0, 4, 2.25], [1, 1, 0.25], [9, 1, 2.25], [4, 0, 0.25]])
    reply, expected = f(D2, TARGETS, 0.6, crashes=AXIS_ERRORS), [3.04839095, 2.45696713, 3.18983674]
    total = Mistake(
        "wrong-total", "Each query must be divided by the sum of its own weights, down its column."
    )
    width = Mistake(
        "gamma-as-width", "γ multiplies the squared distance as it is. Do not invert or halve it."
    )
    power = Mistake(
        "wrong-power", "`D2` already holds squared distances. Neither square it nor take its root."
    )
    for output, mistake in [
        ([5.01170, 5.37668, 7.14490], total),
        ([5.01170, 5.37668, 8.30119], total),
        ([1.25292, 1.34417, 1.78623], total),
        ([3.01666, 2.39756, 3.58579], total),
        ([0.82534, 0.88545, 1.17664], total),
        ([3.06303, 2.47671, 3.83401], power),
        ([2.72035, 2.41687, 2.75980], power),
        ([2.17562, 2.88939, 3.98652], width),
        ([2.59998, 2.66553, 3.79512], width),
        ([2.47717, 2.72515, 3.87944], width),
        ([3.10090, 2.35935, 2.75980], width),
        (
            [-0.75335, 2.06383, 1.31016],
            Mistake("sign-lost", "Far examples weigh most. A minus sign is lost."),
        ),
        ([1, 1, 1], Mistake("signs", "These are signs. Return the averages themselves.")),
    ]:
        if reply.resembles(output):
            reply.fail("These are not the weighted averages.", mistake, expected=expected)
    reply.equals(expected)

    far = np.array([[2000.0], [2001], [2500], [3000]])
    padded = Mistake(
        "padded",
        "A far query gets 0, as when a tiny number is added to the denominator. That hides the 0/0 without "
        "mending it. Shift the squared distances instead.",
    )
    nearest = Mistake(
        "nearest-only", "A far query gets the nearest target alone. The runner-up still counts."
    )
    f(far, TARGETS, 0.6).equals(
        [3.06303108],
        "The first two examples have weights in the ratio 1 to 0.549, however far away the query is.",
        {UNDERFLOW: [np.nan], padded: [0], nearest: [2]},
    )
    shared = Mistake("shared-shift", "All queries share one shift, which suits only the nearest of them.")
    f(np.hstack([D2[:, :1], far]), TARGETS, 0.6).equals(
        [expected[0], 3.06303108], "One query is near and one far.", {shared: [expected[0], np.nan]}
    )


@exercises.add(
    hints=[
        "Column j of `D2` treats example j as a query. Which one entry of it must get no weight?",
        "Either delete entry j from that column and from `y`, in a loop; or give it a squared distance at "
        "which the weight is exactly 0.",
        "`np.exp(-np.inf)` is 0. Change a copy of `D2`, and your `kernel_regression` can then predict all n "
        "examples in one call for each γ.",
    ]
)
def leave_one_out(f: Answer) -> None:
    D2 = np.array([[0, 1, 6.25, 9], [1, 0, 2.25, 4], [6.25, 2.25, 0, 0.25], [9, 4, 0.25, 0]])
    gammas, errors = np.array([0.3, 2]), np.array([11.16014329, 12.91516051])
    reply = f(D2, TARGETS, gammas)
    chosen = Mistake(
        "chosen", "This is a single number. Return the error of every γ; the choice comes later."
    )
    reply.require(
        not isinstance(reply.value, int | float), "Two values of γ have two errors.", {chosen: True}
    )
    reply.equals(
        errors,
        mistakes={
            Mistake(
                "self-included",
                "Each example helps to predict itself, so this is the training error. A squared distance "
                "of 0 gives the largest weight, not the smallest.",
            ): [3.96931, 1.23782],
            Mistake(
                "self-in-denominator", "The example left out is still counted in the sum of the weights."
            ): [8.87851, 10.20323],
            Mistake("sum-for-mean", "The squared errors are added up. Take their mean."): 4 * errors,
            Mistake("root", "This is the root of the mean squared error. Take no root."): np.sqrt(errors),
            Mistake("absolute", "The errors are not squared."): [3.17194, 3.56431],
        },
    )
    twins = np.array([[0.0, 0, 1, 4], [0, 0, 1, 4], [1, 1, 0, 1], [4, 4, 1, 0]])
    by_distance = Mistake(
        "drops-twins",
        "Every example at distance 0 is left out. Leave out only example j itself, by its index.",
    )
    f(twins, TARGETS, gammas).equals(
        [9.62878429, 12.77250538],
        "The first two examples share one input.",
        {by_distance: [12.3919, 19.8557]},
    )
    reply = f(D2, TARGETS, np.array([2000.0]))
    reply.array(1, nan=UNDERFLOW)
    reply.equals([12.5], "With so large a γ, each example is predicted by its nearest neighbour.")


@exercises.add(
    hints=[
        "First find the m scores. Each is a weighted sum down one column of K, plus the bias.",
        "With a score of 1000, e^f / (1 + e^f) is ∞/∞. The two forms in the statement have no such trouble.",
    ]
)
def probabilities(f: Answer) -> None:
    K, beta = np.array([[1, 0.5], [0.2, 0], [0, 2]]), np.array([2, -5, -1.0])
    f(K, beta, 0.5, crashes=AXIS_ERRORS).equals(
        [0.81757448, 0.37754067],
        "The scores are 1.5 and -0.5.",
        {
            NO_BIAS: [0.73106, 0.26894],
            Mistake("other-class", "This is the probability of the label -1. Check the sign of the score."): [
                0.18243,
                0.62246,
            ],
            Mistake("scores", "These are the scores. Pass them through σ."): [1.5, -0.5],
            Mistake("not-halved", "In the form with tanh, the score is halved first."): [0.95257, 0.26894],
        },
    )
    reply = f(K, 1000 * beta, 0.5, crashes={"OverflowError": OVERFLOW})
    reply.array(2, nan=OVERFLOW)
    reply.equals([1, 0], "The scores are 1000.5 and -999.5.")


@exercises.add(
    hints=[
        "The loss depends on one number for each example: the label times the score.",
        "`np.maximum` compares entry by entry, where `np.max` gives one number for the whole array.",
        "In the stable form the exponent is never positive, so nothing overflows or needs clipping.",
    ]
)
def log_loss(f: Answer) -> None:
    y, losses = np.array([1.0, -1, 1, -1]), np.array([0.12692801, 2.12692801, 0.69314718, 0.47407698])
    reply = f(y, np.array([2, 2, 0, -0.5]))
    totalled = reply.resembles(losses.sum()) or reply.resembles(losses.mean())
    one_number = Mistake("totalled", "The losses are combined into one number. Return one for each example.")
    reply.require(not totalled, "Four examples have four losses.", {one_number: True})
    base = Mistake("wrong-base", "The logarithm has the wrong base. Use the natural one, `np.log`.")
    reply.require(not reply.resembles(losses / np.log(10)), "A score of 0 costs ln 2.", {base: True})
    reply.equals(
        losses,
        "Label times score is 2, -2, 0 and 0.5.",
        {
            base: losses / np.log(2),
            Mistake(
                "corner-at-one", "The first term is the SVM's hinge. Here it is max(0, −y·f), with no 1."
            ): (losses + [0, 1, 1, 0.5]),
            Mistake("sign-lost", "Right answers cost more than wrong ones. The exponent is −y·f."): [
                2.12693,
                0.12693,
                0.69315,
                0.97408,
            ],
            Mistake("no-labels", "Every example is treated as positive."): [
                0.12693,
                0.12693,
                0.69315,
                0.97408,
            ],
            Mistake("zero-one", "This formula is for labels 1 and 0. Ours are +1 and -1."): [
                0.12693,
                4.12693,
                0.69315,
                -0.025923,
            ],
        },
    )
    reply = f(np.array([1.0, -1]), np.array([1000.0, 1000]), crashes={"OverflowError": OVERFLOW})
    values = reply.array(2, nan=OVERFLOW)
    clipped = Mistake("clipped", "The loss stops growing, as when a score or a probability is clipped.")
    message = "The first example is confidently right and costs 0. The second is as wrong, and costs 1000."
    reply.require(np.allclose(values, [0, 1000]), message, {clipped: 5 < values[1] < 750})


@exercises.add(
    hints=[
        "There are two terms. The first needs only K and β; the second needs the n scores.",
        "βᵀKβ is a vector, a matrix and a vector multiplied in a row. Your `log_loss` gives the n losses.",
    ]
)
def logistic_objective(f: Answer) -> None:
    penalty, loss = 1.5, 1.9569461977
    reply = f(*MODEL[:4], 5.0)
    reply.require(not reply.resembles(17.00727), "The scores should be 2, 0 and -0.75.", {EXTRA_LABELS: True})
    reply.equals(
        penalty + 5 * loss,
        "The scores are 2, 0 and -0.75, the losses add up to 1.957, and βᵀKβ is 3.",
        {
            NO_PENALTY: 5 * loss,
            DOUBLE_PENALTY: 2 * penalty + 5 * loss,
            PLAIN_PENALTY: 1.125 + 5 * loss,
            NO_C: penalty + loss,
            MEAN_LOSS: penalty + 5 * loss / 3,
            C_ON_PENALTY: 5 * penalty + loss,
            NO_BIAS: penalty + 5 * 2.17742,
            EXTRA_LABELS: penalty + 5 * 3.00145,
        },
    )
    reply = f(*CONFIDENT_MODEL, crashes={"OverflowError": OVERFLOW})
    reply.number(nan=OVERFLOW)
    reply.equals(1_503_748.5, "The third example scores -1249.5, so its loss is 1249.5.")


@exercises.add(
    hints=[
        "Both derivatives are built from the n residuals, so find those first.",
        "Your `probabilities`, given the training matrix K, returns p. The targets are the labels moved from "
        "−1 and +1 to 0 and 1.",
        "To find a slip, nudge one entry of β by 1e-6 and see how much `logistic_objective` changes.",
    ]
)
def logistic_gradient(f: Answer) -> None:
    by_beta, by_b = np.array([2.28478247, 1.12362319, -2.5375361]), -0.89514486
    penalty, beta = np.array([1.5, -0.5, -1.25]), MODEL[2]
    loss = by_beta - penalty
    f(*MODEL).equals(
        (by_beta, by_b),
        "The residuals are -0.119, 0.5 and -0.679.",
        {
            Mistake("downhill", "This is minus the gradient, the direction in which to step."): (
                -by_beta,
                -by_b,
            ),
            Mistake("residual-sign", "The residuals have the wrong sign. Each is p − t."): (
                penalty - loss,
                -by_b,
            ),
            Mistake("no-kernel", "The factor K is missing. Each βⱼ moves every score, by column j of K."): (
                [0.642391, 1, -3.037536],
                by_b,
            ),
            NO_PENALTY: (loss, by_b),
            DOUBLE_PENALTY: (loss + 2 * penalty, by_b),
            PLAIN_PENALTY: (loss + beta, by_b),
            Mistake(
                "loss-scale", "The loss's part is 3 times too small: C is missing, or a sum became a mean."
            ): (penalty + loss / 3, by_b / 3),
            Mistake("bias-scale", "The derivative in b is C times the sum of the residuals."): (
                by_beta,
                by_b / 3,
            ),
            NO_BIAS: ([1.538069, 0.0520177, -3.015589], -1.746554),
            SIGNED_TARGETS: ([5.284782, 7.123623, -1.037536], 2.104855),
        },
    )
    reply = f(*CONFIDENT_MODEL, crashes={"OverflowError": OVERFLOW})
    reply.parts("by_beta", "by_b")[0].array(3, nan=OVERFLOW)
    reply.equals(([1500, -501.5, -1253], -3), "The residuals are 0, 0 and -1.")


@exercises.add(
    hints=[
        "The step size depends only on K and C, so work it out once, before the loop.",
        "In each pass, find the residuals from the current β and b, and update both from those same residuals.",
        "The step for β is not your `logistic_gradient`: it lacks the factor K. The safe η is for that "
        "step, and can be too large for the plain gradient.",
    ],
    ruled_out=("course.qp",),
    seconds=8,
)
def fit_logistic(f: Answer) -> None:
    x, y = np.array([[0], [0.7], [1.5], [2], [3], [4.5]]), np.array([-1.0, 1, 1, 1, 1, 1])
    K, best = gram(x, x, gamma=0.8), [0.5438, 0.7943, 0.922, 0.9282, 0.9121, 0.8996]

    reply = f(K, y, 4.0)
    beta, b = fitted(reply, K)
    scores = np.inner(K, beta) + b
    solved_instead = {
        Mistake("bias-fixed", "The bias is never updated."): [0.3733, 0.6851, 0.8501, 0.8495, 0.7964, 0.7543],
        Mistake("bias-penalised", "b is shrunk like β, but it has no penalty."): [
            0.474, 0.7518, 0.8955, 0.8997, 0.8713, 0.849,
        ],
        NO_C: [0.7369, 0.8053, 0.8657, 0.8729, 0.864, 0.8552],
        DOUBLE_PENALTY: [0.6572, 0.7946, 0.8904, 0.8986, 0.8855, 0.8737],
        C_ON_PENALTY: [0.8082, 0.8241, 0.842, 0.8449, 0.842, 0.8388],
        MEAN_LOSS: [0.7675, 0.8122, 0.8557, 0.8616, 0.855, 0.8481],
        PLAIN_PENALTY: [0.5452, 0.7407, 0.9328, 0.9536, 0.9313, 0.8964],
        SIGNED_TARGETS: [0.0866, 0.504, 0.8796, 0.8849, 0.8376, 0.8073],
    }  # fmt: skip
    known: dict[Mistake, object] = {
        mistake: scores_match(scores, chances, 0.003) for mistake, chances in solved_instead.items()
    }
    known[NO_PENALTY] = np.all(y * scores > 2)
    known[DIVERGES] = np.abs(beta).max() > 20 or np.sum(y * scores) < -1
    unsigned = Mistake("unsigned", "This is α, without its signs. Return β, which is negative where y is.")
    known[unsigned] = scores_match(np.inner(K, y * beta) + b, best, 0.01)
    unfinished = Mistake(
        "unfinished",
        "The signs are right but the bias is short of its best value, as when a fit stops early. Allow more "
        "steps, take larger ones, or tighten the stopping test.",
    )
    known[unfinished] = np.all((y * beta > 0) & (y * beta < 4)) and 0 < b < 1.73
    require_chances(reply, scores, best, known)

    K = np.eye(2)
    reply = f(K, np.array([1.0, -1]), 2.0)
    beta, b = fitted(reply, K)
    no_step = Mistake(
        "stops-at-once",
        "It stops before the first step. With balanced classes the direction for b starts at 0, so stop "
        "only when that and every entry of g are all small.",
    )
    require_chances(reply, beta + b, [0.6626, 0.3374], {no_step: not beta.any()})

    x, y = np.array([[-1.0], [0], [1], [2], [3]]), np.array([-1.0, -1, 1, -1, 1])
    K, best = np.inner(x, x), [0.1104, 0.2134, 0.3723, 0.5646, 0.7393]
    singular = Mistake("singular", "A matrix built from K is inverted, but a kernel matrix can be singular.")
    reply = f(K, y, 2.0, crashes={"LinAlgError": singular})
    beta, b = fitted(reply, K)
    scores = np.inner(K, beta) + b
    # One score this far on the wrong side costs more than all five examples did at the start.
    require_chances(reply, scores, best, {DIVERGES: np.min(y * scores) < -5 * np.log(2)})
