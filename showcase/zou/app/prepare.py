"""Issue the administrator a token that does not expire."""

import os
from pathlib import Path

from zou.app import app
from zou.app.models.person import Person
from zou.app.services.persons_service import create_access_token_for_raw_person

with app.app_context():
    token = create_access_token_for_raw_person(Person.get_by(email="demo@example.com"))
Path(os.environ["DATA"], "token").write_text(token)
