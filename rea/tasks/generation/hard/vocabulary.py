"""The words that a world's rows are made of. They belong to no application."""

from random import Random

from msgspec import Struct

TOPICS = (
    *("billing", "payroll", "warehouse", "shipping", "onboarding", "catalogue", "search", "checkout"),
    *("newsletter", "inventory", "security", "network", "mobile", "partner", "invoice", "refund"),
    *("travel", "hiring", "training", "backup", "pricing", "loyalty", "supplier", "festival"),
    *("garden", "library", "kitchen", "studio", "harbour", "museum", "clinic", "workshop"),
)
THINGS = (
    *("audit", "export", "review", "report", "rollout", "survey", "launch", "cleanup", "forecast"),
    *("migration", "schedule", "handbook", "dashboard", "checklist", "contract", "budget", "roadmap"),
    *("summary", "request", "renewal", "handover", "estimate", "tracker", "briefing"),
)
PLACES = (
    *("Lisbon", "Oslo", "Nairobi", "Osaka", "Quito", "Tallinn", "Perth", "Leeds", "Austin", "Pune"),
    *("Ghent", "Accra", "Lyon", "Porto", "Krakow", "Halifax", "Cusco", "Hanoi", "Bergen", "Cork"),
)
FIRST_NAMES = (
    *(
        "Maya",
        "Jonas",
        "Amara",
        "Felix",
        "Noor",
        "Tomas",
        "Ingrid",
        "Ravi",
        "Lucia",
        "Kenji",
        "Zofia",
        "Omar",
    ),
    *("Elena", "Marcus", "Priya", "Henrik", "Chloe", "Diego", "Yuki", "Samuel", "Freya", "Idris", "Nadia"),
)
LAST_NAMES = (
    *("Lindqvist", "Okafor", "Moreau", "Tanaka", "Novak", "Haddad", "Silva", "Brennan", "Kapoor", "Weber"),
    *("Rossi", "Mensah", "Larsen", "Petrov", "Alvarez", "Nguyen", "Fischer", "Duarte", "Kowalski", "Reid"),
)
NOTES = (
    *("Agreed at the weekly meeting", "On hold until the spending is approved", "Checked and up to date"),
    *("Needs a second look before Friday", "Handed over to the support team", "Planned for next quarter"),
    *("Kept for reference only", "Waiting for feedback from the customer", "Raised by the night shift"),
    *("Urgent since the last outage", "Nobody has touched this for a year", "Blocked by the legal team"),
)
STALE = ("old", "draft", "legacy", "new")  # what near-duplicates have after the name
COPY = "copy"


class Theme(Struct, frozen=True):
    """What one row is about, so that its name, its address and its dates belong together."""

    topic: str
    thing: str
    place: str
    first_name: str
    last_name: str
    days: int

    @classmethod
    def drawn(cls, random: Random) -> "Theme":
        topic, thing, place, first, last = map(
            random.choice, (TOPICS, THINGS, PLACES, FIRST_NAMES, LAST_NAMES)
        )
        return cls(topic, thing, place, first, last, random.randrange(120))
