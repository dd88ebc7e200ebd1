"""What the REST API cannot create: the user and the token."""

from django.contrib.auth import get_user_model
from karrio.server.user.models import Token

user = get_user_model().objects.create_superuser("demo@example.com", "dummy-password")
Token.objects.create(key="dummy-token", user=user, label="demo")
