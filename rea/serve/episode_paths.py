"""An episode's name at the start of a path, which keeps a client that follows links in its episode."""

import re
from collections import defaultdict

from rea.model.model import Model
from rea.serve.links import any_spelling
from rea.values import paths

EPISODE_PREFIX = b"/rea-episode/"
# A client that appends a path from a reply to its base URL repeats the prefix.
IN_EPISODE = re.compile(rb"(%b([^/]*))\1*(?=/|$)" % EPISODE_PREFIX)

_SENT_BACK = re.compile(f"{any_spelling(EPISODE_PREFIX.decode())}[0-9a-f]{{32}}".encode(), re.IGNORECASE)
_IN_HEADER = {"location": re.compile(rb"^(?=/(?!/))"), "link": re.compile(rb"(?<=<)(?=/(?!/))")}
# A whole string value that is a path, with any query, fragment or URI template after it.
_IN_JSON = re.compile(rb'"(?<!\\")(?=(/[^"\\\s?#{]++)[^"\\\s]*+"(?!:))')


class EpisodePaths:
    def __init__(self, model: Model) -> None:
        self._templates: defaultdict[str, set[str]] = defaultdict(set)  # by their first segment
        for tool in model.tools:
            self._templates[_first_segment(tool.path_template)].add(tool.path_template)

    def in_json(self, text: bytes, prefix: bytes) -> bytes:
        """Only a path of one of the twin's routes is a link. Any other is data, such as a file's name."""
        return _IN_JSON.sub(lambda found: b'"' + prefix if self._is_route(found[1].decode()) else b'"', text)

    def _is_route(self, path: str) -> bool:
        templates = self._templates.get(_first_segment(path), ())
        return any(paths.match(template, path) is not None for template in templates)


def in_header(name: str, value: bytes, prefix: bytes) -> bytes:
    return _IN_HEADER[name].sub(prefix, value) if name in _IN_HEADER else value


def without_episode(text: bytes) -> bytes:
    """What a client sends, with each link as it is outside an episode."""
    return _SENT_BACK.sub(b"", text) if EPISODE_PREFIX.strip(b"/") in text else text


def _first_segment(path: str) -> str:
    return path.removeprefix("/").partition("/")[0]
