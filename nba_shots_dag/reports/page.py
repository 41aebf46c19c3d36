"""Self-contained HTML pages: one base template, with figures inlined and all text escaped."""

import base64
import dataclasses
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from nba_shots_dag.atomic import replacing
from nba_shots_dag.reports.text import counted, fields_of, filled, number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# Where `nba-shots explore` serves, unless it is told another port.
EXPLORER = "http://127.0.0.1:8050"


def render_page(
    template: str,
    context: Mapping[str, Any],
    *,
    simulated: bool,
    failed_checks: Sequence[str] = (),
) -> str:
    """Fill a template from `templates/` that extends `base.html`.

    `failed_checks` holds one sentence for each check that the champion model failed.
    """
    return _TEMPLATES.get_template(template).render(
        **context, simulated=simulated, failed_checks=failed_checks
    )


def as_served(page: str) -> str:
    """A page as the explorer shows it: with a way back, and with links that stay on its port."""
    return page.replace(f'href="{EXPLORER}/', 'href="/').replace("<body>", '<body class="served">')


def write_page(
    path: Path,
    template: str,
    context: Mapping[str, Any],
    *,
    simulated: bool,
    failed_checks: Sequence[str] = (),
) -> None:
    """Write what `render_page` gives to `path`."""
    page = render_page(template, context, simulated=simulated, failed_checks=failed_checks)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


def figure(drawing: "Figure", caption: str) -> Markup:
    """A figure and its caption. Draw clouds of points with `rasterized=True` to keep it small."""
    from nba_shots_dag.reports.style import figure_bytes

    image = base64.b64encode(figure_bytes(drawing, "svg")).decode("ascii")
    return Markup(
        '<figure><img src="data:image/svg+xml;base64,{image}" alt="{caption}">'
        "<figcaption>{caption}</figcaption></figure>"
    ).format(image=image, caption=caption)


def table(rows: "pd.DataFrame", columns: Mapping[str, str]) -> Markup:
    """A table. `columns` maps each heading to a format string over a row's fields.

    For example `{"Player": "{player_name}", "Gap": "{mean:+.2f} ± {sd:.2f}"}`. Numbers align
    right, and a cell with a missing field shows a dash.
    """
    import pandas as pd

    cells = columns.values()
    body = [[filled(cell, row) for cell in cells] for row in rows.to_dict("records")]
    numeric = [pd.api.types.is_numeric_dtype(rows[next(iter(fields_of(cell)))]) for cell in cells]
    template = _TEMPLATES.get_template("table.html")
    return Markup(template.render(headings=list(columns), body=body, numeric=numeric))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("nba_shots_dag.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(
    counted=counted, figure=figure, table=table, explorer=EXPLORER, replace=dataclasses.replace
)
_TEMPLATES.filters.update(number=number, quoted=lambda word: shlex.quote(str(word)))
