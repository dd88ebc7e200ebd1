"""The standard messages of common validation libraries.

One recorded message tells which library words an application's errors, and so how it words the others.
Braces hold the slots of `rea.learn.writes.rejections.wording`. A message with a `{limit}`, `{choices}` or
`{pattern}` is only recognised, since no other member shares those.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rea.values.exact import Json


@dataclass(frozen=True)
class Message:
    kind: str  # of fault
    text: str
    code: str = ""
    details: Mapping[str, Json] = field(default_factory=dict)  # what else the library says of the fault


@dataclass(frozen=True)
class Framework:
    name: str
    messages: tuple[Message, ...]  # of two for one kind, the first is the usual one
    names_relations: bool = False  # it blames `project` for the member `project_id`


_DRF_FORMATS = "has wrong format. Use one of these formats instead:"
_DJANGO_REST = (
    Message("missing", "This field is required.", "required"),
    Message("blank", "This field may not be blank.", "blank"),
    Message("null", "This field may not be null.", "null"),
    Message("integer", "A valid integer is required.", "invalid"),
    Message("number", "A valid number is required.", "invalid"),
    Message("decimal", "A valid number is required.", "invalid"),
    Message("boolean", "Must be a valid boolean.", "invalid"),
    Message("array", 'Expected a list of items but got type "str".', "not_a_list"),
    Message("email", "Enter a valid email address.", "invalid"),
    Message("url", "Enter a valid URL.", "invalid"),
    Message("date", f"Date {_DRF_FORMATS} YYYY-MM-DD.", "invalid"),
    Message("time", f"Time {_DRF_FORMATS} hh:mm[:ss[.uuuuuu]].", "invalid"),
    Message(
        "datetime", f"Datetime {_DRF_FORMATS} YYYY-MM-DDThh:mm[:ss[.uuuuuu]][+HH:MM|-HH:MM|Z].", "invalid"
    ),
    Message("choice", '"{value}" is not a valid choice.', "invalid_choice"),
    Message("reference", 'Invalid pk "{value}" - object does not exist.', "does_not_exist"),
    Message("reference_type", "Incorrect type. Expected pk value, received str.", "incorrect_type"),
    Message("length", "Ensure this field has no more than {limit} characters.", "max_length"),
    Message("length", "Ensure this field has at least {limit} characters.", "min_length"),
    Message("bound", "Ensure this value is less than or equal to {limit}.", "max_value"),
    Message("bound", "Ensure this value is greater than or equal to {limit}.", "min_value"),
)

_INPUT = {"input": "{=value}"}
_VALID = "Input should be a valid"
_PYDANTIC = (
    Message("missing", "Field required", "missing", {"input": "{=body}"}),
    Message("integer", f"{_VALID} integer, unable to parse string as an integer", "int_parsing", _INPUT),
    Message("number", f"{_VALID} number, unable to parse string as a number", "float_parsing", _INPUT),
    Message("decimal", f"{_VALID} decimal", "decimal_parsing", _INPUT),
    Message("boolean", f"{_VALID} boolean, unable to interpret input", "bool_parsing", _INPUT),
    Message("array", f"{_VALID} list", "list_type", _INPUT),
    Message("string", f"{_VALID} string", "string_type", _INPUT),
    Message("null_text", f"{_VALID} string", "string_type", _INPUT),
    Message(
        "reference_type", f"{_VALID} integer, unable to parse string as an integer", "int_parsing", _INPUT
    ),
)

_PYDANTIC_1 = (
    Message("missing", "field required", "value_error.missing"),
    Message("null", "none is not an allowed value", "type_error.none.not_allowed"),
    Message("integer", "value is not a valid integer", "type_error.integer"),
    Message("number", "value is not a valid float", "type_error.float"),
    Message("decimal", "value is not a valid decimal", "type_error.decimal"),
    Message("boolean", "value could not be parsed to a boolean", "type_error.bool"),
    Message("array", "value is not a valid list", "type_error.list"),
    Message("date", "invalid date format", "value_error.date"),
    Message("datetime", "invalid datetime format", "value_error.datetime"),
    Message("uuid", "value is not a valid uuid", "type_error.uuid"),
)

_MARSHMALLOW = (
    Message("missing", "Missing data for required field."),
    Message("null", "Field may not be null."),
    Message("integer", "Not a valid integer."),
    Message("number", "Not a valid number."),
    Message("decimal", "Not a valid number."),
    Message("boolean", "Not a valid boolean."),
    Message("array", "Not a valid list."),
    Message("string", "Not a valid string."),
    Message("email", "Not a valid email address."),
    Message("url", "Not a valid URL."),
    Message("date", "Not a valid date."),
    Message("datetime", "Not a valid datetime."),
    Message("uuid", "Not a valid UUID."),
)

# It words a missing member as Django REST does, so it takes one of its own messages to tell them apart.
_WTFORMS = (
    Message("missing", "This field is required."),
    Message("blank", "This field is required."),
    Message("choice", "Not a valid choice."),
    Message("reference", "Not a valid choice."),
    Message("email", "Invalid email address."),
    Message("integer", "Not a valid integer value."),
)

# Rails casts what it is sent, and checks a type only where the application asks it to.
_RAILS = (
    Message("missing", "can't be blank", "blank"),
    Message("blank", "can't be blank", "blank"),
    Message("null", "can't be blank", "blank"),
    Message("missing_reference", "must exist", "required"),
    Message("reference", "must exist", "required"),
    Message("choice", "is not included in the list", "inclusion"),
    Message("duplicate", "has already been taken", "taken"),
    Message("length", "is too long (maximum is {limit} characters)", "too_long"),
    Message("length", "is too short (minimum is {limit} characters)", "too_short"),
)

_LARAVEL = (
    Message("missing", "The {spaced} field is required."),
    Message("blank", "The {spaced} field is required."),
    Message("null", "The {spaced} field is required."),
    Message("integer", "The {spaced} field must be an integer."),
    Message("number", "The {spaced} field must be a number."),
    Message("decimal", "The {spaced} field must be a number."),
    Message("boolean", "The {spaced} field must be true or false."),
    Message("array", "The {spaced} field must be an array."),
    Message("string", "The {spaced} field must be a string."),
    Message("email", "The {spaced} field must be a valid email address."),
    Message("url", "The {spaced} field must be a valid URL."),
    Message("date", "The {spaced} field must be a valid date."),
    Message("datetime", "The {spaced} field must be a valid date."),
    Message("choice", "The selected {spaced} is invalid."),
    Message("reference", "The selected {spaced} is invalid."),
    Message("duplicate", "The {spaced} has already been taken."),
    Message("length", "The {spaced} field must not be greater than {limit} characters."),
)

# Before version 10, which added the word "field" to most messages.
_LARAVEL_9 = (
    *(message for message in _LARAVEL if " field must " not in message.text or message.kind == "boolean"),
    Message("integer", "The {spaced} must be an integer."),
    Message("number", "The {spaced} must be a number."),
    Message("decimal", "The {spaced} must be a number."),
    Message("array", "The {spaced} must be an array."),
    Message("string", "The {spaced} must be a string."),
    Message("email", "The {spaced} must be a valid email address."),
    Message("date", "The {spaced} is not a valid date."),
    Message("datetime", "The {spaced} is not a valid date."),
    Message("length", "The {spaced} must not be greater than {limit} characters."),
)

# Spring's. A value of the wrong type fails earlier, in the JSON parser, and in other words.
_REJECTED = {"rejectedValue": "{=value}"}
_BEAN_VALIDATION = (
    Message("missing", "must not be blank", "NotBlank", {"rejectedValue": None}),
    Message("missing_other", "must not be null", "NotNull", {"rejectedValue": None}),
    Message("missing_reference", "must not be null", "NotNull", {"rejectedValue": None}),
    Message("blank", "must not be blank", "NotBlank", _REJECTED),
    Message("null_text", "must not be blank", "NotBlank", _REJECTED),
    Message("email", "must be a well-formed email address", "Email", _REJECTED),
)


def _zod_3(kind: str, expected: str, received: str) -> Message:
    text = "Required" if received == "undefined" else f"Expected {expected}, received {received}"
    return Message(kind, text, "invalid_type", {"expected": expected, "received": received})


def _zod_4(kind: str, expected: str, received: str) -> Message:
    text = f"Invalid input: expected {expected}, received {received}"
    return Message(kind, text, "invalid_type", {"expected": expected})


_ZOD_TYPES = (
    ("missing", "string", "undefined"),
    ("missing_number", "number", "undefined"),
    ("null_text", "string", "null"),
    ("string", "string", "number"),
    ("integer", "number", "string"),
    ("number", "number", "string"),
    ("reference_type", "number", "string"),
    ("boolean", "boolean", "string"),
    ("array", "array", "string"),
)
_ZOD_3 = (
    *(_zod_3(*row) for row in _ZOD_TYPES),
    Message("email", "Invalid email", "invalid_string", {"validation": "email"}),
    Message("url", "Invalid url", "invalid_string", {"validation": "url"}),
    Message("uuid", "Invalid uuid", "invalid_string", {"validation": "uuid"}),
)
_ZOD_4 = tuple(_zod_4(*row) for row in _ZOD_TYPES)

_JOI = (
    Message("missing", '"{member}" is required', "any.required"),
    Message("blank", '"{member}" is not allowed to be empty', "string.empty"),
    Message("string", '"{member}" must be a string', "string.base"),
    Message("integer", '"{member}" must be a number', "number.base"),
    Message("number", '"{member}" must be a number', "number.base"),
    Message("boolean", '"{member}" must be a boolean', "boolean.base"),
    Message("array", '"{member}" must be an array', "array.base"),
    Message("email", '"{member}" must be a valid email', "string.email"),
)

# Of two that fit a recording equally well, the first is the commoner.
FRAMEWORKS = (
    Framework("Django REST framework", _DJANGO_REST),
    Framework("Pydantic", _PYDANTIC),
    Framework("Pydantic 1", _PYDANTIC_1),
    Framework("marshmallow", _MARSHMALLOW),
    Framework("WTForms", _WTFORMS),
    Framework("Rails", _RAILS, names_relations=True),
    Framework("Laravel", _LARAVEL),
    Framework("Laravel 9", _LARAVEL_9),
    Framework("Bean Validation", _BEAN_VALIDATION),
    Framework("Zod 3", _ZOD_3),
    Framework("Zod 4", _ZOD_4),
    Framework("Joi", _JOI),
)
