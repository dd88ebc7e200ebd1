"""A run's results as JSON, JUnit XML, one HTML page and a table on the terminal."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import rea
from harness import snapshots
from harness.results import Figures, Result

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_reports(folder: Path, name: str, results: Sequence[Result], **about: Any) -> None:
    """Write `NAME.json`, `NAME.xml` and `NAME.html`."""
    folder.mkdir(parents=True, exist_ok=True)
    passed = not any(result.failures for result in results)
    apps = [_entry(result) for result in results]
    snapshots.write(folder / f"{name}.json", {"version": 1, **about, "passed": passed, "apps": apps})
    _junit(name, results).write(folder / f"{name}.xml", encoding="utf-8", xml_declaration=True)
    page = rea.render_report(map(_application, results), title=f"rea {name}")
    (folder / f"{name}.html").write_text(page, encoding="utf-8", errors="backslashreplace")


def table(results: Sequence[Result], totals: Mapping[str, Figures] | None = None) -> str:
    """The figures and any totals as a Markdown table, and a closing count of the checks."""
    columns = list(dict.fromkeys(name for result in results for name in result.figures))
    head = ["application", *map(_words, columns), "verdict"]
    rows = [
        [result.showcase.name, *(_cell(result.figures.get(name)) for name in columns), _verdict(result)]
        for result in results
    ]
    for label, figures in (totals or {}).items():
        rows.append([f"**{label}**", *(_cell(figures[name]) for name in columns), ""])
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    lines = [
        f"| {' | '.join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))} |"
        for row in (head, ["-" * width for width in widths], *rows)
    ]
    failed = sum(len(result.failures) for result in results)
    passed = sum(len(result.checks) for result in results) - failed
    return "\n".join([*lines, "", f"{passed} passed, {failed} failed"])


def _entry(result: Result) -> dict[str, Any]:
    failures = {check.name: check.failure for check in result.failures}
    return {"name": result.showcase.name, **result.figures, "failures": failures}


def _application(result: Result) -> dict[str, Any]:
    facts = {_words(name): _cell(value) for name, value in result.figures.items()}
    twin = {} if result.twin is None else {"twin": result.twin}
    return {
        "name": result.showcase.name,
        "comparisons": result.comparisons,
        "facts": facts | {"verdict": _verdict(result)},
        **twin,
    }


def _junit(name: str, results: Sequence[Result]) -> ElementTree.ElementTree:
    suites = ElementTree.Element("testsuites", name=name)
    for result in results:
        title = f"{name}.{result.showcase.name}"
        counts = {"tests": str(len(result.checks)), "failures": str(len(result.failures))}
        suite = ElementTree.SubElement(suites, "testsuite", counts, name=title)
        for check in result.checks:
            case = ElementTree.SubElement(
                suite, "testcase", classname=title, name=check.name, time=f"{check.seconds:.3f}"
            )
            if check.failure is not None:
                text = NOT_IN_XML.sub("\ufffd", check.failure)
                ElementTree.SubElement(case, "failure", message=text.partition("\n")[0]).text = text
    return ElementTree.ElementTree(suites)


def _verdict(result: Result) -> str:
    return f"failed: {', '.join(check.name for check in result.failures)}" if result.failures else "passed"


def _words(name: str) -> str:
    return name.replace("_percent", " %").replace("_", " ")


def _cell(value: str | float | None) -> str:
    return "-" if value is None else f"{round(value, 1):g}" if isinstance(value, float) else str(value)
