"""Write the token that signing in would put in a cookie."""

import os
from datetime import timedelta
from pathlib import Path

from datajunction_server.api.main import settings
from datajunction_server.internal.access.authentication.tokens import create_token

token = create_token({"username": "demo"}, settings.secret, settings.url, timedelta(days=365))
Path(os.environ["DATA"], "token").write_text(token)
