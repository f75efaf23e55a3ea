import shutil

import pytest

from pooling.engines import solr_http
from tests.conftest import missing
from tests.solr.server import real_solr


@pytest.fixture(scope="session")
def start_solr(tmp_path_factory):
    if not all(map(shutil.which, ("java", "javac", "mvn"))):
        missing("a Java 17 JDK and Maven, to start Solr")
    return lambda **options: real_solr(tmp_path_factory.mktemp("solr"), **options)


@pytest.fixture(scope="package")
def solr(start_solr):
    with start_solr() as base:
        yield base


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(solr_http, "PAUSES", (0.01, 0.02))
