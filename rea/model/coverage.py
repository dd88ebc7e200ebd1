"""How much of the API that a description lists a twin answers."""

from msgspec import Struct

from rea.model.model import Model


class Coverage(Struct, frozen=True):
    """Operations, each as its method and the description's own template."""

    served: list[str]
    withheld: list[str]
    unrecorded: list[str]  # no call of them succeeded

    def __str__(self) -> str:
        total = len(self.served) + len(self.withheld) + len(self.unrecorded)
        share = 100 * len(self.served) // total
        return (
            f"{len(self.served)} of {total} described operations served ({share}%); "
            f"{len(self.withheld)} withheld, {len(self.unrecorded)} never recorded"
        )


def coverage_of(model: Model) -> Coverage | None:
    found = Coverage([], [], [])
    for route, name in model.operations.items():
        if not name or not any(200 <= status < 300 for status in model.tool[name].statuses):
            found.unrecorded.append(route)
        else:
            (found.withheld if name in model.plan and not model.plan[name].served else found.served).append(
                route
            )
    return found if model.operations else None
