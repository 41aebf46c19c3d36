"""A stage writes its page into its own result, and a copy stands among the home's reports."""

import shutil
from pathlib import Path

from nba_shots_dag.atomic import replacing
from nba_shots_dag.storage.store import Output

REPORT_FILE = "report.html"


def is_published(output: Output, page: Path) -> bool:
    """Whether `page` is this result's page, or is absent just as the result has none."""
    stored = output.folder / REPORT_FILE
    if stored.exists() and page.exists():
        return stored.read_bytes() == page.read_bytes()
    return stored.exists() == page.exists()


def publish_page(output: Output, page: Path) -> None:
    """Put a result's page among the home's reports, or take down one that it no longer has."""
    stored = output.folder / REPORT_FILE
    if not stored.exists():
        page.unlink(missing_ok=True)
    elif not is_published(output, page):
        with replacing(page) as scratch:
            shutil.copyfile(stored, scratch)
