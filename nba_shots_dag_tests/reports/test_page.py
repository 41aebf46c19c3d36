import base64
import re

import jinja2
import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.reports.court import court_lines, draw_half_court
from nba_shots_dag.reports.page import figure, render_page, table, write_page
from nba_shots_dag.reports.style import figure_bytes, new_figure, save_figure, styled

MARKUP = '<script>alert("x")</script> {{ 7 * 7 }} {made} $\\frac$'


@styled
def titled_court(title):
    drawing = new_figure(2, 2)
    ax = drawing.subplots()
    draw_half_court(ax)
    ax.set_title(title)
    return drawing


def test_banners_show_only_when_they_apply():
    plain = render_page("base.html", {}, simulated=False)
    flagged = render_page("base.html", {}, simulated=True, failed_checks=["Too <b>sure</b>."])
    assert "Simulated data" not in plain
    assert "failed 1 check" not in plain
    assert "Simulated data" in flagged
    assert "failed 1 check." in flagged
    assert "Too &lt;b&gt;sure&lt;/b&gt;." in flagged


def test_a_failed_page_leaves_the_old_one(tmp_path):
    path = tmp_path / "page.html"
    write_page(path, "base.html", {}, simulated=True)
    with pytest.raises(jinja2.UndefinedError):
        write_page(path, "table.html", {}, simulated=False)
    assert "Simulated data" in path.read_text(encoding="utf-8")


def test_tables_format_numbers_and_keep_text_as_text():
    rows = pd.DataFrame({"name": [MARKUP, None], "made": [0.456, np.nan], "shots": [1200, 3]})
    html = table(rows, {"Name": "{name}", "Made": "{made:.1%} of {shots:,}"})
    assert "<script>" not in html
    assert "{{ 7 * 7 }} {made}" in html
    assert '<td class="number">45.6% of 1,200</td>' in html
    assert '<td>–</td><td class="number">–</td>' in html


def test_figures_are_inlined_and_names_in_them_are_not_formulas():
    html = figure(titled_court(MARKUP), MARKUP)
    assert "<script>" not in html
    assert b"<svg" in base64.b64decode(re.search('base64,([^"]+)', html)[1])
    assert mpl.rcParams["text.parse_math"]


def test_the_same_figure_gives_the_same_bytes(tmp_path):
    save_figure(titled_court("Court"), tmp_path / "court.svg")
    assert (tmp_path / "court.svg").read_bytes() == figure_bytes(titled_court("Court"), "svg")


def test_the_three_point_line_is_22_ft_out_in_the_corners_and_23_75_above_them():
    line = court_lines(NBA.court)[-1]
    assert np.abs(line[:, 1]).max() == pytest.approx(22)
    assert np.hypot(*line[1:-1].T) == pytest.approx(23.75)
