"""An operation's arguments as requests to its plain route, and back."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.errors import BadInput, Refusal
from rea.model.endpoints import Argument, Operation
from rea.rules.expression import quoted
from rea.styles import conditions
from rea.styles.calls import Query, Request
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

FIXED = ("selector", "constant", "credential")  # the roles in which a caller has no choice
SAID = ("member", "conditions", "order")  # and those that reach the route's body or query
_WITHOUT_BODY = ("GET", "DELETE")


def is_blank(value: Json) -> bool:
    return value is ABSENT or value is None or value in ([], {})


def chosen(operations: Sequence[Operation], arguments: Json) -> Operation | None:
    """Of the operations that share a name, the one that takes these arguments."""
    fitting = [
        operation
        for operation in operations
        if all(
            pointers.get(arguments, a.at) == a.example for a in operation.arguments if a.role == "selector"
        )
    ]

    def is_keyed(operation: Operation) -> bool:
        key = operation.argument("key")
        return key is not None and pointers.get(arguments, key.at) not in (ABSENT, None)

    unkeyed = (operation for operation in fitting if not operation.argument("key"))
    return next(filter(is_keyed, fitting), None) or next(unkeyed, None) or next(iter(fitting), None)


def is_counting(operation: Operation, arguments: Json) -> bool:
    flag = operation.argument("count")
    return flag is not None and pointers.get(arguments, flag.at) not in (ABSENT, None, False)


def given(arguments: Json, wrappers: Sequence[str], at: str = "") -> Iterator[tuple[str, Json]]:
    """Each argument with its pointer, from inside the wrappers too."""
    if (at and at not in wrappers) or type(arguments) not in (dict, list):
        if at and not (at in wrappers and arguments is None):
            yield at, arguments
        return
    for step, value in arguments.items() if type(arguments) is dict else enumerate(arguments):
        yield from given(value, wrappers, at + pointers.join([step]))


def requests(operation: Operation, arguments: Json) -> list[Request]:
    """One request for each entity that the call names or sends."""
    batch = ABSENT if operation.batch is None else pointers.get(arguments, operation.batch)
    if operation.batch is None or batch is ABSENT:
        return _requests(operation, arguments)
    singles = (pointers.put(arguments, operation.batch, [one]) for one in several(batch))
    return [request for single in singles for request in _requests(operation, single)]


def several(value: Json) -> list[Json]:
    return value if type(value) is list else [] if is_blank(value) else [value]


def _requests(operation: Operation, arguments: Json) -> list[Request]:
    key = operation.argument("key")
    if key and not key.at:  # The arguments are nothing but ids.
        names, members = arguments, {}
    else:
        names, members = pointers.get(arguments, key.at) if key else ABSENT, _members(operation, arguments)
    query: Query = ()
    body: Json = members if members or operation.argument("member") else ABSENT
    if operation.method in _WITHOUT_BODY:
        query, body = (
            tuple(
                (n, exact.spell(v)) for n, v in members.items() if not is_blank(v) and (n, v) != ("offset", 0)
            ),
            ABSENT,
        )
    if key is None:
        return [Request(operation.method, operation.path, query, body)]
    if is_blank(names) or any(type(name) not in (str, int) or name == "" for name in several(names)):
        raise Refusal(
            f"the recording shows {quoted(operation.name)} only with an id at {quoted(key.at)}",
            "missing_argument",
        )
    filled = (paths.fill(operation.path, [paths.encode(str(name))]) for name in several(names))
    return [Request(operation.method, path, query, body) for path in filled]


def _members(operation: Operation, arguments: Json) -> JsonObject:
    known, members = {argument.at: argument for argument in operation.arguments}, {}
    for constant in (each for each in operation.arguments if each.role == "constant"):
        if not exact.same(pointers.get(arguments, constant.at), constant.example):
            raise Refusal(
                f"the recording shows only {quoted(constant.example)} at {quoted(constant.at)}",
                "unrecorded_value",
            )
    for at, value in given(arguments, operation.wrappers):
        step = pointers.split(at)[-1]
        argument = known.get(at) or Argument(at, f"argument_{step}" if step.isdecimal() else step)
        if is_blank(value) and step.isdecimal() and (at not in known or argument.role != "member"):
            continue
        if argument.role in SAID:
            if argument.name in members:
                raise Refusal(f"the call gives {quoted(argument.name)} in two places", "unknown_argument")
            is_numeral = type(value) is int and argument.name in operation.numerals
            members[argument.name] = str(value) if is_numeral else _plain(argument, value)
    return members


def _plain(argument: Argument, value: Json) -> Json:
    if argument.role == "conditions" and not is_blank(value):
        return conditions.conditions_as_object(value)
    return conditions.order_as_text(value) if argument.role == "order" else value


def name_in(operation: Operation, request: Request) -> str:
    """That of the entity which a request of the operation is for."""
    return paths.decode("".join(paths.match(operation.path, request.path) or ()))


def naming(operation: Operation, request: Request, name: str) -> Request:
    """The request, for the entity of this name."""
    return replace(request, path=paths.fill(operation.path, [paths.encode(name)]))


def arguments_of(operation: Operation, request: Request) -> Json:
    """The arguments with which the operation makes this request."""
    arguments = operation.blank
    if key := operation.argument("key"):
        name = name_in(operation, request)
        is_number = type(several(key.example)[0]) is int and name.isdecimal()
        typed = int(name) if is_number else name
        arguments = pointers.put(arguments, key.at, [typed] if type(key.example) is list else typed)
    named = {a.name: a for a in operation.arguments if a.role in SAID}
    sent = {name: _typed(named.get(name), text) for name, text in request.query}
    for name, value in (sent | request.body if type(request.body) is dict else sent).items():
        at = named[name].at if name in named else home_of_members(operation) + pointers.join([name])
        arguments = pointers.put(arguments, at, value)
    return arguments


def home_of_members(operation: Operation) -> str:
    """The wrapper in which a member that was never recorded would stand: the one that holds the most."""
    places = (a.at.rpartition("/") for a in operation.arguments if a.role == "member")
    homes = [home for home, _, step in places if not step.isdecimal()]
    return max(homes, key=homes.count, default="")


def _typed(argument: Argument | None, text: str) -> Json:
    if argument and argument.role == "order":
        return conditions.order_as_array(text)
    if argument and type(argument.example) is str:
        return text
    try:
        value = exact.parse(text)
    except BadInput:
        return text
    is_conditions = argument and argument.role == "conditions" and type(value) is dict
    return conditions.conditions_as_array(value) if is_conditions else value
