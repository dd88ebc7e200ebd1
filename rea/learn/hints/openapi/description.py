"""A description, and its operations at the paths where the recordings found them."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rea.capture.packing import read_file, unpack
from rea.capture.secrets.kept import SecretPlace
from rea.errors import BadInput
from rea.learn.hints.known_routes import SLOT, KnownRoutes, outline_of
from rea.learn.hints.openapi.document import Document, array_in, object_in
from rea.learn.hints.openapi.operations import Operation, operations_in
from rea.rules.expression import quoted
from rea.values import paths
from rea.values.exact import Json

_DEEPEST_BASE = 5
_MOST_PATHS = 300  # that are tried to find the base


class Api:
    """Operations, with their whole paths."""

    def __init__(self, operations: Iterable[Operation]) -> None:
        self.operations = {(each.method, outline_of(each.template)): each for each in operations}
        self.routes = KnownRoutes.of(each.template for each in self.operations.values())

    def operation(self, method: str, path: str) -> Operation | None:
        return self.operations.get((method, self.routes.outline(path)))


@dataclass(frozen=True, eq=False)
class Description:
    path: Path
    text: str  # without the secrets that the user named
    operations: Sequence[Operation]
    bases: Sequence[str]  # the paths under which it says that the operations stand
    warnings: tuple[str, ...]

    def api(self, recorded: Iterable[str]) -> Api:
        """A server may be mounted elsewhere than it says, so the base is what fits most recorded paths."""
        tried = list(dict.fromkeys(recorded))[:_MOST_PATHS]
        routes = KnownRoutes.of(each.template for each in self.operations)

        def fitting(base: str) -> int:
            below = (path.removeprefix(base) for path in tried if path.startswith(f"{base}/"))
            return sum(bool(set(routes.outline(path)) - {SLOT}) for path in below)

        starts = ("/".join(path.split("/")[:n]) for n in range(1, _DEEPEST_BASE + 1) for path in tried)
        base = max(dict.fromkeys([*self.bases, *starts]), key=fitting)
        if not fitting(base):
            raise BadInput(f"{self.path} describes none of the recorded calls; is it of another application?")
        return Api(dataclasses.replace(each, template=base + each.template) for each in self.operations)


def read_description(path: Path, secrets: Sequence[str] = ()) -> Description:
    if re.match(r"https?:/", path.as_posix()):
        raise BadInput("rea fetches no description; download it, and give the file")
    data = read_file(path)
    try:
        text = str(unpack(data).text, "utf-8", "replace")
        for secret in (each for each in secrets if each and not isinstance(each, SecretPlace)):
            text = text.replace(secret, "redacted")
        document = Document(text)
        if not (operations := list(operations_in(document))):
            raise BadInput("it has no operation under `paths`")
    except BadInput as error:
        raise BadInput(f"{path} cannot be used: {error.message}", error.code) from None
    bases = [
        *map(_path_of, array_in(document.root.get("servers"))),
        _path_of({"url": document.root.get("basePath")}),
    ]
    warnings = tuple(
        f"the description has {len(found)} reference(s) to other files or to nothing, such as "
        f"{quoted(found[0], 120)}, which give no hints; bundle it into one file"
        for found in filter(None, [document.unfollowed()])
    )
    return Description(path, text, operations, bases, warnings)


def _path_of(server: Json) -> str:
    url = url if type(url := object_in(server).get("url")) is str else ""
    for name, variable in object_in(object_in(server).get("variables")).items():
        url = url.replace(f"{{{name}}}", str(object_in(variable).get("default")))
    return paths.join(paths.split(re.sub(r"^[^/]*//[^/]*", "", url))).removesuffix("/")
