import matplotlib
import pytest

from experiments.plotting import literal, new_figure, save_figure
from pairing_ref.errors import InputError


def drawn(title="cycles"):
    with new_figure(2, 2) as figure:
        figure.add_subplot(title=title).plot([1, 2])
    return figure


def test_a_figure_is_saved_as_svg_and_png_and_the_same_each_time(tmp_path):
    before = dict(matplotlib.rcParams)
    svg, png = save_figure(drawn(), tmp_path / "plot")
    assert png.read_bytes().startswith(b"\x89PNG")
    assert save_figure(drawn(), tmp_path / "again.SVG")[0].read_text().count("<svg") == 1
    assert (tmp_path / "again.SVG").stat().st_size == svg.stat().st_size
    assert dict(matplotlib.rcParams) == before


def test_a_failed_drawing_keeps_the_old_file_and_literal_text_cannot_fail(tmp_path):
    (path,) = save_figure(drawn(literal(r"$\nonsense$")), tmp_path / "plot.png")
    old = path.read_bytes()
    with pytest.raises(ValueError, match="nonsense"):
        save_figure(drawn(r"$\nonsense$"), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="svg, png, pdf"):
        save_figure(drawn(), tmp_path / "plot.docx")
