"""The program that fits `master`'s network: `python -m training`. It is not installed."""

import os

# Before numpy loads. Each thread has its own deals, so the sums come in the same order every time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
