#!/usr/bin/env python3
"""Draws the results of `rebuild.py --results` as bars, and prints them as SVG."""

import argparse
import json
from html import escape
from pathlib import Path

WIDTH = 760
LEFT = 340  # Where the bars start.
LONGEST = 350
ROW = 18
GAP = 12
COLOURS = {"kflags": "#2e7d32", "ccache": "#e69f00"}
GREY = "#8c959f"


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(content)}</text>'


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def draw(medians: dict[str, dict[str, float]]) -> str:
    scale = LONGEST / max(max(tools.values()) for tools in medians.values())
    shapes = [text(12, 22, "Time to build after each step. Shorter is better.")]
    y = 40
    for step, tools in medians.items():
        shapes.append(text(12, y + ROW * len(tools) / 2 + 3, step))
        for tool, seconds in tools.items():
            length = max(seconds * scale, 1)
            shapes += [
                text(LEFT - 8, y + 12, tool, "end"),
                f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="{ROW - 3}"'
                f' fill="{COLOURS.get(tool, GREY)}"/>',
                text(LEFT + length + 6, y + 12, duration(seconds)),
            ]
            y += ROW
        y += GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}"'
            f' viewBox="0 0 {WIDTH} {y}" font-family="sans-serif" font-size="13" fill="#1f2328">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    print(draw(json.loads(parser.parse_args().results.read_text())["steps"]))


if __name__ == "__main__":
    main()
