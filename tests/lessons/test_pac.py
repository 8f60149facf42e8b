"""The PAC bounds against exact binomial tails, and the tree counts against enumeration."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier

from course import datasets
from course.experiments.trees import tree_errors
from course.explorers import pac as explorers
from course.plots import pac as plots
from solutions import pac

LEAVES = ("+", "-")


def trees_of_depth(d, depth):
    if depth == 0:
        return set(LEAVES)
    subtrees = trees_of_depth(d, depth - 1)
    return set(product(range(d), subtrees, subtrees))


def trees_with_leaves(d, leaves):
    """Grown by splitting any one leaf of any smaller tree, which owes nothing to the lesson's recursion."""

    def grown(tree):
        if tree in LEAVES:
            return list(product(range(d), LEAVES, LEAVES))
        feature, left, right = tree
        return [(feature, new, right) for new in grown(left)] + [(feature, left, new) for new in grown(right)]

    trees = set(LEAVES)
    for _ in range(leaves - 1):
        trees = {new for tree in trees for new in grown(tree)}
    return trees


@cache
def exact_count(d, leaves):
    if leaves == 1:
        return 2
    return d * sum(exact_count(d, i) * exact_count(d, leaves - i) for i in range(1, leaves))


def any_of(size, chance):
    """The chance that at least one of `size` independent events happens."""
    return -np.expm1(size * np.log1p(-chance))


@pytest.mark.parametrize("size", [1, 20, 10**6])
def test_haussler_bound_covers_the_exact_chance(size):
    for n, epsilon in product([1, 10, 200, 2000], [0.01, 0.1, 0.3]):
        exact = any_of(size, binom.pmf(0, n, epsilon))
        assert exact <= pac.haussler_bound(math.log(size), n, epsilon) <= 1


def test_haussler_bound_is_nearly_reached_by_unrelated_hypotheses():
    exact = any_of(100, binom.pmf(0, 10_000, 0.001))
    assert pac.haussler_bound(math.log(100), 10_000, 0.001) == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("size", [1, 2, 1000])
def test_hoeffding_bound_covers_every_binomial_tail(size):
    for n, theta in product([1, 7, 100, 400], [0.05, 0.3, 0.5, 0.9]):
        mistakes = np.arange(math.ceil(n * theta))
        bounds = [pac.hoeffding_bound(math.log(size), n, theta - k / n) for k in mistakes]
        assert np.all(any_of(size, binom.cdf(mistakes, n, theta)) <= bounds)


def test_hoeffding_exponent_is_that_of_a_fair_coin():
    exact = binom.logcdf(490_000, 10**6, 0.5)
    assert math.log(pac.hoeffding_bound(0, 10**6, 0.01)) == pytest.approx(exact, rel=0.03)


def test_sizes_and_gaps_invert_the_bounds():
    for log_size, epsilon, delta in product([0, 6.9, 4000], [0.013, 0.3], [0.001, 0.2]):
        for part, bound in enumerate([pac.haussler_bound, pac.hoeffding_bound]):
            n = pac.sample_sizes(log_size, epsilon, delta)[part]
            assert bound(log_size, n, epsilon) <= delta < bound(log_size, n - 1, epsilon)
            assert bound(log_size, n, pac.error_gaps(log_size, n, delta)[part]) == pytest.approx(delta)


def test_worked_sample_sizes():
    assert pac.sample_sizes(math.log(1000), 0.1, 0.05) == (100, 496)
    assert pac.tree_sample_size(10, 3, 0.1, 0.05) == 1233
    size = 2 * 20**7
    assert size * math.exp(-0.02 * 1233) <= 0.05 < size * math.exp(-0.02 * 1232)


@pytest.mark.parametrize("d, depth", [*product([1, 2, 3], [0, 1, 2]), (2, 3)])
def test_count_by_depth_matches_enumeration(d, depth):
    assert math.exp(pac.log_trees_by_depth(d, depth)) == pytest.approx(len(trees_of_depth(d, depth)))


@pytest.mark.parametrize("d, leaves", [*product([1, 2, 3], [1, 2, 3, 4]), (2, 5), (1, 6)])
def test_count_by_leaves_matches_enumeration(d, leaves):
    assert math.exp(pac.log_trees_by_leaves(d, leaves)) == pytest.approx(len(trees_with_leaves(d, leaves)))


@pytest.mark.parametrize("d", [1, 3, 256])
def test_large_counts_match_exact_integers(d):
    count = 2
    for depth in range(1, 17):
        count = d * count**2
        assert pac.log_trees_by_depth(d, depth) == pytest.approx(math.log(count), rel=1e-12)
    for k in range(1, 201):
        assert pac.log_trees_by_leaves(d, k) == pytest.approx(math.log(exact_count(d, k)), rel=1e-12)
        assert exact_count(d, k) <= min((8 * d) ** k, d ** (k - 1) * (k + 1) ** (2 * k - 1))


def test_tree_bounds_spend_delta_between_them():
    errors, n = np.array([0.4, 0.25, 0.2, 0.1, 0.05]), 500
    gaps = pac.tree_bound(errors, 3, n, 0.05) - errors
    counts = np.array([exact_count(3, k) for k in range(1, 6)])
    assert counts * np.exp(-2 * n * gaps**2) == pytest.approx(0.01)
    assert np.sum(counts * binom.cdf(np.floor(n * (0.5 - gaps)), n, 0.5)) <= 0.05


def test_best_of_coins_matches_tossing_them():
    tossed = np.random.default_rng(1).integers(2, size=(4000, 30, 20)).mean(axis=2).min(axis=1)
    drawn = plots.best_of_coins(30, 20)
    assert (drawn.mean(), drawn.std()) == pytest.approx((tossed.mean(), tossed.std()), abs=0.003)


def test_grown_trees_match_scikit_learn():
    images, y = datasets.digit_pair(3, 5)
    X = images.reshape(-1, 256) > 0.5
    train, again = tree_errors(X, y, X, y)
    assert np.array_equal(train, again) and train[-1] == 0
    for leaves in (2, 4, 7, 10):
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X, y)
        assert train[leaves - 1] == pytest.approx(1 - tree.score(X, y))


def test_gap_for_the_class_keeps_its_promise_at_every_slider_position(monkeypatch):
    sliders = {}
    monkeypatch.setattr(explorers, "explore", lambda draw, **controls: sliders.update(controls))
    explorers.best_of_many(pac.error_gaps)
    for count, n, delta in product(*([value for _, value in s.options] for s in sliders.values())):
        _, gap = pac.error_gaps(math.log(count), n, delta)
        assert np.mean(plots.best_of_coins(count, n) <= 0.5 - gap) <= delta
