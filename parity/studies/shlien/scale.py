"""How much each profile runs.

The paper prints no training sizes. Ours take the unseen share of each population from about 95% to under 5%
in the full profile. Replicates were sized from a pilot on another seed, so that no margin is a close call.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from parity.running.experiments import Settings
from parity.studies.declared import Step

STUDY = "shlien"


@dataclass(frozen=True)
class Scale:
    ntree: int
    epochs: int
    # Training sizes by the size of the population.
    cloud_sizes: Sequence[int]
    bit_sizes: Mapping[int, Sequence[int]]
    square_sizes: Sequence[int]
    hidden_units: Sequence[int]
    tree_nodes: Sequence[int]
    # The fewest replicates at default mtry, by bits. More trees and more bits both leave less noise.
    replicates: Mapping[int, int]


SCALES = {
    "quick": Scale(
        ntree=50,
        epochs=300,
        cloud_sizes=(200, 700, 2500, 9000),
        bit_sizes={11: (200, 1000, 4000), 13: (500, 2000, 6000)},
        square_sizes=(200, 800, 3000),
        hidden_units=(15, 30, 45),
        tree_nodes=(3, 7, 15, 63),
        replicates={11: 12, 13: 8},
    ),
    "full": Scale(
        ntree=500,
        epochs=1500,
        cloud_sizes=(100, 200, 500, 1200, 3000, 9000),
        bit_sizes={11: (100, 400, 1500, 4000, 6500), 13: (400, 2000, 7000, 25000)},
        square_sizes=(130, 400, 1000, 3000, 8000),
        hidden_units=(15, 20, 30, 45),
        tree_nodes=(3, 5, 7, 11, 15, 31, 63),
        replicates={11: 7, 13: 5},
    ),
}


def scale_of(settings: Settings) -> Scale:
    return SCALES[settings.profile]


def steps(sizes: Sequence[int], rows: int = 0, fewest: int = 1, most: int = 1) -> list[Step]:
    """Small samples are noisy and cheap, so each size gets about `rows` training rows over its replicates."""
    return [Step(size, size, min(max(rows // size, fewest), most)) for size in sizes]
