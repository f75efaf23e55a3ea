"""The `quadrel` command as a process."""

import re
import stat
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.live import Site, Visitor

ROOT = Path(__file__).parents[2]


@pytest.fixture
def fresh(tmp_path):
    site = Site(tmp_path / "home")
    yield site
    site.kill()


def test_first_use_makes_a_private_database_and_a_mistake_is_one_line(fresh):
    done = fresh.run("progress", "nothing", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Error: There is no campaign 'nothing'. Make one with create_campaign.\n"
    for name in ("quadrel.sqlite3", "secret-key"):
        assert stat.S_IMODE((fresh.home / name).stat().st_mode) == 0o600


def test_the_first_start_prints_the_administrators_link_and_a_taken_port_is_named(fresh):
    fresh.start()
    assert "administrator" in Visitor(fresh.port).request(re.search(r"/join/\S+", fresh.log)[0]).text
    assert "--port" in fresh.run("serve", "--port", fresh.port, check=False, timeout=30).stderr


def test_the_demo_runs_from_a_wheel_in_a_home_of_its_own(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "lib")
    start = "import assessment.cli as cli; assert '/lib/assessment' in cli.__file__; cli.main()"
    site = Site(tmp_path / "home", "postgresql://ignored", command=[sys.executable, "-c", start])
    site.environment["PYTHONPATH"] = str(tmp_path / "lib")
    try:
        site.start("demo")
        for name, label in [("english", "Highly"), ("german", "Hoch"), ("french", "Très"), ("spanish", "Muy")]:
            visitor = Visitor(site.port)
            visitor.request("/")
            form = {"username": name, "password": re.search(r"Password: (\S+)", site.log)[1]}
            visitor.request("/sign-in/", urlencode(form), {"X-CSRFToken": visitor.cookies["csrftoken"]})
            page = visitor.request("/campaigns/demo/judge/").text
            assert "data-record" in page and f'data-label="{label}' in page
        assert all(visitor.request(path).text for path in re.findall(r'"(/static/.+?)"', page))
    finally:
        site.kill()
    assert "invented" in site.log and "simulated" in site.log
    assert not (site.home / "quadrel.sqlite3").exists()


def test_the_migrations_match_the_models(quadrel):
    assert "No changes" in quadrel("makemigrations", "--check", "--dry-run").out


def test_pooling_needs_no_django():
    walk = (
        "import pkgutil, pooling, sys\nfor m in pkgutil.walk_packages(pooling.__path__, 'pooling.'): __import__(m.name)"
    )
    subprocess.run([sys.executable, "-c", f"{walk}\nassert 'django' not in sys.modules"], cwd=ROOT, check=True)
