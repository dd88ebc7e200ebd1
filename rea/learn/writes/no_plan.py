"""How a planner says that it has no plan for a write."""


class NoPlan(Exception):
    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail
