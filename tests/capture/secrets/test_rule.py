"""The rule itself: what is random is replaced unless the recording explains it, and what is plain is kept."""

import base64
import hashlib
import json
import re
import uuid
from pathlib import Path
from urllib.parse import quote

import msgspec
import pytest

import rea
from rea.capture.sources import parse_capture, read_exchanges
from rea.cli.app import main
from tests.support.har import capture_of, entry, har

SHOWCASE = Path(__file__).parents[3] / "showcase"


def drawn(length, seed="", alphabet="abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"):
    return "".join(alphabet[byte % len(alphabet)] for byte in hashlib.shake_256(seed.encode()).digest(length))


def in_base64(text):
    return base64.b64encode(text.encode()).decode()


def reply(value):
    return [entry("GET /api/thing", value)]


def text(media_type, body):
    write = entry("POST /api/thing", {})
    write["request"]["postData"] = {"mimeType": media_type, "text": body}
    return [write]


R, OTHER = drawn(32), drawn(32, "other")
HEX, OTHER_HEX = (drawn(32, seed, "0123456789abcdef") for seed in "ab")
UUID = str(uuid.UUID(HEX, version=4))
SLASHED = f"{drawn(9, 'a')}/{drawn(10, 'b')}+{drawn(19, 'c')}"
WEAK, SHORT = "Winter2026!", "x7Kq9ZpL"
PEM = f"-----BEGIN RSA PRIVATE KEY-----\n{drawn(64)}\n-----END RSA PRIVATE KEY-----"
CARD = "4000056655665556"

