"""Draws each kernel's speed, relative to a peer's, as bars on a logarithmic axis."""

import math
from collections.abc import Sequence
from html import escape

from report import mean_speedup
from runtimes import TITLES
from throughput import Measurement

WIDTH, LEFT, RIGHT, TOP, BOTTOM, ROW = 720, 180, 50, 44, 32, 22
FASTER, SLOWER, MEAN, GRID, INK = "#2b7bba", "#d1603d", "#17466b", "#dddddd", "#222222"


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{INK}">{escape(words)}</text>'


def draw(measurements: Sequence[Measurement], peer: str) -> str:
    speedups = [(each.kernel, speedup) for each in measurements if (speedup := each.speedup(peer))]
    speedups.sort(key=lambda bar: -bar[1])
    bars = [(kernel, speedup, FASTER if speedup >= 1 else SLOWER) for kernel, speedup in speedups]
    if mean := mean_speedup(measurements, peer):
        bars.append(("geometric mean", mean, MEAN))
    exponents = [math.log2(speedup) for _, speedup, _ in bars]
    low, high = math.floor(min([-1, *exponents])), math.ceil(max([1, *exponents]))
    bottom = TOP + ROW * len(bars)

    def position(speedup: float) -> float:
        return LEFT + (math.log2(speedup) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    shapes = [
        '<rect width="100%" height="100%" fill="white"/>',
        text(WIDTH / 2, TOP / 2 + 4, f"ncpu's speed, relative to {TITLES[peer]}'s CPU runtime", "middle"),
    ]
    for tick in (2.0**exponent for exponent in range(low, high + 1)):
        colour = INK if tick == 1 else GRID
        shapes.append(f'<path d="M{position(tick):.1f} {TOP}V{bottom}" stroke="{colour}"/>')
        shapes.append(text(position(tick), bottom + 18, f"{tick:g}×", "middle"))
    for row, (name, speedup, colour) in enumerate(bars):
        y = TOP + ROW * row
        start, end = sorted([position(1), position(speedup)])
        shapes.append(f'<rect x="{start:.1f}" y="{y + 3}" width="{end - start:.1f}" height="16" fill="{colour}"/>')
        shapes += [text(LEFT - 10, y + 15, name, "end"), text(end + 5, y + 15, f"{speedup:.2f}", "start")]
    size = f'viewBox="0 0 {WIDTH} {bottom + BOTTOM}" width="{WIDTH}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *shapes, "</svg>", ""])
