"""Visible checks and hints for 10_vc_dimension."""

import numpy as np

from course.arrays import Array
from course.checks.pac import CAPPED, NO_ROOT, NO_TRAINING_ERROR, WRONG_BASE, expect
from course.engine import Answer, Exercises, Mistake, Reply

exercises = Exercises()

XOR = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([1.0, 1, -1, -1])

GIVES_UP = Mistake(
    "one-set-fails",
    "It stops because some set is not shattered. That proves nothing about other sets of the same size: the "
    "VC dimension needs only one set that works, so try them all.",
)
GREEDY = Mistake(
    "greedy",
    "No point can be added to this set, but a larger one exists elsewhere. Growing one set, and never "
    "giving up a point of it, can miss the largest.",
)


def table_of(rows: str) -> Array:
    """The table of ±1 that a text such as "+- --" spells out, a word for each row."""
    return np.array([[1.0 if sign == "+" else -1.0 for sign in row] for row in rows.split()])


def witness(reply: Reply, n: int) -> list[int]:
    """The distinct column indices that a reply holds."""
    columns = reply.array(None).tolist()
    valid = len(set(columns)) == len(columns) and set(columns) <= set(range(n))
    reply.require(valid, f"The result should hold different column indices, each from 0 to {n - 1}.")
    return [int(column) for column in columns]


def missing_labelling(table: Array, columns: list[int]) -> str:
    """A labelling of these columns that no row gives, such as "+-+", or "" if there is none."""
    codes = (table[:, columns] > 0) @ (1 << np.arange(len(columns)))
    absent = np.setdiff1d(np.arange(1 << len(columns)), codes)
    return "".join("-+"[absent[0] >> place & 1] for place in range(len(columns))) if absent.size else ""


@exercises.add(
    hints=[
        "The unknowns are z = (w₁, …, w_d, b). Each example gives one row of `A_ub` and one entry of `b_ub`. "
        "There is nothing to minimise, so `c` can be all zeros.",
        "`linprog` wants ≤. Multiplying both sides of a ≥ by -1 turns it round.",
        "Row i is built from yᵢ, xᵢ and a 1 for the bias. Free the unknowns with `bounds`, and ask the "
        "result whether it succeeded.",
    ]
)
def is_separable(f: Answer) -> None:
    thresholds = [
        (np.array([[left], [right]]), np.array([-sign, sign]))
        for left, right in [(-1.0, 1.0), (1.0, 2.0)]
        for sign in (1.0, -1.0)
    ]
    replies = [f(X, y) for X, y in [*thresholds, XOR]]
    pattern = "".join("Y" if reply.number() else "N" for reply in replies)
    always = Mistake(
        "always-yes",
        "The program can always be satisfied. With 0 or a tiny number on the right, or with ≤ 1 for ≥ 1, "
        "w = 0 and b = 0 will do. Without the labels, a large b will. Ask for y·f(x) ≥ 1.",
    )
    signs = Mistake(
        "default-bounds",
        "Some unknowns cannot go negative. `linprog` keeps each one at 0 or above unless `bounds` says "
        "otherwise, and the bias needs the same freedom as the weights.",
    )
    no_bias = Mistake("no-bias", "Only hyperplanes through the origin are tried. The bias is an unknown too.")
    inverted = Mistake(
        "inverted", "Every answer is the wrong way round. `status` is 0 on success; `success` is True."
    )
    known = {
        always: pattern == "YYYYY",
        signs: pattern in ("YNNNN", "NYNNN", "YYYNN", "YYNYN"),
        no_bias: pattern == "YYNNN",
        inverted: pattern == "NNNNY",
    }
    for reply in replies[:4]:
        reply.require(reply.resembles(True), "A threshold between these two points separates them.", known)
    replies[4].require(replies[4].resembles(False), "The diagonals cross, so no line will do.", known)
    approximate = Mistake(
        "misses-narrow-gap",
        "A narrow gap needs large weights. Least squares, a capped perceptron, a soft margin or a limit on "
        "the weights can all miss it; the linear program with free unknowns does not.",
    )
    reply = f(np.array([[0], [1], [1.001], [50]]), np.array([-1.0, -1, 1, 1]))
    reply.equals(True, "A threshold at 1.0005 separates these points.", {approximate: False})
    f(XOR[0], -np.ones(4)).equals(True, "A line that passes all the points by gives them the same label.")
    f(np.array([[2.0], [2.0]]), np.array([1.0, -1])).equals(False, "One point cannot have both labels.")


