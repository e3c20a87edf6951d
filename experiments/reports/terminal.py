"""Reports for a terminal of 100 columns."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from experiments.reports.grids import COMPARISON, Grid
from experiments.reports.outline import Block, Heading, outline

if TYPE_CHECKING:
    from experiments.reproduction.report import Report

WIDTH = 100


def as_text(report: "Report", *, styled: bool = False) -> str:
    return render(list(outline(report)), styled=styled)


def render(blocks: Sequence[Block], *, styled: bool = False) -> str:
    """Return `blocks` as lines of text; if `styled`, with a terminal's bold and dim."""
    console = Console(
        width=WIDTH,
        force_terminal=styled,
        force_jupyter=False,
        markup=False,
        highlight=False,
        emoji=False,
    )
    paragraphs = []
    for block in blocks:
        with console.capture() as capture:
            for part in _parts(block):
                console.print(part)
        paragraphs.append("\n".join(line.rstrip() for line in capture.get().splitlines()))
    return "\n\n".join(paragraphs) + "\n"


def _parts(block: Block) -> Iterator[RenderableType]:
    if isinstance(block, Heading) and block.level == 1:
        yield Text(block.text, "bold")
    elif isinstance(block, Heading):
        title = Text.assemble("━━ ", (block.text, "bold"), f" ({block.name})" * bool(block.name))
        fits = len(title) < WIDTH - 2
        yield Rule(title, characters="━", align="left", style="none") if fits else title
    elif isinstance(block, Grid):
        yield from [Text(block.title, "bold")] * bool(block.title)
        yield _table(block)
        yield from (Text(note, "dim") for note in block.notes)
    elif isinstance(block, str):
        yield Text(block)
    else:
        yield Text(f"--out DIR draws it: {block.title}.", "dim")


def _table(grid: Grid) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
        show_header=any(grid.header),
    )
    header, *rows = _merged(grid) if grid.groups else (grid.header, *grid.rows)
    for name, numeric in zip(header, grid.numeric, strict=False):
        is_right = numeric and not grid.groups
        table.add_column(name, justify="right" if is_right else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _merged(grid: Grid) -> Iterator[Sequence[str]]:
    """Return the header and rows with one column a group, since no heading can span several."""
    columns = list(zip(grid.header, *grid.rows, strict=True))
    merged = [columns[0]]
    for index, group in enumerate(grid.groups):
        first = 1 + index * len(COMPARISON)
        ours, paper, differences = columns[first : first + len(COMPARISON)]
        heading, *lines = map("  ".join, zip(_flush(ours), _flush(paper), differences, strict=True))
        merged.append((f"{group}\n{heading}", *lines))
    return zip(*merged, strict=True)


def _flush(texts: Sequence[str]) -> list[str]:
    return [text.rjust(max(map(len, texts))) for text in texts]
