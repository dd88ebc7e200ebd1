"""`refuse`: the calls that the user knows to be turned away."""

from msgspec import UNSET

from rea.learn.corrections.fields import CORRECTION
from rea.learn.corrections.slips import check_is_number, check_quotes
from rea.learn.hints.corrections import Refuse, When
from rea.learn.hints.corrections_file import CorrectionsFile, Keys
from rea.model import rejections as when
from rea.model.rejections import Condition, Rejection
from rea.model.tools import Response
from rea.model.views import Reply
from rea.values import exact
from rea.values.exact import Json

_TESTS = {
    "member": ("is", "not_in", "above", "below", "longer_than", "missing", "taken"),
    "field": ("is", "is_not"),
    "argument": ("is",),
}
# The tool's members, fields and arguments, under those three words, with their recorded values.
Names = dict[str, dict[str, list[Json]]]


def rejection_of(file: CorrectionsFile, at: Keys, says: Refuse, names: Names, record: int) -> Rejection:
    """`record` is one of the tool's own, since every answer names one."""
    tests = enumerate(says.when)
    conditions = tuple(_condition(file, [*at, "when", n], one, names) for n, one in tests) or (when.Asked(),)
    if says.status is UNSET:
        if says.body is not UNSET:
            raise file.mistake([*at, "body"], "a body needs a status")
        spelled = " and ".join(condition.in_words() for condition in conditions)
        return Rejection(conditions, because=says.because or f"it is not allowed when {spelled}")
    if says.because:
        raise file.mistake([*at, "because"], "with a status, put the reason in the body")
    if says.body is UNSET:
        return Rejection(conditions, reply=Reply(Response(record, says.status), "empty"), assumed=CORRECTION)
    response = Response(record, says.status, "application/json", body=file.json([*at, "body"], says.body))
    return Rejection(conditions, reply=Reply(response), assumed=CORRECTION)


def _condition(file: CorrectionsFile, at: Keys, says: When, names: Names) -> Condition:
    keys = zip(says.__struct_encode_fields__, says.__struct_fields__, strict=True)
    given = {
        key: getattr(says, attribute) for key, attribute in keys if getattr(says, attribute) is not UNSET
    }
    subjects = [key for key in _TESTS if key in given]
    if len(subjects) != 1:
        raise file.mistake(at, f"a condition is about one of {', '.join(_TESTS)}")
    [subject] = subjects
    name = given.pop(subject)
    if len(given) != 1 or not given.keys() <= set(_TESTS[subject]):
        raise file.mistake(at, f"give this {subject} one test: {', '.join(_TESTS[subject])}")
    if name not in names[subject]:
        raise file.unknown([*at, subject], name, f"{subject} that this call has", names[subject])
    [(test, written)] = given.items()
    value = file.json(at, written)
    if test in ("is", "is_not"):
        check_quotes(file, at, name, value, names[subject][name])
    elif test in ("above", "below"):
        check_is_number(file, at, name, names[subject][name])
    match subject, test:
        case "argument", _:
            return when.Asked({name: exact.spell(value)})
        case "field", _:
            return when.InState(name, value, negated=test == "is_not")
        case _, "is":
            return when.Equal(name, value)
        case _, "not_in":
            return when.NotAmong(name, tuple(map(exact.spell, value)))
        case _, "missing":
            return when.Missing(name)
        case _, "taken":
            return when.Taken(name, name)
    return when.Beyond(name, "below" if test == "below" else "above", value, by_length=test == "longer_than")
