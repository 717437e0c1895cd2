#!/usr/bin/env python3
"""Runs `cabinet bench` with two binaries in turns, and prints the medians side by side.

Usage: tests/speed/compare.py BEFORE AFTER ROUNDS [ARGUMENT OF BENCH...]
"""

import json
import subprocess
import sys
from collections import defaultdict
from statistics import median

FIELDS = ("cpu_us_per_frame", "worst_frame_us")

# By screen, scene and field.
Samples = dict[tuple[str, str, str], list[float]]


def run(binary: str, arguments: list[str], samples: Samples) -> None:
    lines = subprocess.check_output([binary, "bench", "--json", *arguments]).splitlines()
    for row in map(json.loads, lines):
        for field in FIELDS:
            samples[f"{row['size']} {row['format']}", row["scene"], field].append(row[field])


def cell(before: list[float], after: list[float]) -> str:
    if not before:
        return f"{'':9}{median(after):9.1f}{'':6}"
    return f"{median(before):9.1f}{median(after):9.1f}{median(after) / median(before):6.2f}"


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    before: Samples = defaultdict(list)
    after: Samples = defaultdict(list)
    for _ in range(int(sys.argv[3])):
        run(sys.argv[1], sys.argv[4:], before)
        run(sys.argv[2], sys.argv[4:], after)
    print(f"{'µs: before, after, ratio':40}{'mean':>24}{'worst':>24}")
    for screen, scene in dict.fromkeys(key[:2] for key in after):
        cells = (cell(before[screen, scene, it], after[screen, scene, it]) for it in FIELDS)
        print(f"{screen:20}{scene:20}{''.join(cells)}")


main()
