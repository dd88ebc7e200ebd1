"""Verbs and keys that stand inside a segment: `/pumps/3:start`, and OData's `/People('ada')`.

The model's routes give each a segment of its own, as in `/pumps/3/start` and `/People/ada`.
"""

import re

from msgspec import Struct

from rea.values import paths

KEYED = re.compile(r"([A-Za-z_][\w.]*)\((\w+=)?(?:'((?:[^']|'')+)'|([\w-]+))\)")


class PathSpelling(Struct, frozen=True, omit_defaults=True):
    verbs: tuple[str, ...] = ()  # those that follow a colon, at the end of a path
    keys: dict[str, str] = {}  # by collection, what stands between the bracket and the key, such as `'`

    def plain(self, path: str) -> str:
        if not (self.verbs or self.keys):
            return path
        stem, colon, verb = path.rpartition(":")
        path, ending = (stem, f"/{verb}") if colon and verb in self.verbs else (path, "")
        return "/".join(map(self._plain_segment, path.split("/"))) + ending

    def _plain_segment(self, segment: str) -> str:
        found = KEYED.fullmatch(paths.decode(segment))
        if not found or self.keys.get(found[1]) != opening_of(found):
            return segment
        return found[1] + "/" + paths.encode(found[4] or found[3].replace("''", "'"))

    def spelled(self, path: str) -> str:
        """A plain path or template, as the application spells it."""
        if not (self.verbs or self.keys):
            return path
        stem, _, verb = path.rpartition("/")
        path, ending = (stem, f":{verb}") if verb in self.verbs else (path, "")
        segments: list[str] = []
        for segment in path.split("/"):
            opening = self.keys.get(segments[-1]) if segments else None
            if opening is None or not segment or segment.startswith("$"):
                segments.append(segment)
            elif opening.endswith("'"):
                segments[-1] += "(" + opening + segment.replace("'", "''") + "')"
            else:
                segments[-1] += f"({opening}{segment})"
        return "/".join(segments) + ending


def opening_of(keyed: re.Match[str]) -> str:
    return (keyed[2] or "") + ("'" if keyed[3] else "")
