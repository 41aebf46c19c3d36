"""Serving the explorer to this machine alone."""

import importlib
import logging
import os
import socket
import threading

from werkzeug.serving import BaseWSGIServer, make_server

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.explorer.app import create_app
from nba_shots_dag.home import Home

LOOPBACK = "127.0.0.1"


def explorer_server(home: Home, port: int) -> BaseWSGIServer:
    """A server that listens already, and answers once `serve_forever` is called."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        # Left to bind by itself, Werkzeug would end the process when the port is taken.
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise NbaShotsError(
            f"Port {port} is not free ({os.strerror(error.errno or 0)}). Name another with --port."
        ) from error
    with listener:
        port = listener.getsockname()[1]
        return make_server(LOOPBACK, port, create_app(home), threaded=True, fd=listener.fileno())


def load_model_code_in_background() -> None:
    """Attention needs torch, which loads in about the time that it takes to pick a first shot."""
    threading.Thread(target=importlib.import_module, args=["nba_shots_dag.answers.explain"]).start()
