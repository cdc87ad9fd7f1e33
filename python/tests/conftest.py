import signal

import matplotlib
import numpy as np
import pytest

matplotlib.use("Agg")
# A background job starts with Ctrl-C ignored, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def rng() -> np.random.Generator:
    return np.random.default_rng(2024)
