"""Prints the median milliseconds of a fresh Python process that scores MiniRocket on two .ts files."""
import json
import statistics
import subprocess
import sys
import time

PROGRAM = """
import sys
from aeon.classification.convolution_based import RocketClassifier
from aeon.datasets import load_from_tsfile
model = RocketClassifier(rocket_transform="minirocket").fit(*load_from_tsfile(sys.argv[1]))
print(model.score(*load_from_tsfile(sys.argv[2])))
"""

paths = json.load(sys.stdin)
times = []
# The first run fills Numba's cache, and is not counted.
for _ in range(4):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", PROGRAM, *paths], check=True, capture_output=True)
    times.append(1000 * (time.perf_counter() - start))
print(statistics.median(times[1:]))
