import gzip
import json
import shutil
from html.parser import HTMLParser

import pytest

import rea
from rea.cli.app import main
from tests.support.commands import ROOT
from tests.support.notebook import SEED, crud, record

HOSTILE = (
    """</td></style><img src=x onerror="document.title='run'"><script>document.title='run'</script>{{7*7}}"""
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A capture in which a later read contradicts the update, and a probe that meets every outcome."""
    folder = tmp_path_factory.mktemp("report")
    capture = record(folder / "capture.har", crud("Draft", "Final"))
    har = json.loads(capture.read_text())
    content = har["log"]["entries"][6]["response"]["content"]
    content["text"] = json.dumps(json.loads(content["text"]) | {"title": HOSTILE})
    capture.write_text(json.dumps(har))
    record(folder / "probe.har", crud("One", "Two"), seed=SEED | {2: HOSTILE + "\u202e"})
    return folder


@pytest.fixture
def compared(folder, capsys):
    """The command's JSON, with its report in `report.html`."""
    files = [str(folder / name) for name in ("capture.har", "probe.har", "report.html")]
    assert main(["compare", files[0], "--probe", files[1], "--html", files[2], "--json", "--rules=core"]) == 0
    return json.loads(capsys.readouterr().out)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [value for name, value in self.attributes if name == attribute]


def test_recorded_text_stays_text(folder, compared):
    twin = rea.load(folder / "capture.har", rules="core")
    application = {
        "name": HOSTILE,
        "twin": twin,
        "comparisons": {HOSTILE: compared},
        "facts": {HOSTILE: "\ud800"},
    }
    page = Page(rea.render_report([application], title=HOSTILE).encode().decode())
    assert page.tags.isdisjoint({"img", "script"})
    assert json.dumps(HOSTILE)[:-1] + r"\u202e" in page.text
    assert not any("onerror" in value for _, value in page.attributes)


def test_every_link_leads_to_one_place_in_the_page(folder, compared):
    application = {"name": "notes", "twin": rea.load(folder / "capture.har", rules="core")}
    page = Page(rea.render_report([application, application | {"comparisons": {"probes": compared}}]))
    assert len(page.values("href")) == 5
    assert all(page.values("id").count(link.removeprefix("#")) == 1 for link in page.values("href"))
    assert not page.values("src")


def test_a_comparison_needs_no_twin(compared):
    text = Page(rea.render_report([{"name": "notes", "comparisons": {"live": compared}}])).text
    assert f"{compared['agreement']}%" in text
    assert "get_notes_by_id" in text
    assert "/body/title" in text


def test_a_comparison_that_the_first_release_stored_is_shown():
    stored = json.loads(gzip.decompress((ROOT / "tests/released/1/kinto.comparison.json.gz").read_bytes()))
    page = Page(rea.render_report([{"name": "kinto", "comparisons": {"probes": stored}}]))
    assert "78 exact, 0 partial, 3 refused, 0 follows, 1 wrong" in page.values("aria-label")


@pytest.mark.parametrize(
    ("application", "message"),
    [
        ({}, "has a `name`"),
        ({"name": "a", "comparison": {}}, "has a `name`"),
        ({"name": "a", "twin": "capture.har"}, "not what `rea.load` returns"),
        ({"name": "a", "facts": ["x"]}, "by label"),
        ({"name": "a", "comparisons": {"live": {"version": 1}}}, "not the output of `rea compare --json`"),
        ({"name": "a", "comparisons": {"live": {"version": 2}}}, "upgrade rea"),
    ],
)
def test_an_application_of_another_shape_is_refused(application, message):
    with pytest.raises(rea.BadInput, match=message):
        rea.render_report([application])


@pytest.fixture
def browser_page(folder, compared):
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need Debian's chromium on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1100, "height": 400}, offline=True)
        page.requests, page.messages = [], []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("console", lambda message: page.messages.append(message.text))
        page.goto((folder / "report.html").as_uri())
        yield page
        browser.close()


@pytest.mark.browser
def test_a_click_leads_from_a_withheld_write_to_the_read_that_contradicted_it(browser_page):
    from playwright.sync_api import expect

    write = browser_page.locator(".tool", has=browser_page.locator("summary", has_text="patch_notes_by_id"))
    expect(write.locator("summary .badge")).to_have_text("withheld")
    expect(browser_page.locator(".contradiction")).not_to_be_in_viewport()
    write.get_by_role("link", name="contradicted: record 6").click()

    read = browser_page.locator(":target")
    expect(read).to_be_in_viewport()
    expect(read.locator("h4")).to_have_text("Entry 6: GET /api/notes/4")
    pointer, recorded, predicted = read.locator("td").all_inner_texts()
    assert (pointer, predicted) == ("/title", '"Final"')
    assert recorded.startswith('"</td></style><img')
    assert browser_page.title() == "capture.har"
    assert (len(browser_page.requests), browser_page.messages) == (1, [])


@pytest.mark.browser
def test_the_chart_is_to_scale_and_a_tool_opens_to_its_differences(browser_page, compared):
    bar = browser_page.locator(".chart .bar")
    for outcome in "exact", "refused", "follows", "wrong":
        share = bar.locator(f".{outcome}").bounding_box()["width"] / bar.bounding_box()["width"]
        assert share == pytest.approx(compared[outcome] / compared["steps"], abs=0.005)

    difference = browser_page.get_by_role("cell", name="/body/1/title").first
    assert not difference.is_visible()
    browser_page.get_by_text("get_notes", exact=True).click()
    assert difference.is_visible()

    browser_page.set_viewport_size({"width": 390, "height": 700})
    assert browser_page.evaluate("document.documentElement.scrollWidth") <= 390