CREDENTIALS = {
    "an innocent name": (R, reply({"weather": R})),
    "hex under an innocent name": (HEX, reply({"mailer": f"key-{HEX}-us6"})),
    "letters alone": (s := drawn(16, "l", "abcdefghijklmnopqrstuvwxyz"), reply({"gmail": s})),
    "a short one": (s := drawn(12, "s"), reply({"wifi": s})),
    "one with symbols": (s := "x9$Lq!2v#Rt8@zW4", reply({"relay": s})),
    "a licence in groups": (s := "7KQ2-M9XD-4RTW-Z8PB", reply({"product": s})),
    "base64 with slashes": (SLASHED, reply({"aws": SLASHED})),
    "a UUID as a key": (UUID, reply({"heroku_key": UUID})),
    "a UUID under an innocent name": (UUID, reply({"id": str(uuid.UUID(OTHER_HEX)), "heroku": UUID})),
    "a UUID in a query": (UUID, [entry(f"GET /api/rates?plan={UUID}", {"usd": 1})]),
    "a key like an ObjectId": (s := "64f1a2b3c4d5e6f7a8b9c0d1", reply({"maps": s})),
    "a user that is no identity": (R, [entry("GET /api/users", [{"id": 1}]), *reply({"user": R})]),
    "a key as a user's name": (R, reply({"smtp": {"username": R}})),
    "a key in an address": (R, reply({"email": f"in+{R}@mail.test"})),
    "a key in a host's link": (R, reply({"host": f"https://rpc.test/v3/{R}"})),
    "a next key that no client sends": (R, reply({"items": [], "next_key": R})),
    "a next key that is used elsewhere": (R, [*reply({"next_key": R}), entry(f"GET /api/rates?key={R}", {})]),
    "a short key": (SHORT, reply([{"key": SHORT, "url": f"/join?k={SHORT}"}])),
    "a short key in a query": (SHORT, [entry(f"GET /api/rates?key={SHORT}", {"usd": 1})]),
    "a short key that is deleted": (SHORT, [*reply({"key": SHORT}), entry(f"DELETE /keys/{SHORT}", {})]),
    "a very short key": ("x7Kq9Z", reply({"invite_code": "x7Kq9Z"})),
    "a key of digits": (s := drawn(24, "", "0123456789"), reply({"key": s})),
    "a new token called a digest": (HEX, [entry("POST /api/tokens", {"id": 1, "sha1": HEX}, sent={})]),
    "a hash in a link": (HEX, reply({"leave": f"https://app.test/leave?id=12&hash={HEX}"})),
    "an id in a link that resets": (UUID, reply({"reset_url": f"https://app.test/r?id={UUID}"})),
    "a password's hash by name": (HEX, reply({"pw_hash": HEX})),
    "a directory's hash": (R, reply({"users": f"ada:{{SSHA}}{R}"})),
    "a one-time code": ("493817", reply({"verification_code": "493817", "pin_code": "493817"})),
    "sshpass": (WEAK, reply({"run": f"sshpass -p {WEAK} ssh a.test"})),
    "a secret's id": (UUID, reply({"AccessorID": str(uuid.UUID(OTHER_HEX)), "SecretID": UUID})),
    "a token's id": (R, reply({"access": {"token": {"id": R}}})),
    "a login's id": (R, [entry("POST /api/login", {"id": R, "ttl": 60}, sent={"user": "ada"})]),
    "a session's id": (R, reply({"session": {"id": R, "user": "ada"}})),
    "a member of a store": (UUID, reply({"credentials": {"heroku_user": UUID}})),
    "a name that only ends like an id": (R, reply({"sendgrid": f"SG.{OTHER[:22]}.{R}"})),
    "a name that only starts like paging": (R, reply({"page_access": R, "previous": {"signing": R}})),
    "a link that grants access": (R, reply({"url": f"https://app.test/downloads/{R}"})),
    "a parameter in an id": (R, reply({"id": f"https://app.test/a?k={R}"})),
    "a login without a scheme": (WEAK, reply({"ftp": f"ada:{WEAK}@ftp.test"})),
    "a passphrase": (s := "Correct horse battery", reply({"password": s})),
    "a password like a path": (s := "/Summer/2026", reply({"password": s})),
    "a card under any name": (CARD, reply({"value": CARD})),
    "prose": (R, reply({"note": f"Use {R} to sign in."})),
    "a bare reply": (R, reply(R)),
    "the key of an object": (R, reply({"clients": {R: {"owner": "ada"}}})),
    "a UUID as the key of an object": (UUID, reply({"tokens": {UUID: "ada"}})),
    "JSON in JSON in a string": (R, reply({"a": json.dumps({"b": json.dumps({"c": R})})})),
    "a password in JSON in JSON": (WEAK, reply({"a": json.dumps({"b": json.dumps({"password": WEAK})})})),
    "a path": (HEX, [entry(f"GET /v3/{HEX}/latest", {"usd": 1})]),
    "a bot's path": (R, [entry(f"POST /bot123456:{R}/sendMessage", {"ok": True}, sent={})]),
    "a key that is also in a path": (HEX, [*reply({"key": HEX}), entry(f"GET /keys/{HEX}", {"key": HEX})]),
    "a key that was deleted": (HEX, [*reply({"key": HEX}), entry(f"GET /keys/{HEX}", {}, status=404)]),
    "a token that is also in a path": (R, [entry(f"GET /api/shares/{R}", {"share_token": R})]),
    "a key that is also called a hash": (HEX, [*reply({"hash": HEX}), entry(f"GET /a?key={HEX}", [])]),
    "a key in the link to the next page": (R, [entry(f"GET /a?k={R}", {"next": f"/a?k={R}&page=2"})]),
    "an application's id in a query": (HEX, [entry(f"GET /api/rates?app_id={HEX}", {"usd": 1})]),
    "a header without a telling name": (R, [entry(reply={"seen": R}, headers={"X-Acme": R})]),
    "a redirect": (R, [entry(status=302, reply_headers={"Location": f"/back#grant={R}"})]),
    "a chat's webhook": (R, reply({"url": f"https://hooks.chat.test/services/T0A1B2/B0C3D4/{R}"})),
    "a webhook with a UUID": (UUID, reply({"target": f"https://ci.test/hooks/{UUID}"})),
    "a webhook after a plural": (R, reply({"webhook_url": f"https://ci.test/triggers/{R}"})),
    "a signed URL": (
        quote(SLASHED, safe=""),
        reply({"href": f"https://s.test/a?sig={quote(SLASHED, safe='')}%3D"}),
    ),
    "a private feed": (HEX, reply({"calendar": f"https://app.test/ical/{HEX}.ics"})),
    "a key as a URL's user": (HEX, reply({"errors": f"https://{HEX}@errors.test/12"})),
    "a slash in a URL's password": ("blue/Horse7", reply({"dsn": "amqp://app:blue/Horse7@mq/v"})),
    "a connection string": ("Ab#cd&ef 9", reply({"conn": "Server=db;Uid=sa;Pwd=Ab#cd&ef 9;"})),
    "a Go data source": (WEAK, reply({"source": f"app:{WEAK}@tcp(db:3306)/shop"})),
    "an option": ("sunshine", reply({"run": "dump --user root --password sunshine --all"})),
    "a list of arguments": ("sunshine", reply({"args": ["dump", "--password", "sunshine"]})),
    "curl": (WEAK, reply({"run": f"curl -u ada:{WEAK} https://a.test"})),
    "SQL": (WEAK, reply({"sql": f"CREATE ROLE ada PASSWORD '{WEAK}'"})),
    "a password in prose": (WEAK, reply({"body": f"Your password is {WEAK}"})),
    "a pair in a list": (
        "open-sesame",
        reply({"headers": [["Accept", "*/*"], ["X-Api-Key", "open-sesame"]]}),
    ),
    "an XML pair": (WEAK, text("text/xml", f'<property name="db.password" value="{WEAK}"/>')),
    "an XML attribute": (R, text("text/xml", f'<client use="{R}"/>')),
    "a YAML pair": (WEAK, reply({"file": f"env:\n- name: DB_PASSWORD\n  value: {WEAK}\n"})),
    "a YAML block": (WEAK, reply({"file": f"db:\n  password: |\n    {WEAK}\n"})),
    "an environment": (R, reply({"Env": ["PATH=/bin", f"MAPS={R}"]})),
    "a form": (R, text("application/x-www-form-urlencoded", f"a=1&assertion={R}")),
    "a login in base64": (s := in_base64(f"ada:{WEAK}"), reply({"registry": s})),
    "a private key in base64": (in_base64(PEM)[44:100], reply({"data": {"tls": in_base64(PEM)}})),
    "a setting in base64": (
        in_base64(WEAK)[:12],
        reply({"content": in_base64(f"user: admin\npassword:   {WEAK}\n")}),
    ),
    "a password's hash": (s := f"$2b$12${drawn(10)}.{drawn(42, 'h')}", reply({"stored": s})),
    "stars in a password": ("Summer***2026", reply({"password": "Summer***2026"})),
    "a PIN": ("482913", [entry("POST /login", {}, sent={"user": "ada", "pin": "482913"})]),
    "a card": (CARD, reply({"card": {"number": CARD}})),
    "a card in prose": (s := "4000 0566 5566 5556", reply({"note": f"charge {s} today"})),
}


