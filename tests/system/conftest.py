import os

import pytest

from cluster_site import Member
from driver import Weir
from mq_site import Site, build_recorder


@pytest.fixture(autouse=True)
def no_races(tmp_path_factory, monkeypatch):
    """Any report of ThreadSanitizer fails the test, even one from a keeper or a killed server."""
    folder = tmp_path_factory.mktemp("races")
    monkeypatch.setenv("TSAN_OPTIONS", f"log_path={folder}/report atexit_sleep_ms=0")
    yield
    reports = "".join(path.read_text() for path in folder.iterdir())
    assert not reports, reports


@pytest.fixture
def weir(tmp_path):
    """The program that $WEIR names, with an empty project folder and store."""
    driver = Weir(os.environ["WEIR"], tmp_path)
    yield driver
    driver.kill_leftovers()


@pytest.fixture
def members(tmp_path):
    """Three Weirs named A, B and C, none of them running."""
    three = [Member(os.environ["WEIR"], tmp_path / name) for name in "ABC"]
    yield three
    for member in three:
        member.kill_leftovers()


@pytest.fixture(scope="session")
def recorder(tmp_path_factory):
    return build_recorder(tmp_path_factory.mktemp("recorder"))


@pytest.fixture
def site(tmp_path, recorder):
    """The same, with a connection to an IBM MQ that is really a second Weir."""
    driver = Site(os.environ["WEIR"], tmp_path, recorder)
    yield driver
    driver.kill_leftovers()
