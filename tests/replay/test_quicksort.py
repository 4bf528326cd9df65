import numpy as np
import pytest

from parity.r.conversion import from_r
from parity.r.session import call_function, start
from parity.replay.quicksort import MOST_WAITING, sort_as_r


@pytest.mark.r
@pytest.mark.parametrize("distinct", [1, 2, 7, 1000])
def test_equal_values_end_in_rs_order(distinct):
    rng = np.random.default_rng(distinct)
    for size in [*range(2, 30), 100, 5000]:
        values, order = rng.integers(distinct, size=size).astype(float), np.arange(size, dtype=np.uint32)
        theirs = call_function(
            start().baseenv["sort.int"], [values], {"method": "quick", "index.return": True}
        )
        sort_as_r(values, order, np.zeros(MOST_WAITING, np.uint32))
        assert (order + 1).tolist() == from_r(theirs)["ix"].tolist()