@pytest.mark.parametrize("case", CREDENTIALS)
def test_a_credential_is_replaced(case):
    secret, entries = CREDENTIALS[case]
    assert secret in repr(entries)
    kept = repr(capture_of(*entries))
    assert not [at for at in range(max(len(secret) - 23, 1)) if secret[at : at + 24] in kept]


ORDINARY = {
    "an id": reply({"id": R, "customerId": OTHER, "tag_ids": [HEX], "userid": OTHER_HEX}),
    "an id with a prefix, and a link to it": reply({"id": f"cus_{R}", "url": f"https://app.test/c/cus_{R}"}),
    "the ids of tokens": reply({"tokens": [{"id": R}], "token_id": OTHER}),
    "ids put together": reply([{"id": R}, {"id": OTHER}, {"pair": f"{R}_{OTHER}", "at": f"{R}/12"}]),
    "an id in JSON in a string": reply({"event": json.dumps({"id": R})}),
    "links to entities": [
        entry("GET /api/racks", []),
        *reply({"href": f"/bays/{R}", "owner_url": f"/people/{UUID}", "in": f"/api/racks/{OTHER}"}),
    ],
    "a global id": reply({"node": in_base64("Repository:123456")}),
    "names with digits": reply(["Llama-3-70B-Instruct", "Standard_D2s_v3", "McKenziehaven"]),
    "a UUID that is an id": reply({"uuid": UUID, "message": f"no such {UUID}"}),
    "an ObjectId that is an id": reply({"_id": {"$oid": "64f1a2b3c4d5e6f7a8b9c0d1"}}),
    "an owner that looks like the ids": reply({"id": OTHER, "created_by": R}),
    "an owner that rows share": reply([{"owner": HEX}, {"owner": HEX}]),
    "short keys that entities are read by": [
        *reply([{"key": SHORT}, {"key": "Q4w8Zr2K"}]),
        entry(f"GET /api/items/{SHORT}", {"key": SHORT}),
    ],
    "plain keys": reply([{"key": key} for key in ("PROJ-1234", "sha256", "address2", "cart.pay", "1234567")]),
    "short codes": reply({"postal_code": "SW1A1AA", "code": "a1b2c3", "sort_key": "2026Q1A"}),
    "next keys that a client sends": [
        entry(reply={"next_key": R}),
        entry(f"GET /api/notes?start_key={R}", {"next_key": OTHER}),
    ],
    "a link to the next page": [entry(reply={"next": f"/api/notes?k={R}"})],
    "a reference beside one that is listed": reply([{"id": R, "follows": OTHER}, {"id": "a", "follows": R}]),
    "a reference to a collection": [
        entry("GET /api/shelves", []),
        entry("GET /api/bins", [{"id": OTHER}, {"bin": R}]),
    ],
    "an id that the client chose": [entry(f"PUT /store/{R}", {}, sent={}), entry(f"GET /store/{R}", {})],
    "an id that only paths hold": [entry(f"GET /zones/{HEX}/records", [])],
    "an id that names nothing": [entry(f"GET /api/user/{HEX}", {}, status=404)],
    "a key that entities are read by": [
        *reply([{"key": R}, {"key": OTHER}]),
        entry(f"GET /api/items/{R}", {"key": R}),
    ],
    "entities under their ids": [*reply({R: {"a": 1}, OTHER: {"a": 2}}), entry(f"GET /notes/{R}", {"a": 1})],
    "a filter by id": [entry(f"GET /api/runs?project_id={HEX}", [])],
    "a cursor": [entry(reply={"cursor": R}), entry(f"GET /api/notes?cursor={R}", {})],
    "a page token under any name": [
        entry(reply={"next": f"/api/notes?k={R}"}),
        entry(f"GET /api/notes?k={R}", {}),
    ],
    "a page token in a header": [
        entry(reply=[], reply_headers={"Next-Page": f"/api/notes?_token={R}"}),
        entry(f"GET /api/notes?_token={R}", []),
    ],
    "digests": reply({"sha": HEX, "checksums": {"md5": OTHER_HEX}, "ContentHash": SLASHED}),
    "a digest in text": reply({"from": f"nginx@sha256:{HEX * 2}", "log": f"Revert commit {OTHER_HEX}"}),
    "an ETag": [entry(reply={"@etag": f'"{HEX}"'}, reply_headers={"ETag": f'W/"{R}"'})],
    "a revision": [*reply({"_rev": f"3-{HEX}"}), entry(f"DELETE /db/a?rev=3-{HEX}", {})],
    "a key against repeats": [entry("POST /api/orders", {}, sent={"idempotency_key": UUID})],
    "pictures": reply({"a": f"https://cdn.test/{HEX}.png", "b": f"https://a.test/avatar/{OTHER_HEX}?s=48"}),
    "a picture in base64": reply({"logo": f"data:image/png;base64,iVBORw0KGgo{R}"}),
    "a public key": reply({"key": f"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{R} ada@host"}),
    "a document in base64": reply({"content": in_base64("# Team notes\n\nLunch is at noon.\n")}),
    "names in camel case": reply({"minWordSizeForTypos": "XMLHttpRequestUpload", "a": "MaxFileSizeMB2"}),
    "long words": reply(["Rechtsschutzversicherung", "Szczebrzeszyn", "internationalization"]),
    "file names": reply(["backup-20240102T103000Z.tar.gz", "IMG_20240102_103000.jpg", "x86_64-linux-gnu"]),
    "codes": reply(
        {"a": "INV-2026-000123", "b": "1Z999AA10123456784", "code": "SUMMER2026", "c": "e2e-k8s-v2"}
    ),
    "long numbers": reply({"id": CARD, "tweet": "1790000000000000123", "at": 1735689600000000}),
    "coins and words": reply({"token": "USDC", "sellToken": "usd-coin", "eos_token": "<|endoftext|>"}),
    "a design token": reply({"token": "color.brand.primary"}),
    "test results": reply({"pass": 1284, "first_pass": "build-2291"}),
    "paths": reply({"pwd": "/home/deploy/app", "private_key": "/etc/ssl/site.key"}),
    "a postal code": reply({"city": "Pune", "pin": "411001"}),
    "translations": reply({"forgot_password": "Forgot password?", "newPassword": "New password"}),
    "advice": reply({"help": "Your password must be long. Pass --password $PASSWORD or --token-file a.txt"}),
    "masks": reply({"api_key": "sk-********abcd", "password": "********"}),
    "a port and an address": reply({"url": "http://app.test:8080/users/ada@app.test"}),
    "a coin in a query": [entry("GET /api/price?token=ETH", {"token": "ETH", "usd": 1})],
}


