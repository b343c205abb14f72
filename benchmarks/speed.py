"""Time eyechart beside the plain library way, on one thread each: python benchmarks/speed.py"""

import sys
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # The tests' references are some of the baselines.

import routines
import texture_study

if __name__ == "__main__":
    cv2.setNumThreads(1)
    print("| work | baseline | baseline, ms | eyechart, ms | speed-up |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for part in (routines, texture_study):
            for work, baseline, theirs, ours in part.measure():
                print(
                    f"| {work} | {baseline} | {1e3 * theirs:.3f} | {1e3 * ours:.3f} | {theirs / ours:.0f}x |"
                )
