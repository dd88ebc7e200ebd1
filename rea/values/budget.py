"""Deterministic accounting of the memory that an analysis may take."""

from collections.abc import Iterator
from contextlib import contextmanager

from rea.errors import OverLimit

MIB = 1024 * 1024
ANALYSIS_MIB = 96


class Budget:
    """Bytes are charged before they are allocated, so the same input fails alike on any machine."""

    def __init__(self, mib: float = ANALYSIS_MIB) -> None:
        self._mib = mib
        self.used = 0

    def charge(self, size: int, what: str) -> None:
        if self.used + size > self._mib * MIB:
            raise OverLimit(
                f"{what} would take the analysis past its {self._mib:g} MiB budget; "
                "raise it with --budget-mib or record less"
            )
        self.used += size

    @contextmanager
    def temporarily(self, size: int, what: str) -> Iterator[None]:
        self.charge(size, what)
        try:
            yield
        finally:
            self.used -= size