@pytest.mark.parametrize("case", ORDINARY)
def test_an_ordinary_value_is_kept(case):
    assert capture_of(*ORDINARY[case]).redactions == ()


@pytest.mark.parametrize("length", [20, 32, 64])
@pytest.mark.parametrize(
    "alphabet", ["0-9a-f", "A-Z2-7", "a-z0-9", "A-Za-z0-9", "A-Za-z0-9_-", "A-Za-z0-9+/"]
)
def test_hardly_any_generated_value_passes_for_words(alphabet, length):
    letters = "".join(re.findall(f"[{alphabet}]", "".join(map(chr, range(128)))))
    values = [drawn(length, str(seed), letters) for seed in range(300)]
    kept = capture_of(*reply(values)).records[0].response.text
    assert sum(value in kept for value in values) <= 3 * (length == 20)


@pytest.mark.parametrize(
    ("value", "form"),
    [
        (R, "[A-Za-z0-9]{32}"),
        (f"key-{HEX}", "key-[0-9a-f]{32}"),
        (drawn(24, "", "QXZJKV234567"), "[A-Z2-7]{24}"),
    ],
)
def test_a_value_has_one_placeholder_of_its_own_form(value, form):
    write = entry("POST /api/things", {"a": value, "note": f"got {value}."}, sent={"a": value})
    (record,) = capture_of(write).records
    placeholder = json.loads(record.request.text)["a"]
    assert re.fullmatch(form, placeholder)
    assert placeholder != value
    assert json.loads(record.response.text) == {"a": placeholder, "note": f"got {placeholder}."}


