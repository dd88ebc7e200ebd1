"""Open a session for the administrator, and keep its token for the header of every call."""

import base64
import os
from pathlib import Path

from trytond import config

data = Path(os.environ["DATA"])
config.update_etc(str(data / "trytond.conf"))

from trytond import security  # noqa: E402  It reads the configuration as it is imported.

context = {"_request": {"remote_addr": "127.0.0.1"}}  # A session holds for one address.
user, session = security.login("shop", "admin", {"password": "dummy-password"}, context=context)
(data / "token").write_bytes(base64.b64encode(f"admin:{user}:{session}".encode()))
