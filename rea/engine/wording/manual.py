"""Tools as the application's own manual would describe them, under the default rules."""

from collections.abc import Iterator, Sequence

from rea.engine.wording.arguments import noun_named_by
from rea.engine.wording.names import code, listed_names
from rea.model.limited_writes import limited_members
from rea.model.model import Model
from rea.model.nouns import Nouns, own_words
from rea.model.plans import FieldRule, WritePlan
from rea.model.reasons import ALWAYS_EMPTY
from rea.model.tools import Tool
from rea.model.views import View
from rea.rules.expression import Constant, Expression, quoted
from rea.rules.inputs import members_read
from rea.rules.structures import Added, Merged, Removed, Swapped
from rea.rules.transforms import Transform
from rea.values import paths, words
from rea.values.english import capitalised, in_words, is_plural, listed, many, one, route_words, with_article

# A route that ends in one of these says no more than its method would.
_PLAIN_VERBS = words.vocabulary(
    "get list read show filter query paginate create add new update edit modify patch save set"
)
_SEARCHING = words.vocabulary("search find")
_MOST_SETTINGS = 4
_REPLIES = {"identity": "its id", "empty": "no body", "recorded": "a short body"}


class Manual:
    def __init__(self, model: Model) -> None:
        self._model, self._nouns = model, Nouns(model)

    def purpose(self, tool: Tool) -> str:
        """What the tool is for, in a sentence or two."""
        if plan := self._model.plan.get(tool.name):
            first, *creating = (branch for branch in plan.branches if not branch.reason)
            return (
                capitalised(self._write(tool, first))
                + ", or create it if there is none" * len(creating)
                + "."
            )
        return capitalised(self._read(tool, self._model.view[tool.name])) + "."

    def details(self, tool: Tool) -> Iterator[str]:
        """What it returns, and where the twin knows less than the application."""
        if plan := self._model.plan.get(tool.name):
            served = (branch for branch in plan.branches if not branch.reason)
            yield from dict.fromkeys(text for branch in served for text in self._of_write(branch))
        else:
            yield from _of_read(self._model.view[tool.name])

    def _read(self, tool: Tool, view: View) -> str:
        if view.shape == "item":
            assert view.address
            keys = [self._model.type[view.type].id_field, *view.address.keys]
            named = [key for key in keys if key.isidentifier()] or ["name"]
            by = " or ".join(map(in_words, named))
            return f"get {self._one(view.type)}{self._within(tool, view.type, 'of')} by its {by}"
        if view.shape == "values":
            return f"list the {code(view.fields[0])} values that {self._all(view.type)} have"
        if view.shape != "list":
            return f"{'list' if view.reason == ALWAYS_EMPTY else 'get'} {self._thing(tool)}"
        last = _last_words(tool)
        verb = "count" if "count" in last else "search" if _SEARCHING.intersection(last) else "list"
        own = self._tail(tool)
        rows = own if is_plural(own) and tool.params else many(self._nouns.noun[view.type])
        within = self._within(tool, "", "of") + self._nouns.container[view.type]
        return f"{verb} {'the ' * bool(within)}{rows}{within}"

    def _write(self, tool: Tool, plan: WritePlan) -> str:
        if plan.address is None:
            return f"{'replace' if plan.replaces else 'update'} {self._thing(tool)}"
        id_field = self._model.type[plan.type].id_field
        is_membership = any((k.holder, k.field) == (plan.type, id_field) for k in self._model.links)
        if plan.effect == "create":
            verb, link = ("add", "to") if is_membership else ("create", "for")
            return f"{verb} {self._one(plan.type)}{self._within(tool, plan.type, link)}"
        if plan.effect == "delete":
            verb, link = ("remove", "from") if is_membership else ("delete", "of")
            return f"{verb} {self._target(plan)}{self._within(tool, plan.type, link)}"
        return self._update(tool, plan)

    def _update(self, tool: Tool, plan: WritePlan) -> str:
        target, action = self._target(plan), self._action(tool, plan)
        rules = [rule for rule in plan.rules if not rule.view and not rule.value.is_generated()]
        own = [rule for rule in rules if words.akin(rule.field, action)] or (rules if len(rules) == 1 else [])
        if action and own and (text := _change_of_field(own[0], plan, target, action)):
            return text
        if not action:
            return f"update {target}{self._within(tool, plan.type, 'of')}"
        if tool.method == "DELETE" and not action.startswith(("delete", "remove")):
            return f"remove the {action} of {target}"
        if is_plural(action) or (tool.method != "POST" and plan.members):
            return f"update the {action} of {target}"
        return f"{action} {'for ' * (' ' in action)}{target}"

    def _action(self, tool: Tool, plan: WritePlan) -> str:
        """What the route says besides the entity and a plain verb: `labels`, `pause`, `log metric`."""
        assert plan.address
        if plan.address.source == "path":
            after = tool.path_template.partition(f"{{{plan.address.name}}}")[2]
            said = route_words(after[after.find("/") :]) if "/" in after else []
        else:
            said = route_words(tool.path_template)[-1:]
        noun = words.nouns(self._nouns.noun[plan.type])
        found = [w for each in said[-1:] for w in words.words(each) if words.singular(w) not in noun]
        return " ".join(found[1:] if found and found[0] in _PLAIN_VERBS else found)

    def _of_write(self, plan: WritePlan) -> Iterator[str]:
        if plan.effect == "update" and not plan.members and (settings := _settings(plan.rules)):
            yield f"This {listed(settings[:_MOST_SETTINGS])}."
        is_partial = all(rule.otherwise is None for rule in plan.rules) and not plan.replaces
        optional = [member for member in plan.members.values() if not member.required]
        if plan.effect != "create" and is_partial and len(optional) > 1:
            yield "Send only the members that should change."
        if limited := limited_members(plan):
            yield f"Its effect is known only for the recorded values of: {listed_names(limited)}."
        if plan.tied_to:
            yield f"It is served only for {quoted(plan.tied_to, 200)}."
        if plan.reply:
            noun = self._nouns.noun[plan.type] if plan.type else "result"
            yield f"Answers {plan.reply.response.status} with {_REPLIES.get(plan.reply.kind, f'the {noun}')}."

    def _one(self, type: str) -> str:
        return with_article(self._nouns.noun[type]) + self._nouns.container[type]

    def _all(self, type: str) -> str:
        return many(self._nouns.noun[type]) + self._nouns.container[type]

    def _target(self, plan: WritePlan) -> str:
        assert plan.address
        name, every = plan.address.name, f"every {self._nouns.noun[plan.type]}"
        if plan.address.source == "search":
            return f"{every} that a search with these arguments finds"
        if plan.address.source == "element":
            return f"{every} that has it"
        is_bulk = (
            plan.address.source == "body" and name in plan.members and "array" in plan.members[name].types
        )
        return f"the {self._all(plan.type)} named in {code(name)}" if is_bulk else self._one(plan.type)

    def _within(self, tool: Tool, type: str, link: str) -> str:
        """The nearest entity in the path that is not the tool's own, as in ` of a project`."""
        address = (self._model.plan.get(tool.name) or self._model.view[tool.name]).address
        own = address.name if type and address and address.source == "path" else ""
        above = tool.params[: tool.params.index(own)] if own in tool.params else tool.params
        noun = noun_named_by(self._model, tool, len(above) - 1) if above else ""
        return f" {link} {with_article(noun)}" if noun else ""

    def _tail(self, tool: Tool) -> str:
        """The route's last words, as a name for what is there."""
        said = [word for word in own_words(tool.path_template) if word.lower() not in _PLAIN_VERBS]
        return in_words(said[-1]) if said else ""

    def _thing(self, tool: Tool) -> str:
        """What a route that holds no entities is about: `the user settings`, `the timeline of an issue`."""
        if paths.ends_in_parameter(tool.path_template):
            return with_article(one(self._tail(tool) or "item"))
        said = [word for word in own_words(tool.path_template) if word.lower() not in _PLAIN_VERBS]
        if not said:
            return "the API's description of itself" if tool.method == "GET" else "the data at this path"
        if said[-1] in ("me", "self", "whoami"):
            return "the current user"
        *kinds, last = map(in_words, said[-1:] if said[-2:-1] == ["rest"] else said[-2:])
        return f"the {' '.join([*map(one, kinds), last])}{self._within(tool, '', 'of')}"