@exercises.add(
    hints=[
        "Go through the labellings, and ask your `is_separable` about each.",
        "`itertools.product([1, -1], repeat=n)` yields them all, as tuples. Turn each into an array.",
    ],
    seconds=5,
)
def count_dichotomies(f: Answer) -> None:
    halved = Mistake("halved", "A labelling and its opposite are counted as one. They are two.")
    constant = Mistake(
        "skips-constant", "The labellings with all labels equal are left out. A line can produce those too."
    )
    zero_one = Mistake("zero-one", "The labellings are made of 0 and 1. A label of 0 is never satisfied.")
    everything = Mistake("counts-all", "Every labelling is counted, whether or not a line can produce it.")
    failures = Mistake("counts-failures", "These are the labellings that no line can produce.")
    fraction = Mistake("fraction", "This is the fraction of the labellings. Return their number.")
    known = {halved: 7, constant: 12, zero_one: 1, everything: 16, failures: 2, fraction: 0.875}
    f(XOR[0]).equals(14, "On a square, only the two labellings by diagonals fail.", known)
    formula = Mistake(
        "general-position",
        "This is the count for points in general position, as from Cover's formula. These lie on one line. "
        "Test the points that you are given.",
    )
    line = np.array([[0.0, 0], [1, 1], [2, 2]])
    f(line).equals(6, "The middle point cannot differ from both its neighbours.", {formula: 8})
    f(np.array([[3.0, 1]])).equals(2, "One point can have either label.")


@exercises.add(
    hints=[
        "First decide for one set of columns. Keep just those columns: how many different rows must be left?",
        "`itertools.combinations(range(n), size)` yields every set of one size. A Python `set` of tuples, or "
        "`np.unique(..., axis=0)`, removes repeated rows.",
        "Try the sizes from n downwards. The first set that is shattered is a largest one.",
    ]
)
def shattered_set(f: Answer) -> None:
    def examine(rows: str, largest: int, small: dict[int, Mistake], false: dict[int, Mistake]) -> None:
        """`small` and `false` name, by its size, a set that is too small and one that is not shattered."""
        table = table_of(rows)
        reply = f(table)
        size_only = Mistake("size-only", "This is the size of the set. Return the set itself, as evidence.")
        reply.require(
            not isinstance(reply.value, int | float),
            "The result should be a list of column indices.",
            {size_only: reply.resembles(largest)},
        )
        columns = witness(reply, table.shape[1])
        if missing := missing_labelling(table, columns):
            reply.fail(f"No row gives the columns {columns} the labels `{missing}`.", false.get(len(columns)))
        if len(columns) < largest:
            message = f"The columns {columns} are shattered, but so is a set of {largest}."
            reply.fail(message, small.get(len(columns)))

    first = Mistake("first-found", "It returns the first shattered set that it meets. Look for larger ones.")
    short = Mistake("never-all", "The set of all n points is never tried. `range(1, n)` stops at n - 1.")
    examine("--- --+ -+- -++ +-- +-+ ++- +++", 3, {1: first, 2: short}, {})
    few = Mistake("too-few-labellings", "A set of k points is shattered only if all 2^k labellings appear.")
    examine("--- --+ -+- -++ +-- +-+ ++-", 2, {}, {3: few})
    repeats = Mistake("counts-repeats", "Rows that agree on these columns give one labelling, not several.")
    examine("--- --- -++ -++ +-+ +-+ ++- ++-", 2, {}, {3: repeats})
    # The first two columns are equal and so are the last two, but either of one pair goes with the other.
    examine("---- --++ ++-- ++++", 2, {1: GIVES_UP}, {})
    # The outer columns can be paired with some of the middle three, but are in no shattered triple.
    examine("+---+ ---+- --+-- --++- -+--- -+-+- -++-- +++++", 3, {2: GREEDY}, {})


