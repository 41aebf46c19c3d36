"""Serving the explorer to this machine alone."""

import logging
import os
import socket
from typing import TYPE_CHECKING

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.home import Home

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

LOOPBACK = "127.0.0.1"


def listening(port: int, option: str) -> socket.socket:
    """A socket on this machine's `port`, which the user chose with `option`."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise NbaShotsError(
            f"Port {port} is taken ({os.strerror(error.errno or 0)}). Name another with {option}."
        ) from error


def explorer_server(home: Home, port: int) -> "BaseWSGIServer":
    """A server that listens already, and answers once `serve_forever` is called."""
    from werkzeug.serving import make_server

    from nba_shots_dag.explorer.app import create_app

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    # Left to bind by itself, Werkzeug would end the process when the port is taken.
    with listening(port, "--port") as listener:
        port = listener.getsockname()[1]
        return make_server(LOOPBACK, port, create_app(home), threaded=True, fd=listener.fileno())
