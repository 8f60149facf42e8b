"""The explorer of 07_svr."""

from matplotlib.figure import Figure

from course.explorers.sliders import explore, slider
from course.plots import style
from course.plots.svr import Fit, draw_fit


def tube(fit_svr: Fit) -> None:
    """The student's SVR on a noisy wave, as its three settings move."""

    def draw(epsilon: float, C: float, gamma: float) -> tuple[Figure, str]:
        figure, (left, right) = style.panels(2)
        summary = draw_fit(left, right, fit_svr, C, epsilon, gamma)
        style.legend_below(figure, 5)
        return figure, f"With ε = {epsilon:g}, C = {C:g} and γ = {gamma:g}, {summary}."

    explore(
        draw,
        epsilon=slider("ε", [0, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2], start=0.3),
        C=slider("C", [0.01, 0.03, 0.1, 0.3, 1, 3], start=1),
        gamma=slider("γ", [0.1, 1, 10, 100], start=1),
    )
