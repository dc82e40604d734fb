"""results/README.md, from the sections' records."""

from collections import Counter
from statistics import median

from .record import Figure, Section, number

INTRODUCTION = """\
# Results

`scripts/results` wrote this folder; [the manual](../docs/benchmarks.md) tells how to run it and how
to read it. Programs that are compared run in turn. A figure is the median over the rounds, and its
range is the lowest and highest round. Each round's value is in [data/](data/).
"""

QUICK_WARNING = "**A quick run: its inputs are shrunk, so its figures and verdicts mean nothing.**"


def table(rows: list[list[str]]) -> str:
    """Leaves out columns that hold nothing."""
    used = [column for column in zip(*rows) if any(column[1:])]
    head, *body = zip(*used)
    return "\n".join("| " + " | ".join(row) + " |" for row in [head, ["---"] * len(head), *body])


def figure_row(figure: Figure) -> list[str]:
    values, unit = figure.values, figure.unit
    target = ""
    if figure.at_least is not None:
        target = f"at least {figure.at_least:g}{unit}"
    elif figure.at_most is not None:
        target = f"at most {figure.at_most:g}{unit}"
    if figure.aim is not None:
        target += f", aim {figure.aim:g}{unit}"
    measured = f"**{number(median(values))}{unit}**" if values else ""
    spread = f"{number(min(values))} to {number(max(values))}" if len(values) > 1 else ""
    return [figure.name, measured, spread, target, figure.verdict, figure.note]


def section_text(name: str, section: Section) -> str:
    parts = [f"## {section.title}", " ".join(section.method.split())]
    if section.figures:
        head = ["Figure", "Median", "Range", "Target", "Verdict", "Notes"]
        parts.append(table([head, *map(figure_row, section.figures)]))
    parts += map(table, section.tables)
    parts += (f"![{section.title}]({chart})" for chart in section.charts)
    parts.append(f"`scripts/results {name}` on {section.machine}.")
    if section.commands:
        parts[-1] += " It runs:"
        parts.append("\n".join(["```sh", *section.commands, "```"]))
    return "\n\n".join(parts) + "\n"


def summary(sections: dict[str, Section]) -> str:
    rows = [["Section", "Targets"]]
    for section in sections.values():
        verdicts = Counter(figure.verdict for figure in section.figures if figure.has_target)
        anchor = "".join(c for c in section.title.lower() if c.isalnum() or c in " -")
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
        rows.append([f"[{section.title}](#{anchor.replace(' ', '-')})", counts])
    return table(rows)


def text(sections: dict[str, Section], has_headline: bool) -> str:
    parts = [INTRODUCTION]
    if any(section.quick for section in sections.values()):
        parts.append(QUICK_WARNING + "\n")
    if has_headline:
        parts.append("![Spherule's speed as a multiple of its peers'](headline.svg)\n")
    parts.append(summary(sections) + "\n")
    return "\n".join(parts + [section_text(*named) for named in sections.items()])
