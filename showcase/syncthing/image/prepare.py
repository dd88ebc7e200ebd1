"""Lay out Syncthing's identity, settings and files, the same in every build of the image."""

import os
import subprocess
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

HOME, DATA = Path("/srv/syncthing/home"), Path("/srv/syncthing/data")
SETTINGS = {
    "device@name": "localhost",
    "gui/address": "127.0.0.1:8160",
    "gui/apikey": "dummy-api-key",
    "options/listenAddress": "tcp://127.0.0.1:22000",
    "options/globalAnnounceEnabled": "false",
    "options/localAnnounceEnabled": "false",
    "options/relaysEnabled": "false",
    "options/natEnabled": "false",
    "options/startBrowser": "false",
    "options/crashReportingEnabled": "false",
    "options/urAccepted": "-1",
    "options/autoUpgradeIntervalH": "0",
    "options/stunKeepaliveStartS": "0",
}
FILES = [
    "docs/readme.txt",
    "docs/2026/budget.csv",
    "docs/2026/q4/résumé.txt",
    "docs/letters/bank.txt",
    "music/list.m3u",
    "photos/cover.txt",
    "photos/trips/kyoto.txt",
    "photos/trips/köln/dom.txt",
]
MODIFIED = 1_790_000_000


def write_identity() -> None:
    """The device id is a digest of the certificate, and Ed25519 signs without randomness."""
    key = Ed25519PrivateKey.from_private_bytes(b"a dummy key for a showcase".ljust(32))
    name = x509.Name.from_rfc4514_string("CN=syncthing")
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), 1, datetime(2026, 1, 1), datetime(2046, 1, 1)
    ).sign(key, None)
    HOME.mkdir(parents=True)
    (HOME / "cert.pem").write_bytes(certificate.public_bytes(Encoding.PEM))
    (HOME / "key.pem").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


def write_settings() -> None:
    subprocess.run(["/opt/conda/bin/syncthing", "generate", "--home", HOME, "--no-port-probing"], check=True)
    config = ElementTree.parse(HOME / "config.xml")
    for place, value in SETTINGS.items():
        path, _, attribute = place.partition("@")
        if attribute:
            config.find(path).set(attribute, value)
        else:
            config.find(path).text = value
    config.write(HOME / "config.xml")


def write_files() -> None:
    for name in FILES:
        (DATA / name).parent.mkdir(parents=True, exist_ok=True)
        (DATA / name).write_text(f"Sample {name}\n")
    for path in DATA.rglob("*"):
        os.utime(path, (MODIFIED, MODIFIED))


write_identity()
write_settings()
write_files()
