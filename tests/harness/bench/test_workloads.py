"""The benchmarks must measure served calls, and judge each figure the right way round."""

import rea
from harness.bench import tickets, worlds
from harness.bench.figures import Figure, times, times_less
from harness.bench.workloads import GITEA, gitea_calls, linked_calls, with_more_issues, write_notes


def test_the_gitea_calls_read_and_write_the_state():
    twin = rea.load(GITEA)
    answers = [twin.call(call.tool, call.arguments) for call in gitea_calls(twin).values()]
    assert [answer.state["view"] for answer in answers] == ["item", "update", "update"]


def test_the_linked_calls_change_other_entities_of_a_grown_twin():
    grown = with_more_issues(rea.load(GITEA), 100)
    before = grown.state()["rea_state"]["entities"]
    assert len(before) == 100
    for call in linked_calls(grown).values():
        episode = grown.fork()
        episode.call(call.tool, call.arguments)
        after = episode.state()["rea_state"]["entities"]
        assert len({entity["type"] for entity in before if entity not in after}) > 1


def test_the_generated_recording_has_its_size_and_serves_every_write(tmp_path):
    twin = rea.load(write_notes(tmp_path, 60))
    assert len(twin.state()["rea_state"]["entities"]) == 30
    assert {"post_notes", "patch_notes_by_id", "delete_notes_by_id"} < {tool.name for tool in twin.tools}


def test_the_help_desk_serves_its_pages_writes_and_task_at_any_size(tmp_path):
    twin = rea.load(tickets.write_tickets(tmp_path, worlds.RECORDED))
    task = tickets.closing_task(tmp_path, twin, 300)
    task.prepare(twin)
    worlds.play(twin, task)
    assert (len(task.reference), rea.grade(task, twin).score) == (10, 1)
    assert all(twin.call(call.tool, call.arguments).status < 300 for call in tickets.writes(100))
    pages = [tickets.page(), tickets.page(customer="c9"), tickets.page(sort="title")]
    bodies = [twin.call(call.tool, call.arguments).body for call in pages]
    assert [(len(body["items"]), body["total"]) for body in bodies] == [(20, 301), (20, 20), (20, 301)]


def test_no_read_confirms_the_unconfirmed_writes(tmp_path):
    twin = rea.load(tickets.write_unconfirmed(tmp_path, 30))
    assert [plan.reason for plan in twin.model.writes] == ["unconfirmed"]


def test_a_figure_can_miss_its_target():
    assert [times_less("", 1, baseline, at_least=8).met for baseline in (7, 8)] == [False, True]
    assert [times("", ours, 1, at_most=3).met for ours in (3, 4)] == [True, False]
    assert [Figure("", "", "", value, 1.6, "times more").met for value in (1.5, 1.6)] == [False, True]
    assert times("", 4, 1, at_most=3).row().endswith("| MISSED |")
