"""Add the tree's owner, and print their token."""

from gramps_webapi.app import create_app
from gramps_webapi.auth import add_user, user_db
from gramps_webapi.auth.const import ROLE_OWNER

app = create_app()
app.config["JWT_ACCESS_TOKEN_EXPIRES"] = False  # The application overrides this in its file.
with app.app_context():
    user_db.create_all()
    add_user("demo", "dummy-password", fullname="Demo", email="demo@example.com", role=ROLE_OWNER)
answer = app.test_client().post("/api/token/", json={"username": "demo", "password": "dummy-password"})
print(answer.json["access_token"])
