"""Running the tables that were asked for, and what comes of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from platform import python_version
from typing import TYPE_CHECKING

from experiments.executor import open_executor
from experiments.papers import DEFAULT_PAPER, PAPER_NAMES, get_paper
from experiments.published import Key, published
from experiments.reports import html, terminal
from experiments.reproduction.cells import Cell, Finding, Kind, Record
from experiments.reproduction.lab import Lab
from experiments.reproduction.paper import Exhibit, Paper, Plot, Table
from firmware_loader.toolchain import get_toolchain
from isa.timing import CHES2014, CORES
from pairing_ref.names import canonical, lookup

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Section:
    """One table or figure, reproduced."""

    paper: Paper
    table: Table
    cells: list[Cell]
    exhibits: list[Exhibit]
    plots: list[Plot]
    topics: Sequence[str] = ()  # Those of the cells, in the order that the paper's module gave.

    @property
    def name(self) -> str:
        return f"{self.paper.name}/{self.table.name}"


@dataclass(frozen=True, repr=False)
class Report:
    """Reproduced tables and figures. A notebook shows them, and `print` gives them as text."""

    sections: list[Section]
    provenance: dict[str, str]  # The versions and options that made it.

    @property
    def cells(self) -> list[Cell]:
        return [cell for section in self.sections for cell in section.cells]

    def to_frame(self) -> "pd.DataFrame":
        """Return the cells. The frame's `attrs` name the core, the compiler and the versions."""
        import pandas as pd  # Slow to load, and the command line does without.

        frame = pd.DataFrame([cell.record() for cell in self.cells], columns=Record._fields)
        frame.attrs.update(self.provenance)
        return frame

    def __repr__(self) -> str:
        return terminal.as_text(self)

    def _repr_html_(self) -> str:
        return html.as_fragment(self)


def make_report(
    names: Sequence[str] | str = (), *, core: str = CHES2014.name, jobs: int | None = None
) -> Report:
    """Reproduce each of `names`: "PAPER", "PAPER/TABLE" or "all"."""
    names = [names] if isinstance(names, str) else names or [DEFAULT_PAPER]
    chosen = dict.fromkeys(pair for name in names for pair in _select(name))
    core = lookup(core, CORES, "core").name
    with open_executor(jobs=jobs) as executor:
        lab = Lab(executor, core)
        sections = [_section(paper, table, lab) for paper, table in chosen]
    provenance = {
        "pairsim": version("pairsim"),
        "python": python_version(),
        "unicorn": version("unicorn"),
        "compiler": get_toolchain().description,
        "core": core,
        "tables": " ".join(map(canonical, names)),
    }
    return Report(sections, provenance)


def reproduce(*names: str, core: str = CHES2014.name, jobs: int | None = None) -> "pd.DataFrame":
    """Return the cells of each "PAPER", "PAPER/TABLE" or "all"; by default, of the main paper.

    The frame's `attrs` name the core, the compiler and the versions.
    """
    return make_report(names, core=core, jobs=jobs).to_frame()


def _select(name: str) -> Iterable[tuple[Paper, Table]]:
    if canonical(name) == "all":
        return [pair for paper in PAPER_NAMES for pair in _select(paper)]
    paper_name, _, table_name = name.partition("/")
    paper = get_paper(paper_name)
    tables = {table.name: table for table in paper.tables}
    if table_name:
        return [(paper, lookup(table_name, tables, f"table of {paper.name}"))]
    return [(paper, table) for table in paper.tables]


def _section(paper: Paper, table: Table, lab: Lab) -> Section:
    items = list(table.produce(lab))
    findings = {
        Key(table.name, item.row, item.column): item for item in items if isinstance(item, Finding)
    }
    figures = published(paper.name) if paper.has_published_figures else {}
    assert findings.keys() <= figures.keys(), findings.keys() - figures.keys()
    cells = [
        Cell(paper.name, table.name, figure, findings.get(key) or _quoted(key))
        for key, figure in figures.items()
        if key.table == table.name
    ]
    exhibits = [item for item in items if isinstance(item, Exhibit)]
    plots = [item for item in items if isinstance(item, Plot)]
    topics = list(dict.fromkeys(finding.topic for finding in findings.values()))
    return Section(paper, table, cells, exhibits, plots, topics)


def _quoted(key: Key) -> Finding:
    return Finding(key.row, key.column, None, Kind.QUOTED)