def _change_of_field(rule: FieldRule, plan: WritePlan, target: str, action: str) -> str:
    """For a write that is about one field; empty if its route says more than its rule does."""
    field = in_words(rule.field)
    some = field if members_read(rule.value) and _takes_several(rule, plan) else with_article(one(field))
    if _has(rule.value, Added):
        return f"add {some} to {target}, keeping those it has"
    if _has(rule.value, Removed):
        return f"remove {some} from {target}"
    if _has(rule.value, Swapped):
        return f"rename {with_article(one(field))} in {target}"
    if not members_read(rule.value) or not words.akin(rule.field, action):
        return ""
    if _has(rule.value, Merged):
        return f"update the {field} of {target}, keeping the members that are not sent"
    return f"{'replace' if _takes_several(rule, plan) else 'set'} the {field} of {target}"


def _takes_several(rule: FieldRule, plan: WritePlan) -> bool:
    read = (plan.members[name] for name in members_read(rule.value) if name in plan.members)
    return any("array" in member.types for member in read)


def _has(value: Expression, kind: type) -> bool:
    return any(isinstance(part, kind) for part in value.walk())


def _settings(rules: Sequence[FieldRule]) -> list[str]:
    """What an action without a body does."""
    found = []
    for rule in rules:
        if isinstance(rule.value, Constant):
            found.append(f"sets {code(rule.field)} to {quoted(rule.value.value)}")
        elif isinstance(rule.value, Transform) and rule.value.name == "negate":
            found.append(f"toggles {code(rule.field)}")
    return found


def _of_read(view: View) -> Iterator[str]:
    if view.reason == ALWAYS_EMPTY:
        yield "It was empty whenever it was recorded, and stays so."
    elif view.shape == "recorded":
        yield "The answer is a recorded one and does not follow writes. Other arguments are refused."
    if view.shape in ("item", "list") and view.fields:
        place = f" at {quoted(view.pointer)}" if view.pointer else ""
        yield f"{'It' if view.shape == 'item' else 'Each'}{place} has: {listed_names(view.fields, 40)}."
    if view.read_sets:
        yield f"Reading it sets {listed_names(view.read_sets)}."
    if view.shape == "list" and not view.query:
        is_whole = view.membership == "all"
        yield (
            "With no query it lists all of them; a filter or a page lists those that it was recorded with."
            if is_whole
            else "It lists those that were recorded, so a new one does not appear."
        )


def _last_words(tool: Tool) -> tuple[str, ...]:
    return words.words("".join(paths.outline(tool.path_template)[-1:]))
