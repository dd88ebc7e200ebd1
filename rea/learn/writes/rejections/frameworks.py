"""Which framework words an application's errors, and its other messages in this application's envelope."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from string import Formatter

from msgspec.structs import replace

from rea.learn.hints.frameworks import FRAMEWORKS, Framework, Message
from rea.learn.writes.rejections.complaints import Complaint, spellings, texts
from rea.learn.writes.rejections.wording import Said, Wording, rewritten
from rea.values import pointers
from rea.values.exact import Json


def standard_messages(complaint: Complaint, framework: Framework) -> Iterator[Said]:
    """The framework's messages that are the whole of one of the complaint's texts, after any label."""
    said = list(texts(pointers.get(complaint.body, complaint.gathered_at or "")))
    for member in complaint.members[:1]:
        forms = spellings(member)
        label = "|".join(map(re.escape, forms.values()))
        for message in framework.messages:
            parts = [(literal, slot) for literal, slot, *_ in Formatter().parse(message.text)]
            longest = max((literal for literal, _ in parts), key=len)
            for text in (text for text in said if longest in text):
                slots = {slot: re.escape(form) for slot, form in forms.items()} | {
                    "limit": "(?P<limit>.+?)",
                    None: "",
                }
                pattern = "".join(re.escape(literal) + slots.get(slot, ".*") for literal, slot in parts)
                if found := re.fullmatch(f"(?:(?:{label}):? )?({pattern})", text):
                    stated = message.text.replace(
                        "{limit}", re.sub("[{}]", "", found.groupdict().get("limit", ""))
                    )
                    yield Said(dataclasses.replace(message, text=stated), found[1])


def recognised(complaints: Sequence[Complaint]) -> Framework | None:
    """The one that accounts for the most complaints."""
    counts = [sum(any(standard_messages(one, framework)) for one in complaints) for framework in FRAMEWORKS]
    return FRAMEWORKS[counts.index(max(counts))] if max(counts) else None


def standard_wording(framework: Framework, kind: str, like: Wording) -> Wording | None:
    """`like` holds one of the framework's messages."""
    new = next((one for one in framework.messages if one.kind == kind and "{limit}" not in one.text), None)
    old = like.standard
    if new is None or old is None:
        return None

    def rewrite(text: str) -> str:
        if old.code and (text in (old.code, old.code.upper()) or text.endswith(f"/{old.code}")):
            return text[: -len(old.code)] + (new.code if text.endswith(old.code) else new.code.upper())
        if framework.names_relations:
            text = text.replace("{member}", "{stem}")
        return text.replace(old.text, new.text)

    body = rewritten(_with_details(like.response.body, old, new), rewrite)
    return dataclasses.replace(like, response=replace(like.response, body=body), standard=new)


def _with_details(pattern: Json, old: Message, new: Message) -> Json:
    """An application that passes on one message's details passes on another's."""
    for at, found in pointers.walk(pattern):
        is_the_fault = type(found) is dict and any(
            type(text) is str and old.text in text for text in found.values()
        )
        if is_the_fault and old.details and not found.keys().isdisjoint(old.details):
            kept = {name: value for name, value in found.items() if name not in old.details}
            return pointers.put(pattern, at, kept | dict(new.details))
    return pattern