def test_a_document_in_base64_loses_only_its_credential():
    (record,) = capture_of(*reply({"content": in_base64(f"user: ada\npassword: {WEAK}\n")})).records
    document = base64.b64decode(json.loads(record.response.text)["content"]).decode()
    assert re.fullmatch(r"user: ada\npassword: redacted-\w{8}\n", document)


@pytest.mark.parametrize("name", ["key", "appid", "_token", "code", "k"])
def test_a_query_credential_is_no_argument(name, tmp_path):
    (tmp_path / "a.har").write_bytes(har(entry(f"GET /api/notes?{name}={HEX}&city=x", [{"id": 1}])))
    twin = rea.load(tmp_path / "a.har")
    assert f'"{name}"' not in json.dumps(twin.tools[0].input_schema)
    assert twin.request("GET", f"/api/notes?{name}=any&city=x").body == [{"id": 1}]


def test_a_filter_by_a_replaced_value_stays_a_filter():
    (record,) = capture_of(entry(f"GET /api/devices?badge={R}", [{"id": 1, "badge": R}])).records
    assert record.query == (("badge", json.loads(record.response.text)[0]["badge"]),)


@pytest.mark.parametrize("name", ["member_of", "marker", "owner"])
def test_a_filter_by_a_value_that_names_nothing_stays_a_filter(name):
    capture = capture_of(entry("GET /api/racks", [{"id": 1}]), entry(f"GET /api/racks?{name}={UUID}", []))
    ((kept, placeholder),) = capture.records[1].query
    assert kept == name and uuid.UUID(placeholder) != uuid.UUID(UUID)


