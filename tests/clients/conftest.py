import os

import pytest

from tests.support.client_libraries import RECORDINGS, real_application
from tests.support.serving import serve_command


@pytest.fixture(scope="module")
def url(request):
    """A twin of the module's `APPLICATION`, which its tests share.

    With `REAL_APPLICATIONS=1` it is the real one, in Docker: that shows what the tests assert to be true.
    """
    name = request.module.APPLICATION
    if os.environ.get("REAL_APPLICATIONS"):
        with real_application(name) as url:
            yield url
    else:
        with serve_command(RECORDINGS / f"{name}.har.gz", "--port", 0, "--rest-port", 0) as served:
            yield served.rest_url
