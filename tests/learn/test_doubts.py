"""Where applications differ and the recording does not say, the twin refuses or leaves the value out."""

import pytest

from tests.support.collections import Collection, is_convention, notes, refusal, row, unknown
from tests.support.tape import Tape


def paged(envelope, *pages):
    tape, rows = Tape(), [row(id) for id in range(1, 6)]
    for page in pages:
        tape.get(f"/api/notes?page={page}&per_page=2", envelope(rows[2 * page - 2 : 2 * page]))
    return tape.twin("all")


def counted(rows):
    return {"items": rows, "total": 5}


def test_a_page_past_the_last_is_refused_where_the_list_says_where_it_ends():
    assert refusal(paged(counted, 1, 2, 3), "GET", "/api/notes?page=9&per_page=2") == "unsupported_query"


@pytest.mark.parametrize(("envelope", "pages"), [(counted, (1, 2, 3, 4)), (list, (1, 2, 3))])
def test_a_page_past_the_last_is_empty_if_one_was_or_nothing_else_ends_the_list(envelope, pages):
    answer = paged(envelope, *pages).request("GET", "/api/notes?page=9&per_page=2")
    assert (answer.body, is_convention(answer)) == (envelope([]), len(pages) == 3)


def test_rendered_text_is_unknown_for_markup_that_was_never_recorded():
    def note(id, text):
        return row(id, text=text, html=f"<p>{text}</p>")

    app = Collection(note(1, "One thing"), note(2, "Another"))
    for id, text in ((3, "Third thing"), (4, "And more")):
        app.create({"title": row(id)["title"], "text": text}, note(id, text))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "A", "text": "Plain"}).body["html"] == "<p>Plain</p>"
    assert unknown(twin.request("POST", "/api/notes", {"title": "B", "text": "*Loud* & clear"})) == ["/html"]


def test_a_name_in_use_is_refused_unless_two_entities_share_one():
    def twin(*names):
        app = Collection(*({"id": id, "name": name} for id, name in enumerate(names, 1)))
        app.create({"name": "Fresh"}, {"id": len(names) + 1, "name": "Fresh"})
        return app.twin()

    assert refusal(twin("North", "South", "East"), "POST", "/api/notes", {"name": "North"}) == "conflict"
    assert twin("North", "South", "South").request("POST", "/api/notes", {"name": "North"}).status == 201


def test_a_replaced_credential_is_unknown_and_not_served_as_the_applications_own():
    app = notes(api_key="fK3n9Qx7Lm2Vb8Rt5Zc1Wd6Hy4Js0Pa")
    answer = app.twin().request("GET", "/api/notes/1")
    assert (answer.body, unknown(answer)) == (row(1), ["/api_key"])
