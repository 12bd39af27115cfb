"""Draws the table that compare.py prints as a chart.

python benches/peers/compare.py | python benches/peers/chart.py docs/images/peers.svg
"""

import math
import sys

from matplotlib import rcParams
from matplotlib.figure import Figure

GREY, BLUE = "#9aa0a6", "#1a5fb4"


def number(text: str) -> float:
    """A time, which is infinite where the peer cannot do the work or gets it wrong."""
    return math.inf if text in ("", "wrong") else float(text)


def draw(table: list[list[str]]) -> Figure:
    (unit, *names, _, _), _, *rows = table
    figure = Figure(figsize=(8, 0.5 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    for place, (_, *times, ours, lead) in enumerate(rows):
        best, peer = min(zip(map(number, times), names, strict=True))
        theirs = axes.barh(place - 0.2, best, 0.38, color=GREY)
        mine = axes.barh(place + 0.2, number(ours), 0.38, color=BLUE)
        axes.bar_label(theirs, [f"{best:.0f}, {peer}"], padding=4, fontsize=9)
        axes.bar_label(mine, [f"{ours}, {lead} as fast"], padding=4, fontsize=9, color=BLUE)
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.invert_yaxis()
    axes.margins(x=0.2, y=0.02)
    axes.set_xlabel(f"{unit}; shorter is faster")
    axes.legend([theirs, mine], ["the fastest peer", "wayfield"], frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = [line.strip()[1:-1] for line in sys.stdin if line.startswith("|")]
    if len(lines) < 3:
        sys.exit("there is no table on standard input")
    rcParams["svg.fonttype"] = "none"
    draw([[cell.strip() for cell in line.split("|")] for line in lines]).savefig(sys.argv[1])


if __name__ == "__main__":
    main()
