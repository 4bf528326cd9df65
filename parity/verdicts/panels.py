"""The picture and the list that go with any one comparison."""

from parity.results import Comparison, Point, Verdict
from parity.results.panels import Dots, Interval, Intervals, Panel, Scatter

ROWS_DRAWN = 20


def worst_points(comparison: Comparison) -> list[Point]:
    """Disagreements first, and the widest gaps first among them."""
    if comparison.replicates == 1:
        return comparison.points
    order = [Verdict.DIFFERENT, Verdict.INCONCLUSIVE, Verdict.EQUIVALENT]
    return sorted(
        comparison.points,
        key=lambda point: (order.index(point.verdict), -abs(_in_margins(point, point.gap) or 0)),
    )


def comparison_panel(comparison: Comparison) -> Panel | None:
    """Gaps with their intervals for replicated results, Python against R for others."""
    if comparison.replicates > 1 and comparison.points:
        drawn = worst_points(comparison)[:ROWS_DRAWN]
        points = [point for point in comparison.points if point in drawn]
        margins = {point.margin for point in points}
        if len(margins) == 1:
            rows = [Interval(point.label, point.gap, point.low, point.high) for point in points]
            return Intervals(comparison.title, "Python − R", rows, margins.pop())
        rows = [
            Interval(
                point.label, *(_in_margins(point, value) for value in (point.gap, point.low, point.high))
            )
            for point in points
        ]
        return Intervals(comparison.title, "Python − R, in margins", rows, 1.0)
    both = [(point.r, point.python) for point in comparison.points]
    xy = [(r, python) for r, python in both if r is not None and python is not None]
    if not xy:
        return None
    dots = Dots("the widest gaps", "python", [r for r, _ in xy], [python for _, python in xy])
    return Scatter(comparison.title, "R", "Python", [dots])


def _in_margins(point: Point, value: float | None) -> float | None:
    return value / point.margin if value is not None and point.margin else None
