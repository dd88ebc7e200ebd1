"""The user and the token."""

from users.models import Token, User

user = User.objects.create_superuser("demo", "demo@example.com")
Token(user=user, version=2, key="dummydummy00", token="dummy-token").save()
