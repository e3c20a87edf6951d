"""Reports as a LaTeX document, whose `tabular`s need only booktabs when copied elsewhere."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from experiments.reports.grids import COMPARISON, Grid
from experiments.reports.outline import Block, Heading, outline

if TYPE_CHECKING:
    from experiments.reproduction.report import Report

_ROWS_A_PAGE = 44
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,booktabs,graphicx}
\usepackage[margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\raggedright
% Shrinks a table that is wider than the page.
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}"""
_TEXT = {character: rf"\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",  # After \\ or a rule, a bare one would open an argument.
    "*": "{*}",
    "–": "--",
    "—": "---",
    "’": "'",
    "…": r"\dots{}",
}
_MATHS = {
    "−": "-", "×": r"\times", "÷": r"\div", "·": r"\cdot", "±": r"\pm", "≠": r"\neq",
    "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "→": r"\to", "←": r"\gets", "√": r"\surd",
    "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "µ": r"\mu", "′": "'",
    "λ": r"\lambda",
}  # fmt: skip
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def as_latex(report: "Report") -> str:
    body = (part for block in outline(report) for part in _paragraphs(block))
    return "\n\n".join([_PREAMBLE, *body, r"\end{document}"]) + "\n"


def _paragraphs(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield rf"\{'sub' * (block.level - 1)}section*{{{_escape(block.text)}}}"
    elif isinstance(block, Grid):
        title = rf"\medskip\textbf{{{_escape(block.title)}}}\\*[.5ex]" + "\n"
        for first in range(0, len(block.rows), _ROWS_A_PAGE):
            table = _tabular(block, block.rows[first : first + _ROWS_A_PAGE])
            yield title * bool(block.title and not first) + f"\\fit{{%\n{table}}}"
        yield from (rf"{{\footnotesize {_escape(note)}\par}}" for note in block.notes)
    elif isinstance(block, str):
        yield _escape(block)


def _tabular(grid: Grid, rows: Sequence[Sequence[str]]) -> str:
    alignment = "".join("r" if numeric else "l" for numeric in grid.numeric)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    if grid.groups:
        span = len(COMPARISON)
        names = (rf"& \multicolumn{{{span}}}{{c}}{{{_escape(group)}}}" for group in grid.groups)
        firsts = range(2, len(grid.header), span)
        lines.append(" ".join(names) + r" \\")
        lines.append(" ".join(rf"\cmidrule(lr){{{first}-{first + span - 1}}}" for first in firsts))
    lines += [_line(grid.header), r"\midrule", *map(_line, rows), r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines)


def _line(cells: Sequence[str]) -> str:
    signed = (re.sub(r"^-(?=\d)", "−", cell) for cell in cells)
    return " & ".join(map(_escape, signed)) + r" \\"


def _escape(text: str) -> str:
    return "".join(map(_character, " ".join(text.split())))


def _character(character: str) -> str:
    """Return what makes pdfLaTeX print `character`, or at worst its code point."""
    if character in _TEXT:
        return _TEXT[character]
    if character in _MATHS:
        return f"${_MATHS[character]}$"
    if character in _GREEK:
        letter = unicodedata.name(character).split()[-1].lower()
        return rf"$\{letter.title() if character.isupper() else letter}$"
    if script := _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0]):
        return f"{script}{{{_escape(unicodedata.normalize('NFKC', character))}}}"
    is_latin = character <= "ÿ" and character.isprintable()
    return character if is_latin else f"(U+{ord(character):04X})"
