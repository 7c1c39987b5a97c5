import random
from itertools import combinations
from statistics import fmean

import pytest
from scipy import stats

from errandbench.core.statistics.intervals import holm, jackknife_variance, paired_difference, share_interval
from errandbench.core.statistics.student import critical_t, two_sided_p
from errandbench.core.statistics.trials import pass_at, pass_hat


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 7, 30, 57, 900])
def test_student_agrees_with_scipy(freedom):
    assert critical_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom))
    for t in (0, -0.4, 2.1, 9):
        assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), abs=1e-12)


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5])
def test_pass_figures_are_means_over_every_choice_of_k_trials(k):
    choices = list(combinations([True, True, True, False, False], k))
    assert pass_hat(3, 5, k) == pytest.approx(fmean(map(all, choices)))
    assert pass_at(3, 5, k) == pytest.approx(fmean(map(any, choices)))


def test_jackknife_of_unequal_groups_worked_by_hand():
    # Leaving out each group gives 1/4, 3/4 and 2/4; their squared distances from 1/2 add up to 1/8.
    assert jackknife_variance([[1, 1], [0, 0], [1, 0]]) == pytest.approx(1 / 8 * 2 / 3)
    # Here: 1/3, 1 and 1/3, around 5/9.
    assert jackknife_variance([[1], [0, 0], [1]]) == pytest.approx((4 + 16 + 4) / 81 * 2 / 3)


def test_many_independent_tasks_give_wilsons_interval():
    wilson = stats.binomtest(350, 500).proportion_ci(method="wilson")
    assert share_interval([[1]] * 350 + [[0]] * 150) == pytest.approx(wilson, abs=2e-4)


def test_a_perfect_or_empty_score_counts_each_group_once():
    lowest = 8 / (8 + 2.3646**2)
    assert share_interval([[1] * 24] * 8) == pytest.approx((lowest, 1), abs=1e-4)
    assert share_interval([[0] * 24] * 8) == pytest.approx((0, 1 - lowest), abs=1e-4)


def test_groups_that_agree_exactly_still_leave_doubt():
    low, high = share_interval([[1, 0]] * 8)
    assert low < 0.45 < 0.55 < high


def test_one_group_or_none_says_nothing():
    assert share_interval([[1] * 100]) == share_interval([]) == (0, 1)
    assert paired_difference([[-1] * 100]).interval == (-1, 1)


def test_repeating_the_same_trials_does_not_narrow_the_interval():
    groups = [[1, 1], [0, 1, 0], [1], [0, 0]]
    assert share_interval([group * 50 for group in groups]) == pytest.approx(share_interval(groups))


SHAPES = {"core": ([2] * 15 + [3] * 30 + [4] * 15, 3), "smoke": ([1] * 12, 1), "four": ([3] * 4, 3)}
SHAPES["longterm"] = ([24] * 8, 1)


def coverage(shape, truth, alikeness, runs):
    """Each group draws its own chance of passing; `alikeness` is the correlation of two episodes within one."""
    sizes, trials = SHAPES[shape]
    dice, weight, covered = random.Random(1), 1 / alikeness - 1, 0
    for _ in range(runs):
        chances = [dice.betavariate(truth * weight, (1 - truth) * weight) for _ in sizes]
        groups = [[dice.random() < p for _ in range(size * trials)] for p, size in zip(chances, sizes, strict=True)]
        low, high = share_interval(groups)
        covered += low <= truth <= high
    return covered / runs


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("truth", [0.02, 0.5, 0.9])
def test_intervals_cover_the_truth(shape, truth):
    # Two and a half standard errors of this short simulation under 95%.
    assert coverage(shape, truth, 0.5, 500) >= 0.925


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_cover_the_truth_at_any_level_however_alike_a_groups_tasks(shape):
    rates = [coverage(shape, truth, alike, 2000) for truth in (0.02, 0.2, 0.5, 0.9) for alike in (0.05, 0.4, 0.8)]
    print(f"\n{shape}: coverage {min(rates):.1%} to {max(rates):.1%}")
    assert min(rates) >= 0.938


def test_differences_of_single_tasks_give_the_paired_t_test():
    dice = random.Random(2)
    differences = [dice.uniform(-1, 0.6) for _ in range(40)]
    expected, found = stats.ttest_1samp(differences, 0), paired_difference([[one] for one in differences])
    assert found.p_value == pytest.approx(expected.pvalue)
    assert found.interval == pytest.approx(expected.confidence_interval())
    assert found.detectable == pytest.approx((2.0227 + 0.8509) * stats.sem(differences), rel=1e-3)


def test_no_change_at_all_leaves_the_rule_of_three():
    assert paired_difference([[0, 0, 0]] * 60).interval == pytest.approx((-3 / 180, 3 / 180), rel=0.01)


def test_holm_worked_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
