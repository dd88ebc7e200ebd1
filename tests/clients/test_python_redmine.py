"""python-redmine, unmodified, against a twin learned from its own traffic. Every value written is new."""

import pytest
from redminelib.exceptions import ResourceNotFoundError, ValidationError

from tests.support.client_libraries import redmine_client

APPLICATION = "redmine"


@pytest.fixture
def redmine(url):
    return redmine_client(url)


def subjects(issues):
    return [issue.subject for issue in issues]


def test_an_issue_is_created_read_updated_listed_and_deleted(redmine):
    before = subjects(redmine.issue.all())

    created = redmine.issue.create(
        project_id=3, tracker_id=2, priority_id=4, subject="Zażółć the icons", description="On tablets."
    )
    read = redmine.issue.get(created.id)
    assert (read.subject, read.description) == ("Zażółć the icons", "On tablets.")
    assert (read.project.name, read.priority.name, read.status.name) == ("Mobile app", "Urgent", "New")
    assert subjects(redmine.issue.all()) == ["Zażółć the icons", *before]

    redmine.issue.update(created.id, subject="Redraw the icons", priority_id=1)
    read = redmine.issue.get(created.id)
    assert (read.subject, read.description, read.priority.name) == ("Redraw the icons", "On tablets.", "Low")
    assert subjects(redmine.issue.all()) == ["Redraw the icons", *before]

    redmine.issue.delete(created.id)
    with pytest.raises(ResourceNotFoundError):
        redmine.issue.get(created.id)
    assert subjects(redmine.issue.all()) == before


def test_an_issue_that_was_there_is_saved_and_deleted_as_an_object(redmine):
    issue = redmine.issue.get(2)
    issue.description = "Seen again on Friday."
    issue.save()
    assert redmine.issue.get(2).description == "Seen again on Friday."

    issue.delete()
    assert 2 not in [listed.id for listed in redmine.issue.all()]


def test_issues_are_filtered_and_paged(redmine):
    created = redmine.issue.create(
        project_id=4, tracker_id=3, priority_id=2, subject="Export stalls", description="After 10 rows."
    )
    everything = redmine.issue.all()
    in_project = [issue.id for issue in everything if issue.project.id == 4]
    assert created.id in in_project
    assert [issue.id for issue in redmine.issue.filter(project_id=4, status_id="*")] == in_project

    page = redmine.issue.all(offset=1, limit=3)
    assert subjects(page) == subjects(everything)[1:4]
    assert page.total_count == len(everything)


def test_a_version_is_created_under_a_project_and_then_goes_by_its_own_path(redmine):
    def names():
        return {version.name for version in redmine.version.filter(project_id=1)}

    before = names()
    created = redmine.version.create(project_id=1, name="Autumn", description="Last of the year")
    redmine.version.update(created.id, name="Winter")
    read = redmine.version.get(created.id)
    assert (read.name, read.description, read.project.id) == ("Winter", "Last of the year", 1)
    assert names() == before | {"Winter"}

    redmine.version.delete(created.id)
    assert names() == before


def test_the_applications_own_refusal_reaches_the_caller(redmine):
    with pytest.raises(ValidationError, match="Subject cannot be blank"):
        redmine.issue.create(project_id=3, tracker_id=1, priority_id=1, description="No subject.")
