"""The curves that Figures 5 to 8 have in common: 11 and 13 bits, by forest and by network."""

from collections.abc import Callable

from parity.datasets.population import Population
from parity.running.experiments import Settings
from parity.studies.declared import Curve
from parity.studies.shlien.scale import scale_of, steps

BITS = (11, 13)
DEFAULT_MTRY = tuple(f"{bits}-bits" for bits in BITS)
EVERY_COLUMN = tuple(f"{bits}-bits-mtry-p" for bits in BITS)
HIDDEN_UNITS = 30

NETWORK_ASSUMPTIONS = (
    "The paper gives 30 hidden units and 1,500 epochs; we assume RSNNS's defaults for the rest. TorchMLP "
    "trains on R's random stream, so one seed gives one network in both languages and every output is "
    "compared."
)


def forest_curves(settings: Settings, data: str, populate: Callable[[int], Population]) -> list[Curve]:
    scale, curves = scale_of(settings), []
    for bits, default, every in zip(BITS, DEFAULT_MTRY, EVERY_COLUMN, strict=True):
        shared = (f"{data}-{bits}", populate(bits), "forest")
        noisy = steps(
            scale.bit_sizes[bits], rows=1000 * scale.replicates[bits], fewest=scale.replicates[bits], most=30
        )
        steady = steps(scale.bit_sizes[bits], rows=700 * scale.replicates[bits], fewest=5, most=15)
        curves += [
            Curve(
                default,
                f"{bits} bits, default mtry",
                *shared,
                {"ntree": scale.ntree},
                noisy,
                control=bits == BITS[0],
            ),
            Curve(
                every, f"{bits} bits, mtry = {bits}", *shared, {"ntree": scale.ntree, "mtry": bits}, steady
            ),
        ]
    return curves


def network_curves(settings: Settings, data: str, populate: Callable[[int], Population]) -> list[Curve]:
    scale = scale_of(settings)
    arguments = {"size": HIDDEN_UNITS, "maxit": scale.epochs}
    return [
        Curve(
            name,
            f"{bits} bits",
            f"{data}-{bits}",
            populate(bits),
            "mlp",
            arguments,
            steps(scale.bit_sizes[bits]),
        )
        for bits, name in zip(BITS, DEFAULT_MTRY, strict=True)
    ]
