import io
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.live import Site

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


def missing(what):
    """A missing program skips a test, except in CI, which has to install everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def quadrel(db):
    """Runs a command in this process."""

    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=err)
        return SimpleNamespace(out=out.getvalue(), err=err.getvalue())

    return run


@pytest.fixture
def site(transactional_db):
    """A real server, in a process of its own, on the test's database."""
    url = os.environ["DATABASE_URL"]
    served = Site(settings.QUADREL_HOME, url and f"{url.rpartition('/')[0]}/{connection.settings_dict['NAME']}")
    yield served.start()
    served.kill()
    assert "Traceback" not in served.log, served.log


@pytest.fixture
def public_data():
    """Published collections, which cannot be shipped. docs/architecture.md says what the folder holds."""
    folder = os.environ.get("QUADREL_TEST_DATA")
    if not folder:
        pytest.skip("QUADREL_TEST_DATA does not name the folder of public collections")
    return Path(folder)


def pytest_terminal_summary(terminalreporter):
    """What the fault tests measured. They assert no time."""
    for report in terminalreporter.stats.get("", []):
        for _, figures in report.user_properties if report.when == "teardown" else ():
            terminalreporter.write_line(f"{report.head_line}: {figures}")
