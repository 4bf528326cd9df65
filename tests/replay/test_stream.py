import pytest

from parity.r.session import start
from parity.replay.stream import draw, seeded_stream


@pytest.mark.r
@pytest.mark.parametrize("seed", [0, 42, -7, 2**31 - 1, -(2**31) + 1])
def test_the_draws_are_rs_over_several_blocks(seed):
    base = start().baseenv
    base["set.seed"](seed, kind="Mersenne-Twister")
    stream = seeded_stream(seed)
    assert [draw(stream) for _ in range(2000)] == list(base["getExportedValue"]("stats", "runif")(2000))
