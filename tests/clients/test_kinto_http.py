"""kinto-http, unmodified, against a twin learned from its own traffic. Every value written is new."""

import pytest
from kinto_http import KintoException

from tests.support.client_libraries import kinto_client

APPLICATION = "kinto"
BOOK = {"title": "Lalka", "author": "Bolesław Prus", "year": 1890, "genre": "novel", "available": True}


@pytest.fixture
def kinto(url):
    return kinto_client(url)


def titles(records):
    return [record["title"] for record in records]


def own_fields(record):
    return {name: value for name, value in record.items() if name not in ("id", "last_modified", "schema")}


def test_a_record_is_created_read_updated_listed_and_deleted(kinto):
    before = titles(kinto.get_records())

    created = kinto.create_record(data=BOOK)["data"]  # The client makes up the id, and sends a PUT.
    assert own_fields(created) == BOOK
    assert kinto.get_record(id=created["id"])["data"] == created
    assert titles(kinto.get_records()) == ["Lalka", *before]

    patched = kinto.patch_record(id=created["id"], data={"year": 1889, "available": False})["data"]
    assert own_fields(patched) == BOOK | {"year": 1889, "available": False}
    assert patched["last_modified"] > created["last_modified"]

    kinto.update_record(id=created["id"], data=BOOK | {"title": "The Doll"})
    assert own_fields(kinto.get_record(id=created["id"])["data"]) == BOOK | {"title": "The Doll"}
    assert titles(kinto.get_records()) == ["The Doll", *before]

    tombstone = kinto.delete_record(id=created["id"])
    assert (tombstone["id"], tombstone["deleted"]) == (created["id"], True)
    with pytest.raises(KintoException) as missing:
        kinto.get_record(id=created["id"])
    assert missing.value.response.status_code == 404
    assert titles(kinto.get_records()) == before


def test_a_record_that_was_there_moves_to_the_top_when_changed(kinto):
    *newer, oldest = kinto.get_records()
    kinto.patch_record(id=oldest["id"], data={"title": "Second edition"})
    assert titles(kinto.get_records()) == ["Second edition", *titles(newer)]

    kinto.delete_record(id=oldest["id"])
    assert kinto.get_records() == newer


def test_records_are_filtered_sorted_and_limited(kinto):
    kinto.create_record(id="lalka", data=BOOK)
    everything = kinto.get_records()
    novels = [record for record in everything if record["genre"] == "novel"]
    assert novels[0]["id"] == "lalka"
    assert kinto.get_records(genre="novel") == novels
    assert kinto.get_records(_sort="-year") == sorted(everything, key=lambda record: -record["year"])
    assert kinto.get_records(_limit=2) == everything[:2]


def test_a_write_to_a_record_that_has_changed_since_fails(kinto):
    read = kinto.create_record(id="contested", data=BOOK)["data"]
    patched = kinto.patch_record(id="contested", data={"year": 1889}, if_match=read["last_modified"])["data"]
    for stale in (
        lambda: kinto.delete_record(id="contested", if_match=read["last_modified"]),
        lambda: kinto.update_record(id="contested", data=BOOK, if_match=read["last_modified"]),
        lambda: kinto.create_record(id="contested", data=BOOK),
    ):
        with pytest.raises(KintoException) as failed:
            stale()
        assert failed.value.response.status_code == 412
    assert kinto.create_record(id="contested", data=BOOK, if_not_exists=True)["data"] == patched
    assert kinto.delete_record(id="contested", if_match=patched["last_modified"])["deleted"]


def test_a_collections_timestamp_is_that_of_its_last_write(url, kinto):
    def timestamp():  # A client remembers the first that it saw.
        return int(kinto_client(url).get_records_timestamp())

    before = timestamp()
    created = kinto.create_record(data=BOOK)["data"]
    assert before < timestamp() == created["last_modified"]
    assert kinto.get_records(if_none_match=timestamp()) == []

    tombstone = kinto.delete_record(id=created["id"])
    assert timestamp() == tombstone["last_modified"]
    assert kinto.get_records(if_none_match=created["last_modified"]) != []
