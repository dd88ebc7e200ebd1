from rea.capture.evidence import admit
from rea.capture.sources import parse_capture
from rea.learn.options import Options
from rea.learn.pipeline import learn_model
from rea.learn.search.findings import Subject
from rea.values.budget import Budget
from tests.support.collections import notes


def survivors(app, field):
    learned = learn_model([admit(parse_capture(app.tape.har()))], Options(), Budget(64))
    [finding] = [
        one for one in learned.findings if one.subject == Subject("field", "patch_notes_by_id", field)
    ]
    return [candidate.rule.in_words() for candidate in finding.survivors]


def test_a_second_call_leaves_one_rule_of_those_that_the_first_allowed():
    app = notes(code="aa")
    app.update(1, {"code": "ABCD"}, {"code": "abcd"})
    assert {"the body's code, in lower case", "the body's code, as a slug without accents"} <= set(
        survivors(app, "code")
    )
    app.update(2, {"code": "EF GH"}, {"code": "ef gh"})
    assert survivors(app, "code") == ["the body's code, in lower case"]
