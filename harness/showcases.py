"""The folders under `showcase/`: one real application each."""

import gzip
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from harness.errors import HarnessError

REPOSITORY = Path(__file__).resolve().parent.parent
SHOWCASES = REPOSITORY / "showcase"
GROUPS_FILE = SHOWCASES / "groups.toml"


class Packages(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is fetched on the host for an image, beside the wheels of its `requirements.txt`."""

    debian: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()


class LiveSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A showcase's `live.toml`."""

    port: int
    ready: str
    headers: dict[str, str]
    packages: Packages = Packages()
    openapi: str = ""  # the path at which the application describes its API

    @property
    def header_options(self) -> list[str]:
        return [f"--header={name}: {value}" for name, value in self.headers.items()]


@dataclass(frozen=True)
class Showcase:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def group(self) -> str:
        found = [group for group, names in groups().items() if self.name in names]
        if len(found) != 1:
            raise HarnessError(f"{GROUPS_FILE} must name {self.name} in one group, and does in {len(found)}")
        return found[0]

    @property
    def capture(self) -> Path:
        return self.folder / "capture.har.gz"

    @property
    def casual(self) -> Path:
        """A short recording that shows each write once, for `rea explore` to start from."""
        return self.folder / "casual.har.gz"

    @property
    def captures(self) -> list[Path]:
        """The recordings of the census: the scripted capture, and any browser session."""
        others = (path for path in self.folder.glob("*.har.gz") if not path.name.startswith("probe-"))
        return [self.capture, *sorted(set(others) - {self.capture, self.casual})]

    @property
    def recorded_at(self) -> datetime:
        first, *_ = msgspec.json.decode(gzip.decompress(self.capture.read_bytes()))["log"]["entries"]
        return datetime.fromisoformat(first["startedDateTime"])

    @property
    def probes(self) -> list[Path]:
        """The first run of each probe; `rea compare` finds the second beside it."""
        return sorted(path for path in self.folder.glob("probe-*.har.gz") if ".again." not in path.name)

    @property
    def census_file(self) -> Path:
        return self.folder / "census.json"

    @property
    def agreement_file(self) -> Path:
        return self.folder / "live-agreement.json"

    @property
    def floor_file(self) -> Path:
        return self.folder / "explore-floor.json"

    @property
    def task_file(self) -> Path:
        return self.folder / "task.json"

    @property
    def live_file(self) -> Path:
        return self.folder / "live.toml"

    @property
    def live(self) -> LiveSettings:
        try:
            return msgspec.toml.decode(self.live_file.read_bytes(), type=LiveSettings)
        except (OSError, msgspec.DecodeError) as error:
            raise HarnessError(f"{self.live_file}: {error}") from None


def groups() -> dict[str, list[str]]:
    """The names of the applications in each group."""
    return msgspec.toml.decode(GROUPS_FILE.read_bytes(), type=dict[str, list[str]])


def every_showcase(*, live: bool = False) -> list[Showcase]:
    """All of them by name, or with `live` those that have a live container."""
    found = [Showcase(folder) for folder in sorted(SHOWCASES.iterdir()) if folder.is_dir()]
    return [showcase for showcase in found if not live or showcase.live_file.exists()]


def by_group(showcases: Iterable[Showcase]) -> list[Showcase]:
    order = list(groups())
    return sorted(showcases, key=lambda showcase: order.index(showcase.group))


def named(name: str, *, live: bool = False) -> Showcase:
    known = {showcase.name: showcase for showcase in every_showcase(live=live)}
    if name not in known:
        which = "showcase with a live container" if live else "showcase"
        raise HarnessError(f"no {which} is named {name!r}; there are: {', '.join(known)}")
    return known[name]