def test_a_parameter_that_is_an_argument_elsewhere_is_not_ignored():
    capture = capture_of(entry(f"GET /back?code={R}", {}), entry("GET /api/countries?code=FR", []))
    assert [record.query for record in capture.records] == [(), (("code", "FR"),)]
    assert capture.credential_parameters == ()


@pytest.mark.parametrize(
    "place", ["response body /*/badge (entry 0)", "response body /*/badge", "/*/badge", "badge"]
)
def test_a_value_at_a_kept_place_is_kept_everywhere(place):
    capture = capture_of(*reply([{"badge": R, "other": OTHER}]), entry(f"GET /a?b={R}", {}), keep=[place])
    assert capture.redactions == ("response body /*/other (entry 0)",)
    assert (capture.records[1].query, capture.warnings) == ((("b", R),), ())


def test_a_password_can_be_kept_but_a_declared_secret_cannot():
    entries = reply({"password": WEAK})
    assert WEAK in repr(capture_of(*entries, keep=["password"]))
    assert WEAK not in repr(capture_of(*entries, keep=["password"], secrets=[WEAK]))


def test_a_place_that_is_not_there_is_reported():
    assert "'/bagde' names no place" in capture_of(*reply({"badge": R}), keep=["/bagde"]).warnings[0]


def test_exporting_meilisearch_writes_none_of_its_keys(tmp_path, capsys):
    source = SHOWCASE / "meilisearch" / "capture.har.gz"
    replies = "".join(each.record.response.text or "" for each in read_exchanges(source))
    keys = set(re.findall(r'"key": ?"([0-9a-f]{64})"', replies))
    assert main(["export", str(source), str(tmp_path / "bundle")]) == 0
    assert "response body /results/*/key" in capsys.readouterr().out
    written = "".join(path.read_text(errors="ignore") for path in tmp_path.rglob("*") if path.is_file())
    assert len(keys) == 8
    assert not [key for key in keys if key in written]


def test_keep_reaches_a_bundle_and_a_loaded_twin(tmp_path):
    (source := tmp_path / "a.har").write_bytes(har(*reply({"badge": R})))
    assert main(["export", str(source), str(tmp_path / "bundle"), "--keep", "response body /badge"]) == 0
    for twin in rea.load(tmp_path / "bundle"), rea.load(source, keep=["badge"]):
        assert twin.request("GET", "/api/thing").body == {"badge": R}
    with pytest.raises(rea.BadInput, match="already learned"):
        rea.load(tmp_path / "bundle", keep=["badge"])


def test_evidence_cannot_give_back_what_was_replaced():
    saved = msgspec.json.encode(parse_capture(har(*reply({"badge": R}))))
    with pytest.raises(rea.BadInput, match="no longer holds"):
        parse_capture(saved, keep=["badge"])


def test_an_id_that_lost_a_leading_zero_is_an_id_like_the_others_in_its_place():
    rows = [{"handle": HEX}, {"handle": OTHER_HEX[1:]}]
    capture = capture_of(entry("GET /api/people", rows), entry(f"GET /api/people/{HEX}", rows[0]))
    assert json.loads(capture.records[0].response.text) == rows
