"""The plots of docs/scores.md."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

NAMES = {"en": "English", "es": "Spanish"}
PICTURE = Path(__file__).parent.parent / "docs" / "images" / "robustness.png"


def draw(results, lengths):
    figure = Figure(figsize=(12, 7), layout="constrained")
    for (lang, found), (flags, bots, stated) in zip(results.items(), figure.subplots(2, 3), strict=True):
        for name, values in found["flagged"].items():
            flags.plot(lengths, values, "--o" if "left out" in name else "-o", markersize=4, label=name)
        flags.axhline(0.01, color="grey", linewidth=0.8)
        flags.set(title=f"{NAMES[lang]}: humans called bot", ylim=(-0.002, 0.16))
        flags.legend(fontsize=8, frameon=False)
        bots.plot(lengths, found["found"], "-o", markersize=4)
        bots.set(title="Bots called bot", ylim=(0, 1))
        for axes in (flags, bots):
            axes.set(xscale="log", xlabel="posts")
            axes.set_xticks(lengths, map(str, lengths))
            axes.xaxis.set_minor_locator(NullLocator())
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        stated.plot([0, 1], [0, 1], color="grey", linewidth=0.8)
        for length, curve in found["curves"].items():
            points = [[point[key] for point in curve] for key in ("probability", "observed")]
            stated.plot(*points, "-o", markersize=3, label=f"{length} post{'s' * (length > 1)}")
        stated.set(title="Calibration", xlabel="stated probability of bot", ylabel="share that are bots")
        stated.legend(fontsize=8, frameon=False)
        for axes in (flags, bots, stated):
            axes.spines[["top", "right"]].set_visible(False)
    PICTURE.parent.mkdir(exist_ok=True)
    figure.savefig(PICTURE, dpi=100)
