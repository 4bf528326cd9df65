"""Which engines run a kind of learner, and how each is expected to compare with R."""

from dataclasses import dataclass

from parity.learners import forest, mlp
from parity.learners.pair import Engine


@dataclass(frozen=True)
class Lineup:
    r: Engine
    # Equal to R for R's seed.
    exact: Engine
    # Equal to R in distribution.
    equivalent: Engine | None = None
    # Expected to differ, on the curves that ask for it.
    control: Engine | None = None

    @property
    def python(self) -> Engine:
        """The engine whose results stand for Python when a paper's statement is judged."""
        return self.equivalent or self.exact


LINEUPS = {
    "forest": Lineup(forest.R, forest.REPLAY, forest.SCIKIT, forest.STOCK),
    "mlp": Lineup(mlp.R, mlp.TORCH),
}
