import os

import pytest

from driver import Weir


@pytest.fixture
def weir(tmp_path):
    """The program that $WEIR names, with an empty project folder and store."""
    driver = Weir(os.environ["WEIR"], tmp_path)
    yield driver
    driver.kill_leftovers()
