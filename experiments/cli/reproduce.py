"""`pairsim reproduce`."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from experiments.cli.options import Integer, format_option
from experiments.executor import MAX_JOBS
from experiments.reports import data, latex, markdown, terminal, wording
from experiments.reports.folder import PAGE, check_folder, save_report
from experiments.reproduction.cells import Cell
from experiments.reproduction.report import Report, make_report
from isa.timing import CHES2014
from pairing_ref.errors import PairsimError

_FORMATS: dict[str, Callable[[Report], str]] = {
    "text": lambda report: terminal.as_text(report, styled=sys.stdout.isatty()),
    "json": data.as_json,
    "csv": data.as_csv,
    "markdown": markdown.as_markdown,
    "latex": latex.as_latex,
}


@click.command("reproduce")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--check",
    is_flag=True,
    help="Exit with 1 if a cell is off without a recorded cause, or has drifted from its cause.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also write the data, the figures and an HTML report into this folder.",
)
@click.option("--core", default=CHES2014.name, show_default=True, help="The timing table.")
@click.option(
    "--jobs", "-j", type=Integer(1, MAX_JOBS), help="Processes to use.  [default: one a core]"
)
@format_option(*_FORMATS)
def command(
    names: tuple[str, ...],
    check: bool,
    out: Path | None,
    core: str,
    jobs: int | None,
    output_format: str,
) -> None:
    """Print a paper's figures beside ours.

    NAME is PAPER, PAPER/TABLE or all; the default is unterluggauer2014. `pairsim list` shows them.
    """
    if out:
        check_folder(out)
    report = make_report(names, core=core, jobs=jobs)
    if out:  # First, so that a reader who closes the pipe does not lose the files.
        paths = save_report(report, out)
    click.echo(_FORMATS[output_format](report), nl=False)
    if out:
        click.echo(f"wrote {len(paths)} files; open {out / PAGE}", err=True)
    if check and (failures := [cell for cell in report.cells if cell.fails]):
        heading = f"the check fails on {len(failures)} of {len(report.cells)} cells"
        raise PairsimError("\n  ".join([heading, *map(_failure, failures)]))


def _failure(cell: Cell) -> str:
    finding = cell.finding
    if finding.cause:
        wanted = f"its cause explains {wording.number(finding.cause.explains)}"
    else:
        wanted = f"the paper has {wording.printed(cell)} ({finding.tolerance})"
    place = f"{cell.paper}/{cell.table} {finding.row} {finding.column}"
    return f"{place}: ours is {wording.ours(cell)}, but {wanted}"
