import pytest

from tests.support.shelf import Shelf, serving


@pytest.fixture
def shelf():
    with serving(Shelf) as application:
        yield application


@pytest.fixture
def out(tmp_path):
    return tmp_path / "session.har"
