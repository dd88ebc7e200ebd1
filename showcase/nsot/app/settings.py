import os

from nsot.conf.settings import *  # noqa: F403

SECRET_KEY = "ZHVtbXktc2VjcmV0LWR1bW15LXNlY3JldC1kdW1teS0="
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{os.environ['DATA']}/nsot.db"}}
SERVE_STATIC_FILES = False
