import os

SECRET_KEY = "dummy-secret"
ALLOWED_HOSTS = ["127.0.0.1"]
SITE_ID = 1
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
ROOT_URLCONF = "urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{os.environ['DATA']}/helpdesk.db"}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "humanize", "sessions", "sites")),
    "rest_framework",
    "rest_framework.authtoken",
    "helpdesk",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
REST_FRAMEWORK = {"DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"]}
HELPDESK_API_ENABLED = True
HELPDESK_TEAMS_MODE_ENABLED = False
