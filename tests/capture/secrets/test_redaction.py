import base64
import hashlib
import json
import re
from pathlib import Path
from urllib.parse import quote

import msgspec
import pytest

import rea
from rea.capture.evidence import admit
from rea.capture.sources import parse_capture, read_capture
from rea.cli.app import main
from tests.support.har import capture_of, entry, har
from tests.support.showcases import evidence_of

SHOWCASE = Path(__file__).parents[3] / "showcase"
SECRET = "Zq7/xK9+mP2vL8wR"
JWT = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ.c2lnbmF0dXJl"
ESCAPED = quote(SECRET, safe="")


def posted(media_type, text):
    write = entry("POST /login", {})
    write["request"]["postData"] = {"mimeType": media_type, "text": text}
    return write


def replies(capture):
    return [json.loads(record.response.text) for record in capture.records]


def after(value, **options):
    return replies(capture_of(entry(reply=value), **options))[0]


SOURCES = {
    "bearer": entry(reply=[], headers={"Authorization": f"Bearer {SECRET}"}),
    "basic": entry(
        reply=[], headers={"authorization": f"Basic {base64.b64encode(b'ada:' + SECRET.encode()).decode()}"}
    ),
    "key header": entry(reply=[], headers={"X-Acme-Key": SECRET}),
    "cookie": entry(reply=[], headers={"Cookie": f"theme=dark; sid={ESCAPED}"}),
    "cookie set by a page": entry(
        "GET /", mimeType="text/html", reply_headers={"Set-Cookie": f"a={SECRET}; Path=/"}
    ),
    "userinfo": entry(f"GET https://ada:{ESCAPED}@app.test/api/notes", []),
    "query": entry(f"GET /api/notes?access_token={ESCAPED}", []),
    "request member": entry("POST /login", {}, sent={"user": {"newPassword": SECRET}}),
    "response member": entry(reply={"client_secret": SECRET}),
    "list member": entry(reply={"api_keys": [SECRET]}),
    "wrapped member": entry(reply={"token": {"value": SECRET}}),
    "named pair": entry(reply=[{"name": "DB_PASSWORD", "value": SECRET}]),
    "JSON in a string": entry(reply={"settings": json.dumps({"apiKey": SECRET})}),
    "setting in a string": entry(reply={"file": f'password="{SECRET}"'}),
    "URL in a body": entry(reply={"dsn": f"postgres://ada:{ESCAPED}@db/notes"}),
    "link header": entry(reply=[], reply_headers={"Link": f"</a?page=2&api_key={ESCAPED}>; rel=next"}),
    "form": posted("application/x-www-form-urlencoded", f"user%5Bpassword%5D={ESCAPED}"),
    "JSON sent as text": posted("text/plain", json.dumps({"password": SECRET})),
    "broken JSON": posted("application/json", f'{{"a": NaN, "password": "{SECRET}", '),
    "XML": posted("text/xml", f"<login><password>{SECRET}</password></login>"),
    "XML with attributes": posted("text/xml", f'<wsse:Password Type="a/b">{SECRET}</wsse:Password>'),
    "CDATA": posted("text/xml", f"<password><![CDATA[{SECRET}]]></password>"),
    "value before its name": entry(reply=[{"value": SECRET, "tags": [{"name": "a"}], "name": "DB_PASSWORD"}]),
    "typed pair": entry(reply={"credentials": [{"type": "password", "value": SECRET}]}),
    "repeated password": entry("POST /users", {}, sent={"plainPassword": {"first": SECRET}}),
    "key of a key": entry(reply={"api_key": {"id": 3, "key": SECRET}}),
    "key in a list of keys": entry(reply={"apiKeys": [{"name": "ci", "key": SECRET}]}),
    "GraphQL in JSON": entry("POST /graphql", {}, sent={"query": f'mutation {{ a(password: "{SECRET}") }}'}),
    "GraphQL": posted("application/graphql", f'{{ login(password:"{SECRET}") {{ ok }} }}'),
    "YAML": entry(reply={"file": f"db:\n  password: {SECRET} # old\n  port: 1\n"}),
    "one line of YAML": entry(reply={"file": f"password: {SECRET}"}),
    "quoted YAML": entry(reply={"file": f"db:\n  password: '{SECRET}'\n"}),
    "INI": posted("text/plain", f"[db]\npassword = {SECRET}\n"),
    "JSON served as a page": entry(mimeType="text/html", text=json.dumps({"password": SECRET})),
    **{
        name: entry(reply={name: SECRET})
        for name in ("mail_pass", "ldap_bind_pass", "acmePass", "access_token_v2", "token_key")
    },
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_credential_is_replaced_wherever_it_recurs_even_before_it_was_found(source):
    echo = json.dumps({"note": f"use {SECRET}.", SECRET: 1, "url": f"/x?y={ESCAPED.replace('2F', '2f')}"})
    echoes = entry(
        f"GET /api/files/{ESCAPED}?q={ESCAPED}", mimeType="application/json", text=echo.replace("/", "\\/")
    )
    evidence = parse_capture(har(echoes, SOURCES[source]))
    assert b"xK9" not in msgspec.json.encode(evidence)
    record = admit(evidence).records[0]
    placeholder = record.query[0][1]
    assert (record.path, record.url_redacted) == (f"/api/files/{placeholder}", False)
    assert json.loads(record.response.text) == {
        "note": f"use {placeholder}.",
        placeholder: 1,
        "url": f"/x?y={placeholder}",
    }


@pytest.mark.parametrize(
    "token",
    [
        JWT,
        "ghp_" + "a1" * 18,
        "sk-proj-" + "a1_B" * 9,
        "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----",
    ],
)
def test_a_token_is_known_by_its_shape(token):
    assert re.fullmatch(r"see redacted[\w.-]+ here", after({"note": f"see {token} here"})["note"])


def test_a_placeholder_keeps_the_type_and_tells_nothing_of_the_value():
    def secrets(digit):
        uuid = "-".join(digit * width for width in (8, 4, 4, 4, 12))
        return {"otp": int(digit * 6), "pin": digit * 4, "token": uuid, "api_key": f"a{digit}" * 16}

    placeholders = after(secrets("1"))
    assert placeholders == after(secrets("2"))
    assert re.fullmatch(
        r'{"otp": 9\d{5}, "pin": "9\d{3}", "token": "[0-9a-f-]{36}", "api_key": "[0-9a-f]{32}"}',
        json.dumps(placeholders),
    )


def test_different_secrets_stay_different():
    replaced = after([{"otp": 1000 + n, "token": f"t0ken-{n}"} for n in range(1500)])
    assert len({each["otp"] for each in replaced}) == len({each["token"] for each in replaced}) == 1500


@pytest.mark.parametrize("width", [9, 24, 40])
def test_one_of_many_secrets_is_found_at_any_offset(width):
    secrets = [hashlib.sha256(bytes([n])).hexdigest()[:width] for n in range(200)]
    cookies = entry(reply=[], headers={"Cookie": "; ".join(f"sid={secret}" for secret in secrets)})
    echoes = [entry(reply=["." * n + secrets[n]]) for n in range(40)]
    kept = repr(capture_of(cookies, *echoes))
    assert not [secret for secret in secrets if secret in kept]


def test_a_very_long_secret_is_followed_too():
    secret = SECRET * 100
    assert "xK9" not in repr(
        after({"token": secret, "a": f"{secret}, {secret}", "b": quote(secret, safe="")})
    )


def test_what_is_no_secret_is_left_to_the_byte():
    text = (
        '{"key": "PROJ-1234-abcd", "routing_key": "orders.created", "nextPageToken": "a1B2c3D4e5F6g7", '
        '"password": "********", "secret": "", "token": null, "has_password": "yes", "max_tokens": 4096, '
        '"author": "Ursula K. Le Guin", "auth": "basic", "token_type": "bearer", "token_id": "a1", '
        '"tokens": ["the", "tokenizer"], "zone": "Europe/Berlin", "Password": "Password", "price": 1.10e0}'
    )
    read = entry(mimeType="application/json", text=text, headers={"Cookie": "tz=Europe/Berlin"})
    assert capture_of(read).records[0].response.text == text


@pytest.mark.parametrize(
    "reply",
    [
        {"boarding_pass": "BA-2291-14C", "first_pass": "approved", "token_key": "access_token"},
        {"secrets": [{"key": "DB_HOST"}], "pairs": [{"name": "password"}, {"value": "kept-as-it-is"}]},
        {"schema": "input A {\n  password: String!\n}", "query": "mutation { a(password: $password) }"},
        {"code": "token = self.token\nsecret = load()\n", "error": "token: expired"},
        {"xml": '<password kind="a"/>text</user>', "slug": "sk-admin-guide-for-people-who-are-new-here"},
    ],
)
def test_what_only_resembles_a_credential_is_kept(reply):
    assert after(reply) == reply


def test_a_short_value_is_replaced_only_where_it_was_found():
    user = after({"name": "admin", "password": "admin", "role": "administrator"})
    assert (user["name"], user["role"]) == ("admin", "administrator")
    assert user["password"].startswith("redacted-")


def test_a_password_that_is_a_word_leaves_member_names_alone():
    assert list(after({"password": "password", "secret": "description", "description": 1})) == [
        "password",
        "secret",
        "description",
    ]


def test_a_common_word_under_a_credentials_name_is_not_followed_elsewhere():
    assert after({"authorization": "disabled", "state": "disabled"})["state"] == "disabled"


def test_a_complaint_about_a_password_is_not_one():
    complaint = {
        "errors": {"password": ["is too short"], "token": "required"},
        "text": "in 'Secret': 'magic'",
    }
    assert replies(capture_of(entry("POST /users", complaint, status=422))) == [complaint]


def test_a_declared_secret_is_replaced_as_a_whole_word_or_number_however_short():
    reply = after({"a": "Ada's canada", "b": 4711, "c": 147110}, secrets=["Ada", "4711"])
    assert re.fullmatch(r"redacted-\w{8}'s canada", reply["a"])
    assert type(reply["b"]) is int
    assert (reply["b"] != 4711, reply["c"]) == (True, 147110)


def test_a_credential_leaves_the_query_without_redacting_the_url():
    capture = capture_of(entry(f"GET /api/notes?api_key=abc&key=k1&t={JWT}&page_token=p2", []))
    assert capture.records[0].query == (("key", "k1"), ("page_token", "p2"))
    assert not capture.records[0].url_redacted
    assert capture.credential_parameters == ("api_key", "t")


def test_a_token_is_a_page_token_when_a_reply_offered_it_first():
    def next_page(token):
        return {"Link": f"</api/notes?token={token}>; rel=next"}

    paged = capture_of(
        entry(reply=[], reply_headers=next_page("p4ge2")), entry("GET /api/notes?token=p4ge2", [])
    )
    assert paged.records[1].query == (("token", "p4ge2"),)
    echoed = capture_of(entry("GET /api/notes?token=s3cr3t", [], reply_headers=next_page("s3cr3t")))
    assert "s3cr3t" not in repr(echoed)


def test_replacements_are_listed_by_place():
    read = entry("GET /api/users?token=abc", [{"api_key": SECRET}], headers={"Cookie": "a=b"})
    assert capture_of(read, read).redactions == (
        "query token (entry 0 and 1 more)",
        "request header cookie (entry 0 and 1 more)",
        "response body /*/api_key (entry 0 and 1 more)",
    )


def test_no_credential_of_a_real_recording_reaches_evidence():
    captures = {path: evidence_of(path.parent.name) for path in SHOWCASE.glob("*/capture.har.gz")}
    sessions = {path: read_capture(path) for path in SHOWCASE.glob("*/browser.har.gz")}
    for path, evidence in (captures | sessions).items():
        assert not re.search(rb"dummy-?(pass|api|service)|ZGVtbzp", msgspec.json.encode(evidence)), path


def test_no_credential_reaches_a_report_a_bundle_or_the_terminal(tmp_path, capsys):
    source = str(SHOWCASE / "redmine" / "capture.har.gz")
    assert main(["inspect", source, "--html", str(tmp_path / "report.html")]) == 0
    assert main(["export", source, str(tmp_path / "bundle")]) == 0
    printed = "".join(capsys.readouterr())
    assert "response body /user/api_key" in printed
    assert "private" in printed
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"dummyapikey" not in written + printed.encode()


def test_a_twin_is_called_without_the_credential_parameter_or_with_it(tmp_path):
    (tmp_path / "a.har").write_bytes(har(entry(f"GET /api/notes?api_key={ESCAPED}", [{"id": 1}])))
    twin = rea.load(tmp_path / "a.har")
    assert "api_key" not in json.dumps(twin.tools[0].input_schema)
    assert twin.call("get_notes", {}).body == [{"id": 1}]
    assert twin.request("GET", "/api/notes?api_key=any").body == [{"id": 1}]


@pytest.mark.parametrize(
    "sent",
    [
        {"query": "mutation($p: String) { a(password: $p) }", "variables": {"p": "fig-orchard-7"}},
        {"query": 'mutation($p: String = "fig-orchard-7") { a(password: $p) }'},
        {"query": 'mutation { a(password: """fig-orchard-7""") }'},
    ],
    ids=["variable", "default", "block string"],
)
def test_a_graphql_password_is_known_by_the_argument_that_takes_it(sent):
    assert b"orchard" not in msgspec.json.encode(parse_capture(har(entry("POST /graphql", {}, sent=sent))))