@exercises.add(
    hints=[
        "Deal with n < vc first, before any logarithm is taken.",
        "Build it from the inside: the logarithm of 2n/vc, plus 1, times vc. Add the term in δ, divide by n, "
        "and take the root.",
    ]
)
def vc_bound(f: Answer) -> None:
    from_before = Mistake(
        "hoeffding-constants",
        "A constant comes from the bound of lesson 9. This one has ln(4/δ), and divides by n, not by 2n.",
    )
    plus_one = Mistake(
        "misplaced-one", "The + 1 is misplaced. It is outside the logarithm, and vc multiplies it."
    )
    no_ghost = Mistake("n-for-2n", "The logarithm has n/vc. It should have 2n/vc.")
    known = [
        (0.2935572, WRONG_BASE),
        (0.2156495, WRONG_BASE),
        (0.2596953, from_before),
        (0.2159502, from_before),
        (0.2129216, from_before),
        (0.2545749, plus_one),
        (0.2577622, plus_one),
        (0.2575102, no_ghost),
        (0.1268889, NO_ROOT),
        (0.1639783, NO_TRAINING_ERROR),
    ]
    expect(f(0.1, 3, 1000, 0.05), 0.26397828, "The fraction under the root is 26.889/1000 here.", known)
    edge = Mistake("edge", "With n equal to vc the formula still applies. Only n < vc gives `np.inf`.")
    f(0.1, 50, 50, 0.05).equals(1.4344616, "Here the bound is vacuous.", {CAPPED: 1, edge: np.inf})
    too_few = Mistake(
        "too-few-examples",
        "The formula is used with n < vc, where it does not hold. It can even fall as vc grows, or ask for "
        "the root of a negative number. Test for this first.",
    )
    for vc in (80, 1000, np.inf):
        reply = f(0.1, vc, 50, 0.05, crashes={"ValueError": too_few})
        message = "There is no guarantee here, so the result is `np.inf`."
        reply.require(reply.resembles(np.inf), message, {too_few: not reply.resembles(1), CAPPED: True})


@exercises.add(
    hints=[
        "You need no feature vectors. Which entries of K hold their squared lengths?",
        "With β = α·y entry by entry, the double sum is a vector times a matrix times a vector.",
    ]
)
def margin_capacity(f: Answer) -> None:
    K = np.array([[2.0, 1, 0], [1, 3, 2], [0, 2, 7]])
    no_labels = Mistake(
        "no-labels", "The labels are left out of w, or applied twice. Its coefficients are αᵢyᵢ."
    )
    radius = Mistake(
        "radius-power", "The diagonal of K holds squared lengths, so its largest entry is R² as it is."
    )
    norm = Mistake("norm-power", "The double sum is ‖w‖² as it is. It needs no root and no square.")
    support = Mistake(
        "support-only", "R is measured on the support vectors only. It must cover every example."
    )
    not_largest = Mistake("not-largest", "R² is the largest entry of the diagonal, not its mean or its sum.")
    no_kernel = Mistake(
        "no-kernel", "This uses the length of α. The length of w needs K between the two sums."
    )
    factor = Mistake(
        "constant-factor",
        "This is off by a factor of 2 or 4. There is no ½ here, R is a radius and not a diameter, and the "
        "margin is 1/‖w‖ and not the width 2/‖w‖.",
    )
    shortcut = Mistake(
        "sum-of-alphas", "Σα equals ‖w‖² only at the optimum of a hard-margin SVM. Use the double sum."
    )
    known = [
        (7 * 47, no_labels),
        (np.sqrt(7) * 23, radius),
        (49 * 23, radius),
        (7 * np.sqrt(23), norm),
        (7 * 23**2, norm),
        (3 * 23, support),
        (4 * 23, not_largest),
        (12 * 23, not_largest),
        (7 * 13, no_kernel),
        (7 * 5, shortcut),
        *((161 * scale, factor) for scale in (0.25, 0.5, 4)),
    ]
    expect(f(K, np.array([2.0, 3, 0]), np.array([1.0, -1, 1])), 161, "Here R² = 7 and ‖w‖² = 23.", known)


