"""Links to other pages of the same list."""

from typing import Literal, TypeAlias
from urllib.parse import quote, quote_plus, urlencode, urlsplit

from msgspec import Struct

from rea.rules.queries.facts import Facts
from rea.rules.queries.fields import values_at
from rea.rules.queries.paging import Role
from rea.values.exact import spell

Relation: TypeAlias = Literal["next", "prev", "first", "last", "self"]
Base: TypeAlias = Literal["url", "path", "name", "query"]  # "name": the path's last segment
_UNESCAPED = {"light": ",:[]$*", "none": ',:[]$*{}"/@ '}


class LinkStyle(Struct, frozen=True, omit_defaults=True):
    base: Base = "url"
    sets: tuple[Role, ...] = ()  # the paging arguments that a link spells out, in order
    placing: Literal["kept", "sorted", "last", "first", "alone"] = "kept"  # of those, among the others
    bare_start: bool = False  # the first page has no page number or offset
    escaping: Literal["form", "percent", "light", "none"] = "form"
    adds: dict[str, str] = {}  # arguments that a link spells out when the call left them to their defaults
    order: tuple[str, ...] = ()  # names that come first, in this order, wherever `placing` puts them

    def link(self, relation: Relation, facts: Facts) -> str:
        start = _start_of(relation, facts)
        paging = facts.paging
        own = {paging.name_of(role): _value(role, start, facts) for role in self.sets if paging.name_of(role)}
        others = [pair for pair in facts.call.query if pair[0] not in own]
        if self.placing == "kept":
            sent = dict(facts.call.query)
            pairs = [(name, own.get(name, value)) for name, value in facts.call.query]
            pairs += [pair for pair in own.items() if pair[0] not in sent]
        elif self.placing in ("first", "alone"):
            pairs = [*own.items(), *(others if self.placing == "first" else ())]
        else:
            pairs = [*others, *own.items()]
        if self.placing == "sorted":
            pairs.sort(key=lambda pair: pair[0])
        pairs += [pair for pair in self.adds.items() if pair[0] not in dict(pairs)]
        pairs.sort(key=lambda pair: (*self.order, pair[0]).index(pair[0]))
        if start == 0:
            idle = ("token", "after", "from", *(("page", "offset") if self.bare_start else ()))
            pairs = [pair for pair in pairs if paging.roles.get(pair[0]) not in idle]
        query = urlencode(
            pairs,
            safe=_UNESCAPED.get(self.escaping, ""),
            quote_via=quote_plus if self.escaping == "form" else quote,
        )
        url = facts.call.url
        base = {"url": url, "path": urlsplit(url).path, "name": url.rpartition("/")[2], "query": ""}[
            self.base
        ]
        return f"{base}?{query}" if query else base


def _start_of(relation: Relation, facts: Facts) -> int:
    return {
        "next": facts.start + facts.step,
        "prev": max(facts.start - facts.step, 0),
        "first": 0,
        "last": max(facts.pages - 1, 0) * facts.step,
        "self": facts.start,
    }[relation]


def _value(role: Role, start: int, facts: Facts) -> str:
    if role in ("after", "from"):
        at = max(start - (role == "after"), 0)
        row = facts.matched[at : at + 1]
        return "".join(map(spell, values_at(row, facts.paging.marker)))
    if role == "token":
        return facts.token_for(start)
    page = start // facts.step + facts.paging.first_page
    return str({"size": facts.step, "offset": start, "page": page, "end": start + facts.step}[role])
