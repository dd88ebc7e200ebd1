"""YAML 1.2, as OpenAPI asks: `no`, `12:30` and `2025-01-01` are text, and so is every key."""

import re
from typing import Any

import yaml

from rea.errors import BadInput
from rea.values.exact import MAX_DEPTH, Json

_PLAIN_SCALARS = {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": "<<",
}


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers = {  # noqa: RUF012 - PyYAML's own table, by a scalar's first letter or for any
        None: [
            (f"tag:yaml.org,2002:{kind}", re.compile(f"({text})$")) for kind, text in _PLAIN_SCALARS.items()
        ]
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {str(key.value): self.construct_object(value, deep) for key, value in node.value}


def parse_yaml(text: str) -> Json:
    try:
        depth = 0
        for event in yaml.parse(text, _Loader):  # The loader recurses in C, where too deep is a crash.
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise BadInput(f"it nests deeper than {MAX_DEPTH} levels")
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = ", ".join(filter(None, [error.context, error.problem]))
        raise BadInput(f"it is neither JSON nor YAML{line}: {problem}") from None
    except (LookupError, AttributeError):  # as PyYAML meets `!!bool maybe`
        raise BadInput("it is neither JSON nor YAML: a value does not fit its !!tag") from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"it is neither JSON nor YAML: {str(error).splitlines()[0]}") from None
