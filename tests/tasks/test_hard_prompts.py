"""Hard tasks, solved from the words of their prompts and the tools' answers."""

import re
from collections import Counter
from functools import cache

import rea
from tests.support.showcases import twin_of

CLAUSES = {
    r'species is "(\w+)"': lambda pet, value: pet["species"] == value,
    r'species is not "(\w+)"': lambda pet, value: pet["species"] != value,
    r'species is either "(\w+)" or "(\w+)"': lambda pet, *values: pet["species"] in values,
    r'tags include "(\w+)"': lambda pet, tag: tag in pet.get("tags", ()),
    r'name contains "(\w+)"': lambda pet, word: word in pet["name"],
    r'"born" field is (?:above|more than) (\d+)': lambda pet, year: pet["born"] > int(year),
    r'"born" field is (?:below|less than) (\d+)': lambda pet, year: pet["born"] < int(year),
    r'owner is "(.+)"': lambda pet, name: pet["by"]["name"] == name,
    r'an owner whose city is "(\w+)"': lambda pet, city: pet["by"]["city"] == city,
    r'an owner whose name contains "(\w+)"': lambda pet, word: word in pet["by"]["name"],
    r'an owner whose "newsletter" flag is (\w+)': lambda pet, on: pet["by"]["newsletter"] == (on == "true"),
}


class Unread(Exception):
    """The prompt has a form of words that this reader does not know."""


@cache
def tasks():
    return rea.generate_tasks(twin_of("eve"), count=150, level="hard", rows=60)


@cache
def pets():
    episode = twin_of("eve").fork()
    tasks()[0].prepare(episode)
    owners = {owner["_id"]: owner for owner in episode.call("get_owners").body["_items"]}
    pages = (episode.call("get_pets", {"page": page}).body["_items"] for page in (1, 2, 3))
    return [pet | {"by": owners[pet["owner"]]} for page in pages for pet in page]


def found(pattern, text):
    if match := re.search(pattern, text):
        return match
    raise Unread


def fits(clause, pet):
    for pattern, holds in CLAUSES.items():
        if match := re.fullmatch(rf"(?i:its|it has) {pattern}", clause):
            return holds(pet, *match.groups())
    raise Unread


def selected(prompt, which):
    if which == " matching all the conditions below":
        clauses = re.findall(r"^- (I.*)\.$", prompt, re.MULTILINE)
    else:
        clauses = [f"its {words}" for words in re.split(r"(?: and)? whose ", which)[1:]]
    return [pet for pet in pets() if all([fits(clause, pet) for clause in clauses])]  # noqa: C419


def score(prompt, term, pet):
    how, lines = found(rf"The {term} of a pet is (.*):((?:\n- .*)+)", prompt).groups()
    earned = [int(n) for n, clause in re.findall(r"- (\d+) points if (.*)\.", lines) if fits(clause, pet)]
    return [*earned, 1][0] if "the first of these" in how else 1 + sum(earned)


def group_of(noun, pet):
    return pet["by"]["name"] if noun == "owner" else pet["species"]


def tallied(prompt):
    """What the pets are grouped by, what each adds to its group, and the totals."""
    noun, term = found(r"of an? (owner|species) is the total (\w+) of all the pets", prompt).groups()
    totals = Counter()
    for pet in pets():
        totals[group_of(noun, pet)] += score(prompt, term, pet)
    return noun, term, totals


def ranked(prompt, rows):
    order = r'by (\w+|"born" field), (highest|lowest) first, and then by name, from A to Z'
    term, end = found(order, prompt).groups()
    sign = -1 if end == "highest" else 1
    measure = (lambda pet: pet["born"]) if "born" in term else (lambda pet: score(prompt, term, pet))
    return sorted(rows, key=lambda pet: (sign * measure(pet), pet["name"].casefold()))


def solved(kind, solve):
    """The tasks of a kind that could be read, each with what the reader made of it."""
    pairs = []
    for task in tasks():
        try:
            if task.kind == kind and "Job 1." not in task.prompt:
                pairs.append((task, solve(task.prompt)))
        except Unread:
            continue
    assert len(pairs) >= 2
    return pairs


def test_a_question_about_totals_has_the_answer_that_its_definitions_give():
    def solve(prompt):
        if "I need the" in prompt and " of each " in prompt:
            return sorted(f"{name}: {total}" for name, total in tallied(prompt)[2].items())
        opening = r"(?:Take|Start from) the pets(.*?)\. .*(?:them|any) whose (.*)\. What is the total (\w+)"
        which, but, term = found(opening, prompt).groups()
        return sum(score(prompt, term, pet) for pet in selected(prompt, which) if not fits(f"its {but}", pet))

    for task, answer in solved("question", solve):
        assert task.answer == answer, task.prompt


def test_rows_are_shared_out_as_the_prompt_says():
    def solve(prompt):
        which, names = found(
            r"The pets(.*) are to be shared out among these owners: (.*?)\. ", prompt
        ).groups()
        takers, (noun, term, totals), given = re.findall('"(.*?)"', names), tallied(prompt), {}
        for pet in ranked(prompt, [p for p in selected(prompt, which) if group_of(noun, p) not in takers]):
            given[pet["_id"]] = min(takers, key=totals.__getitem__)
            totals[given[pet["_id"]]] += score(prompt, term, pet)
        return given

    names = {pet["owner"]: pet["by"]["name"] for pet in pets()}
    for task, given in solved("balance", solve):
        assert {change["id"]: names[change["fields"]["owner"]] for change in task.expect} == given


def test_rows_are_picked_as_the_prompt_says():
    def solve(prompt):
        found("Delete|For every pet that is picked, (set|change|put)", prompt)
        rows = ranked(
            prompt, selected(prompt, found("Only some of the pets(.*) are to be picked", prompt)[1])
        )
        if first := re.search(r"Pick the first (\d+)", prompt):
            return rows[: int(first[1])]
        if budget := re.search(r"The total (\w+) of those picked may be (\d+)", prompt):
            picked = []
            for pet in rows:
                if sum(score(prompt, budget[1], one) for one in [*picked, pet]) <= int(budget[2]):
                    picked.append(pet)
            return picked
        noun, count = found(r"For each (owner|species), pick the first (\w+)", prompt).groups()
        groups = [[p for p in rows if group_of(noun, p) == group_of(noun, pet)] for pet in rows]
        return [pet for group in groups for pet in group[: 1 if count == "one" else int(count)]]

    for task, picked in solved("pick", solve):
        goal = task.expect[0].get("fields")
        to_change = [
            pet for pet in picked if goal is None or "at the end" in task.prompt or pet | goal != pet
        ]
        assert {change["id"] for change in task.expect} == {pet["_id"] for pet in to_change}, task.prompt


def test_a_word_that_a_prompt_coins_is_defined_once():
    coined = r"\b(?:score|weight|effort|rating|load|volume|tally)\b"
    assert sum(bool(re.search(coined, task.prompt)) for task in tasks()) > len(tasks()) / 3
    for task in tasks():
        defined = re.findall(rf"^The ({coined}) of an? ", task.prompt, re.MULTILINE)
        assert sorted(defined) == sorted(set(re.findall(coined, task.prompt))), task.prompt


def test_every_request_for_a_change_says_that_the_state_before_it_counts():
    for task in tasks():
        is_said = "go by how things stand before you change anything" in task.prompt.lower()
        assert is_said == (task.kind != "question"), task.prompt
