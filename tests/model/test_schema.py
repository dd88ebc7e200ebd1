import json
import re

import jsonschema

from rea.model import storage
from tests.support import model_schema
from tests.support.notes import whole_life


def test_the_saved_format_changes_only_on_purpose():
    committed = json.loads(model_schema.SNAPSHOT.read_bytes())
    assert json.loads(model_schema.as_text()) == committed, (
        f"The saved model's format changed. If that is meant, run `{model_schema.UPDATE_COMMAND}`; "
        "docs/formats.md says when it also needs a new version."
    )


def test_no_tag_is_left_to_follow_the_name_of_its_class():
    tags = [name.partition("=")[2] for name in model_schema.schema()["$defs"] if "=" in name]
    assert "sent" in tags
    assert [tag for tag in tags if re.match("[A-Z_]", tag)] == []


def test_the_schema_describes_what_is_saved():
    validator = jsonschema.Draft202012Validator(model_schema.schema())
    saved = storage.dump(whole_life().model())
    validator.validate(json.loads(saved))
    assert not validator.is_valid(json.loads(saved.replace(b'"op":"sent"', b'"op":"sent","odd":1')))
