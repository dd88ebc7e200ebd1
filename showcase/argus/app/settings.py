from argus.site.settings.base import *  # noqa: F403

SECRET_KEY = "dummy-secret"
ALLOWED_HOSTS = ["127.0.0.1"]
MEDIA_PLUGINS = ["argus.notificationprofile.media.email.EmailNotification"]
