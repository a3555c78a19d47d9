"""Timings, comparisons with peers, and stress runs. docs/measurements.md says how to run them."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
