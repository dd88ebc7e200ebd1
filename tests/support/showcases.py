"""Showcases to change freely, what their recordings hold, and their twins, each learned once a run."""

import gzip
import json
import shutil
from functools import cache
from urllib.parse import urlsplit

import rea
from harness.showcases import Showcase, named
from rea.capture.sources import read_capture
from rea.learn.analysis import learn
from rea.learn.options import Options


@cache
def evidence_of(name):
    return read_capture(named(name).capture)


@cache
def _model_of(name):
    return learn([evidence_of(name)], Options())


def twin_of(name):
    return rea.Environment(_model_of(name))


def copy_of(name, folder):
    return Showcase(shutil.copytree(named(name).folder, folder / name))


def read_har(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def calls_in(path):
    """Each entry's status, method, target and request body."""
    for entry in read_har(path)["log"]["entries"]:
        request, url = entry["request"], urlsplit(entry["request"]["url"])
        target = f"{url.path}?{url.query}" if url.query else url.path
        yield entry["response"]["status"], request["method"], target, request.get("postData", {}).get("text")


def forget_deletes(showcase):
    """Spoil the capture: what was deleted now vanishes for no reason that a twin could learn."""
    har = read_har(showcase.capture)
    har["log"]["entries"] = [each for each in har["log"]["entries"] if each["request"]["method"] != "DELETE"]
    showcase.capture.write_bytes(gzip.compress(json.dumps(har).encode()))
