"""The figures of each side, round by round, and the ratios between them."""

import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    """A ratio is Weir's figure over that of the best of `peers`. With none, it is the figure."""
    title: str
    ours: str
    peers: list[str]
    unit: str
    goal: float
    less_is_better: bool = False


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


@dataclass
class Table:
    figures: defaultdict[tuple[str, str], list[float]] = field(
        default_factory=lambda: defaultdict(list))
    rows: list[Row] = field(default_factory=list)

    def record(self, job: str, side: str, figure: float) -> None:
        self.figures[job, side].append(figure)
        print(f"  {job}, {side}: {number(figure)}", file=sys.stderr, flush=True)

    def line(self, row: Row) -> str:
        ours = self.figures[row.ours, "Weir"]
        ratios, beside = ours, ""
        if row.peers:
            sides = [(side, figures) for (job, side), figures in self.figures.items()
                     if job in row.peers and side != "Weir"]
            best = min if row.less_is_better else max
            side, theirs = best(sides, key=lambda pair: statistics.median(pair[1]))
            ratios = [first / second for first, second in zip(ours, theirs, strict=True)]
            beside = f"{side}: {number(statistics.median(theirs))}"
        ratio = statistics.median(ratios)
        is_met = ratio <= row.goal if row.less_is_better else ratio >= row.goal
        cells = [row.title, f"{number(statistics.median(ours))} {row.unit}", beside,
                 f"{number(ratio)} ({number(min(ratios))} to {number(max(ratios))})",
                 f"{'at most ' if row.less_is_better else ''}{row.goal:g}",
                 "met" if is_met else "**short**"]
        return f"| {' | '.join(cells)} |"

    def print(self) -> None:
        print("\n| Job | Weir | Best peer | Ratio, and its range | Goal | |")
        print("|---|---|---|---|---|---|")
        print("\n".join(map(self.line, self.rows)))
