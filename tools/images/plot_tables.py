"""Draws each SVG image of a Markdown page from the table that follows it.

The first column names the rows. Every column whose heading ends in a unit, such as "Reel (ms)", is
one series of bars, and the first of them is Reel. Each bar is a speed relative to Reel's.
"""

import pathlib
import re
import sys

import matplotlib.pyplot as plt

IMAGE_AND_TABLE = re.compile(r"!\[[^]]*\]\((\S+\.svg)\)\n\n((?:\|.*\n)+)")
REEL_COLOUR = "#d1495b"
PEER_COLOURS = ["#30638e", "#00a6a6", "#edae49"]
LIMIT_COLOUR = "#b8b8b8"


def cells_of(line: str) -> list[str]:
    return [cell.strip().replace("`", "") for cell in line.strip("|").split("|")]


def speed_of(cell: str, unit: str) -> float:
    value = float(cell.replace(",", ""))
    return value if unit == "fps" else 1 / value


def plot(table: str, path: pathlib.Path) -> None:
    headings, _, *rows = map(cells_of, table.splitlines())
    series = [
        (column, match[1], match[2])
        for column, heading in enumerate(headings)
        if (match := re.fullmatch(r"(.+) \((ms|fps|s)\)", heading))
    ]
    reel_column = series[0][0]
    colours = iter([REEL_COLOUR, *PEER_COLOURS])
    height = 1 / (len(series) + 1)
    figure, axes = plt.subplots(figsize=(8, 1 + 0.17 * len(rows) / height), layout="constrained")
    for place, (column, name, unit) in enumerate(series):
        filled = {y: row for y, row in enumerate(rows) if row[column][:1].isdigit()}
        bars = axes.barh(
            [y + (place - (len(series) - 1) / 2) * height for y in filled],
            [speed_of(r[column], unit) / speed_of(r[reel_column], unit) for r in filled.values()],
            height,
            label=name,
            color=LIMIT_COLOUR if name == "Limit" else next(colours),
        )
        labels = [f"{row[column]} {unit}" for row in filled.values()]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.margins(x=0.12)
    axes.set_xlabel("Speed relative to Reel (longer is faster)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(series), frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    # Text stays text, and the same table gives the same file.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "reel", "font.size": 9})
    page = pathlib.Path(sys.argv[1])
    for image, table in IMAGE_AND_TABLE.findall(page.read_text()):
        plot(table, page.parent / image)


if __name__ == "__main__":
    main()
