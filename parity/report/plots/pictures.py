"""Maps of classes, and a network's wiring."""

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from scipy.ndimage import distance_transform_edt

from parity.report.plots.style import LOOKS, new_figure, wrap
from parity.results.panels import ClassMap, Network

# Far apart in lightness too, so that they survive a grey print. Class digits are written on top.
CLASS_COLOURS = [
    "#999999",
    "#0072b2",
    "#f0e442",
    "#d55e00",
    "#9ad3f5",
    "#1b3b33",
    "#cc79a7",
    "#009e73",
    "#e69f00",
    "#000",
]
AGREEMENT_COLOURS = ["#f1f3f5", "#000000"]


def draw_class_map(panel: ClassMap) -> Figure:
    cells = np.array([[np.nan if cell == " " else int(cell) for cell in row] for row in panel.rows])
    colours = AGREEMENT_COLOURS if panel.disagreement else CLASS_COLOURS
    figure = Figure(figsize=(1.7, 2.05))
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.8), xticks=[], yticks=[])
    axes.imshow(
        cells,
        ListedColormap(colours),
        vmin=-0.5,
        vmax=len(colours) - 0.5,
        origin="lower",
        interpolation="none",
    )
    axes.set_title(wrap(panel.title, 20), size=9.5, pad=3)
    axes.spines[:].set(visible=True, color="#8c959f")
    if not panel.disagreement:
        for digit in np.unique(cells[~np.isnan(cells)]):
            depth = distance_transform_edt(np.pad(cells == digit, 1))[1:-1, 1:-1]
            row, column = np.unravel_index(depth.argmax(), depth.shape)
            if depth.max() >= 2:
                ink = "#000" if digit in (2, 4, 8) else "#fff"
                axes.text(
                    float(column),
                    float(row),
                    f"{digit:.0f}",
                    color=ink,
                    ha="center",
                    va="center",
                    weight="bold",
                )
    return figure


def draw_network(panel: Network) -> Figure:
    figure = new_figure(panel.title, 3.1)
    axes = figure.subplots()
    layers = [np.array(weights) for weights in panel.weights]
    sizes = [len(layers[0]), *(layer.shape[1] for layer in layers)]
    heights = [(size - 1) / 2 - np.arange(size) for size in sizes]
    largest = max(np.abs(layer).max() for layer in layers)
    for depth, layer in enumerate(layers):
        for (source, target), weight in np.ndenumerate(layer):
            axes.plot(
                [depth, depth + 1],
                [heights[depth][source], heights[depth + 1][target]],
                "-" if weight > 0 else "--",
                color=LOOKS["r" if weight > 0 else "python"].colour,
                linewidth=0.3 + 2 * abs(weight) / largest,
            )
    for depth, units in enumerate(heights):
        axes.plot([depth] * len(units), units, "o", color="#1c2128", markerfacecolor="#fff", markersize=14)
    names = ["input", *["hidden"] * (len(sizes) - 2), "output"]
    axes.set_xticks(range(len(sizes)), [f"{size} {name}" for size, name in zip(sizes, names, strict=True)])
    axes.set(yticks=[], xlabel="Solid: positive weight. Dashed: negative. Width: size.", frame_on=False)
    axes.tick_params(length=0)
    axes.margins(0.08)
    return figure