@exercises.add(
    hints=[
        "First find all n margins. A misclassified example has a negative one.",
        "A comparison gives an array of True and False, and the mean of that array is a fraction.",
    ]
)
def margin_error(f: Answer) -> None:
    margins = np.array([-3, -2.5, 0.25, 0.375, 0.625, 0.75, 1, 1.25, 1.5, 3, 5])
    y = np.repeat([1.0, -1], [7, 4])
    known = {
        Mistake("count", "This is a count, as on the slide. The bound needs the fraction."): 6,
        Mistake("not-normalised", "The scores are not divided by ‖w‖, or μ is halved."): 4 / 11,
        Mistake("norm-squared", "The margins are divided by ‖w‖², or μ is doubled. `norm` is ‖w‖."): 9 / 11,
        Mistake("counts-ties", "A margin of exactly μ is enough. Only smaller ones count."): 7 / 11,
        Mistake("mistakes-only", "Only misclassified examples count. So should those too close."): 2 / 11,
        Mistake("no-labels", "The labels are not used. A margin is y times the score, over ‖w‖."): 10 / 11,
        Mistake("complement", "These are the examples whose margin is large enough."): 5 / 11,
    }
    unsigned = Mistake(
        "unsigned",
        "An example far on the wrong side is not counted. Its margin is negative, so it is less than μ: "
        "multiply by the label, and take no absolute value.",
    )
    reply = f(np.array([-6.0, 6, 0.25, 0.125, -8]), np.array([1.0, 1, 1, 1, -1]), 1.0, 1.0)
    message = "The margins are -6, 6, 0.25, 0.125 and 8."
    if reply.resembles(0.4) and f(np.array([0.25]), np.ones(1), 1.0, 1.0).resembles(1):
        reply.fail(message, unsigned, expected=0.6)
    f(2 * y * margins, y, 2.0, 1.0).equals(6 / 11, "Six of the eleven margins are less than 1.", known)
    reply.equals(0.6, message)


@exercises.add(
    hints=[
        "Find a bound for every class with your `vc_bound`. Only the value passed for δ is new.",
        "The classes count from k = 1, and Python's indices from 0. `np.argmin` gives the index of the least.",
    ]
)
def srm_select(f: Answer) -> None:
    shifted = Mistake("k-off-by-one", "The shares of δ are off by one. Index 0 is k = 1, which gets δ/2.")
    errors, vcs = np.array([0.3, 0.12, 0.1, 0.05, 0]), np.array([3.0, 6, 10, 100, 300])
    reply = f(errors, vcs, 1000, 0.05, crashes={"ZeroDivisionError": shifted})
    index, bound = reply.parts("index", "bound")
    unshared = Mistake(
        "delta-not-shared", "Every class spends the whole of δ. Choosing among them needs a share for each."
    )
    equal = Mistake("equal-shares", "δ is split equally, as in lesson 9. Here class k gets δ/(k(k + 1)).")
    brackets = Mistake("brackets", "`delta / k * (k + 1)` multiplies by k + 1. Bracket the whole divisor.")
    from_one = Mistake("index-from-one", "This is k, or the index plus 1. Return the index, counted from 0.")
    fit = Mistake("lowest-training-error", "This class has the lowest training error, or the highest bound.")
    swapped = Mistake("swapped", "The two results are swapped. The index comes first.")
    message = "The bounds are 0.466, 0.337, 0.364, 0.688 and 0.937, so the second class wins."
    lowest = 0.33686093
    known = {
        swapped: bound.resembles(1),
        from_one: index.resembles(2) and bound.resembles(lowest),
        fit: index.resembles(4),
    }
    reply.require(index.number() == 1, message, known)
    shares = [(0.3326896, unshared), (0.3364401, equal), (0.3384532, shifted), (0.3317343, brackets)]
    expect(bound, lowest, "The second class has δ/6 to spend.", shares, whole=(1, lowest))
    reply = f(np.array([0.4, 0.35, 0, 0]), np.array([2, 5, 900, np.inf]), 100, 0.05)
    reply.equals((0, 0.8035531), "The last two classes guarantee nothing with 100 examples.")
