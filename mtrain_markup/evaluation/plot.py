"""Tag placement against BLEU, as inline SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from mtrain_markup.engines.phrase_based.strategies.baselines import Strip

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 490, 22, 296
_LABEL_HEIGHT = 20
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#777777", "#d55e00", "#e69f00", "#cc79a7", "#56b4e9", "#0072b2", "#009e73")


@dataclass(frozen=True)
class _Axis:
    ticks: Sequence[float]
    start: float
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float) -> "_Axis":
        low, high = min(values), max(values)
        step = next(step for step in (0.2, 0.5, 1, 2, 5, 10, 20, 25) if high - low <= 6 * step)
        first, last = math.floor(low / step), math.ceil(high / step)
        return cls([step * tick for tick in range(first - (first == last), last + 1)], start, end)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def plot(strategies: Mapping[str, Mapping[str, Any]]) -> str:
    """Draw a dot for each strategy, with both intervals. `strip` places no tags, so it is a line at its BLEU."""
    dots = {name: row for name, row in strategies.items() if name != Strip.name and row["span_match"] is not None}
    if not dots:
        return "<p>There is no span match to plot: no strategy places tags, or the reference has no pairs.</p>"

    def extent(figure: str) -> list[float]:
        return [value for row in dots.values() for value in (row[figure], *row["intervals"][figure])]

    baseline = [strategies[Strip.name]["bleu"]] if Strip.name in strategies else []
    x = _Axis.covering(extent("bleu") + baseline, _LEFT, _RIGHT)
    y = _Axis.covering(extent("span_match"), _BOTTOM, _TOP)
    shapes = list(_grid(x, y))
    for bleu in baseline:
        shapes.append(f'<path class="baseline" d="M{x.at(bleu)} {_TOP}V{_BOTTOM}"/>')
        shapes.append(f'<text x="{x.at(bleu)}" y="{_TOP - 7}" text-anchor="middle">{Strip.name}</text>')
    ranked = sorted(dots, key=lambda name: -dots[name]["span_match"])
    heights = _spread([y.at(dots[name]["span_match"]) for name in ranked])
    for name, height in zip(ranked, heights, strict=True):
        row, colour = dots[name], _COLOURS[list(dots).index(name) % len(_COLOURS)]
        across, up = x.at(row["bleu"]), y.at(row["span_match"])
        left, right = map(x.at, row["intervals"]["bleu"])
        low, high = map(y.at, row["intervals"]["span_match"])
        shapes.append(
            f'<g stroke="{colour}" fill="{colour}">'
            f"<title>{escape(name)}: BLEU {row['bleu']:.1f}, span match {row['span_match']:.1f}%</title>"
            f'<path class="leader" d="M{right} {up}H{_RIGHT}L{_RIGHT + 18} {height}"/>'
            f'<path d="M{left} {up}H{right}M{across} {low}V{high}"/><circle cx="{across}" cy="{up}" r="4.5"/>'
            f'<circle cx="{_RIGHT + 22}" cy="{height}" r="3"/>'
            f'<text x="{_RIGHT + 31}" y="{height + 4}">{escape(name)}</text></g>'
        )
    return f'<svg viewBox="0 0 700 340" role="img" aria-label="Span match against BLEU">{"".join(shapes)}</svg>'


def _grid(x: _Axis, y: _Axis) -> Iterator[str]:
    for tick in x.ticks:
        yield f'<path class="grid" d="M{x.at(tick)} {_TOP}V{_BOTTOM}"/>'
        yield f'<text x="{x.at(tick)}" y="{_BOTTOM + 17}" text-anchor="middle">{tick:g}</text>'
    for tick in y.ticks:
        yield f'<path class="grid" d="M{_LEFT} {y.at(tick)}H{_RIGHT}"/>'
        yield f'<text x="{_LEFT - 8}" y="{y.at(tick) + 4}" text-anchor="end">{tick:g}</text>'
    yield f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_BOTTOM + 37}" text-anchor="middle">BLEU</text>'
    yield f'<text transform="translate(14 {(_TOP + _BOTTOM) / 2}) rotate(-90)" text-anchor="middle">span match %</text>'


def _spread(heights: Sequence[float]) -> list[float]:
    """Move ascending heights apart, so that labels neither overlap nor leave the plot."""
    spread: list[float] = []
    for position, height in enumerate(heights):
        lowest = _BOTTOM - _LABEL_HEIGHT * (len(heights) - 1 - position)
        spread.append(min(lowest, max(height, spread[-1] + _LABEL_HEIGHT) if spread else height))
    return spread
