"""What the API cannot create: the token, staff, queues and a custom field."""

from django.contrib.auth.models import User
from helpdesk.models import CustomField, Queue
from rest_framework.authtoken.models import Token

Token.objects.create(key="dummy-token", user=User.objects.create_superuser("demo", "demo@example.com"))
for name in ("amara", "jonas", "mei"):
    User.objects.create_user(name, f"{name}@example.com", is_staff=True)
for title in ("Hardware", "Accounts", "Billing"):
    Queue.objects.create(title=title, slug=title.lower(), email_address=f"{title.lower()}@example.com")
CustomField.objects.create(name="office", label="Office", data_type="varchar", max_length=40, required=False)
