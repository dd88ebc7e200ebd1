"""The rules page lists what the code has."""

import re

from rea.learn.options import TEMPLATE_RULES
from rea.model.reasons import READ_REASONS, WRITE_REASONS
from rea.rules import tables
from tests.support.commands import ROOT
from tests.support.notes import whole_life
from tests.support.tape import refused


def table_under(heading):
    section = re.split(
        r"^#+ ", (ROOT / "docs/rules.md").read_text().partition(f"# {heading}\n")[2], flags=re.M
    )[0]
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]


def test_the_page_gives_every_reason_with_its_cause_and_remedy():
    assert table_under("Reasons") == [
        [kind, f"`{name}`", f"{reason.cause[0].upper()}{reason.cause[1:]}.", reason.remedy]
        for kind, reasons in (("read", READ_REASONS), ("write", WRITE_REASONS))
        for name, reason in reasons.items()
    ]


def test_the_page_gives_the_rules_in_their_order():
    for_a_field = tables.FROM_THE_CALL + tables.FOR_THE_IDENTITY + tables.GENERATED + tables.AROUND_GENERATED
    assert [row[0].strip("`") for row in table_under("Creates")] == [*dict(for_a_field), "constant"]
    assert tuple(row[0].strip("`") for row in table_under("Tools")) == TEMPLATE_RULES


def test_a_withheld_tool_is_refused_with_its_reason_and_remedy():
    message = refused(whole_life().twin(), "post_notes_share", note_id=1).message
    assert all(text in message for text in ("no-state-target", *WRITE_REASONS["no-state-target"]))
