"""Appendix B, Figures 11 to 13: classes made by a random network."""

import numpy as np

from parity.datasets.plane import grid_points
from parity.datasets.random_network import draw_weights
from parity.results import Block, Figure
from parity.results.panels import Network
from parity.running.experiments import Settings
from parity.running.tasks import Value, derive_seed
from parity.studies.declared import Compared, Declared, Measured, Part, Statement, Twins
from parity.studies.declared.maps import side_by_side
from parity.studies.shlien import python_side
from parity.studies.shlien.scale import STUDY
from parity.verdicts import Tolerance

POINTS = grid_points(41)
LAYERS = (2, 4, 6, 5)
NETWORKS = 4
SUPPRESSED = (1, 2)
SOLVED = Tolerance(
    "each language solves for the biases, and three layers of large weights magnify the rest", absolute=1e-6
)


def network_weights(settings: Settings, number: int) -> list[np.ndarray]:
    return draw_weights(LAYERS, sd=20, seed=derive_seed(settings.seed, "network", number))


def _parts(settings: Settings) -> list[Part]:
    networks = [network_weights(settings, number) for number in range(NETWORKS)]

    def present(r: Value, python: Value) -> list[Block]:
        wiring = Network("The first random network", [layer.tolist() for layer in networks[0]])
        names = [f"network {number}" for number in range(1, NETWORKS + 1)]
        ranks = ["highest", "2nd highest", "3rd highest", "4th highest"]
        return [
            Figure("Figure 11. The network's layers", [wiring]),
            Figure(
                "Figure 12. The maps of four random networks", side_by_side(names, r["maps"], python["maps"])
            ),
            Figure(
                "Figure 13. The first network, labelled by its highest to fourth highest output",
                side_by_side(ranks, r["by_rank"], python["by_rank"]),
            ),
            Figure(
                "The first network with classes 1 and 2 suppressed",
                side_by_side(["suppressed"], [r["thinned"]], [python["thinned"]]),
            ),
        ]

    compared = [
        Compared("outputs", "The first network's outputs", ["outputs"], SOLVED),
        Compared("labels", "Every map's labels", ["maps", "by_rank", "thinned"]),
    ]
    arguments = {"networks": networks, "x": POINTS, "suppressed": SUPPRESSED}
    return [Twins("networks", "shlien.R", python_side.map_networks, arguments, compared, present)]


def _several_classes(measured: Measured) -> tuple[bool, str]:
    counts = [len(np.unique(labels)) for labels in measured["networks"]["maps"]]
    return min(counts) > 1, f"the maps have {', '.join(map(str, counts))} classes"


EXPERIMENTS = (
    Declared(
        "shlien-fig11-13",
        STUDY,
        "Figures 11–13: classes from a random network",
        "A 2-4-6-5 network with normal weights of standard deviation 20. We assume tanh units. Both "
        "languages get the same weights, and each sets the biases that bring every unit's mean "
        "activation to zero.",
        _parts,
        [
            Statement(
                "balanced", "Such biases keep the points from all falling in one class.", _several_classes
            )
        ],
    ),
)
