"""The Flask app: what every request shares, and what is shown when one cannot be answered."""

import jinja2
from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from nba_shots_dag.answers.names import NotFoundError
from nba_shots_dag.answers.shots import moment
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.errors import NbaShotsError, SettingsError
from nba_shots_dag.explorer import browse, charts, replays, reports
from nba_shots_dag.explorer.address import escaped, here, with_filters
from nba_shots_dag.explorer.filter_form import filter_form
from nba_shots_dag.explorer.marks import QUALITY_SCALE, dots, quality_colour, verdict
from nba_shots_dag.home import Home
from nba_shots_dag.reports.court_svg import court_drawing
from nba_shots_dag.reports.text import counted, number
from nba_shots_dag.warehouse.reader import Warehouse

# Nothing may come from, or go to, another machine. The reports hold styles and images inline.
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def create_app(home: Home) -> Flask:
    app = Flask(__name__)
    # Refusing other host names keeps a web page from reaching the app by rebinding its own.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.jinja_options = {
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.globals.update(
        counted=counted,
        court_drawing=court_drawing,
        dots=dots,
        here=here,
        with_filters=with_filters,
        season_of=Season.of,
        when=moment,
        quality_scale=QUALITY_SCALE,
    )
    app.jinja_env.filters.update(
        number=number, colour=quality_colour, verdict=verdict, escaped=escaped
    )
    for module in (browse, charts, replays, reports):
        app.register_blueprint(module.pages)
    app.register_error_handler(NbaShotsError, _explain_failure)
    app.register_error_handler(FileNotFoundError, _explain_failure)
    app.register_error_handler(NotFound, _explain_failure)

    @app.before_request
    def open_warehouse() -> None:
        # One per request, so that each sees one whole warehouse and the next sees a rebuilt one.
        if request.blueprint:
            g.warehouse = Warehouse(home)

    @app.teardown_request
    def close_warehouse(_: BaseException | None) -> None:
        if "warehouse" in g:
            g.warehouse.close()

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    return app


def _explain_failure(error: Exception) -> ResponseReturnValue:
    match error:
        case HTTPException():
            status, message = 404, "There is no such page."
        case NotFoundError():
            status, message = 404, str(error)
        case SettingsError():
            status, message = 400, str(error)
        case FileNotFoundError():
            status, message = 503, f"{error}. If the pipeline is running, try again in a moment."
        case _:
            status, message = 503, str(error)
    if request.path.endswith(".json"):
        return {"error": message}, status
    # A slip in a filter can be mended where it was made.
    has_filters = "warehouse" in g and status != 503 and request.query_string
    form = filter_form(None) if has_filters and request.blueprint != "browse" else None
    return render_template("problem.html", message=message, form=form), status
