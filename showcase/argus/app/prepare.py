"""The user, their token, and the monitoring system that incidents come from."""

import os
from pathlib import Path

from argus.auth.models import User
from argus.incident.models import SourceSystem, SourceSystemType
from knox.models import AuthToken

_, token = AuthToken.objects.create(User.objects.create_superuser("demo", "demo@example.com"), expiry=None)
Path(os.environ["DATA"], "token").write_text(token)
kind = SourceSystemType.objects.create(name="monitoring")
SourceSystem.objects.create(name="watch", type=kind, user=User.objects.create_user("watch"))
