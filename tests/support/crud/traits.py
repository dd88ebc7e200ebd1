"""What a generated application does besides storing what it is sent. A new family is one more trait."""

import re
from dataclasses import dataclass

from hypothesis import strategies as st

TEXT = st.text("abXY 12-é/%", min_size=1, max_size=12).map(lambda text: f"T{text}z")


@dataclass(frozen=True)
class Member:
    """A body member: the values that the recording sends in turn, and those that new calls draw."""

    name: str
    recorded: tuple
    values: st.SearchStrategy
    optional: bool = False  # a create may leave it out


@dataclass(frozen=True)
class Trait:
    """Hooks change the entity, or its siblings in `app.rows`, in place."""

    members = ()

    def wrap(self, members):
        """The request body that carries the members."""
        return members

    def unwrap(self, body):
        return body

    def merged(self, entity, sent):
        """What an update stores for the members that it is sent."""
        return sent

    def absence(self, id, usual):
        """The body of a 404."""
        return usual

    def shown(self, app, fields):
        """How an answer arranges the entity."""
        return fields

    def created(self, app, entity):
        pass

    def updated(self, app, entity, sent):
        pass

    def deleted(self, app, entity):
        pass


class Basics(Trait):
    members = (
        Member(
            "title",
            (
                "Buy milk",
                "Call the Bank",
                "Water plants",
                "Fix the Café tap",
                "Plan trip",
                "Book Hall",
                "Mend it",
            ),
            TEXT,
        ),
        Member("size", (80, 30, 500, 120, 70, 260, 90), st.integers(10, 2**70)),
    )


class Labels(Trait):
    members = (
        Member("labels", (["red"], [], ["blue", "amber"], ["teal"]), st.lists(TEXT, max_size=2, unique=True)),
    )


class Default(Trait):
    def created(self, app, entity):
        entity["state"] = "open"


class Timestamps(Trait):
    def created(self, app, entity):
        entity["created_at"] = entity["updated_at"] = app.now

    def updated(self, app, entity, sent):
        entity["updated_at"] = app.now


class Slug(Trait):
    def created(self, app, entity):
        entity["handle"] = re.sub("[^a-z0-9]+", "-", entity["title"].lower()).strip("-")

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Version(Trait):
    def created(self, app, entity):
        entity["version"] = 1

    def updated(self, app, entity, sent):
        entity["version"] += 1


class Rank(Trait):
    def created(self, app, entity):
        entity["rank"] = 1000 + app.made


class Reference(Trait):
    def created(self, app, entity):
        entity["ref"] = app.new_uuid()


class Url(Trait):
    def created(self, app, entity):
        entity["url"] = f"https://app.test/things/{entity[app.design.id_field]}/view"


class Envelope(Trait):
    def wrap(self, members):
        return {"thing": members}

    def unwrap(self, body):
        return body["thing"]


class Optional(Trait):
    members = (Member("owner", ("Team North", "Team South", "Team East"), TEXT, optional=True),)

    def created(self, app, entity):
        entity.setdefault("owner", "nobody")


class Folded(Trait):
    members = (Member("code", ("Ab-Cd", "eF-Gh", "IJ-kl", "Mn-oP", "Qr-ST"), TEXT),)

    def created(self, app, entity):
        entity["code"] = entity["code"].upper()

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Nested(Trait):
    def created(self, app, entity):
        entity["summary"] = {"heading": f"<h1>{entity['title']}</h1>", "bytes": entity["size"]}

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Done(Trait):
    members = (Member("done", (False, True), st.booleans()),)

    def created(self, app, entity):
        entity["stage"] = "finished" if entity["done"] else "waiting"

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Renamed(Trait):
    members = (Member("remark", ("Soon please", "Not urgent", "Ask first", "By hand", "In blue"), TEXT),)

    def created(self, app, entity):
        entity["comment"] = {"raw": entity.pop("remark")}

    def updated(self, app, entity, sent):
        if "remark" in sent:
            self.created(app, entity)


class Trimmed(Trait):
    members = (
        Member("place", (" Old Town ", "The Docks  ", "  Hill Top", " Mill Lane"), TEXT.map(" {}  ".format)),
    )

    def created(self, app, entity):
        entity["place"] = entity["place"].strip()

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Retyped(Trait):
    members = (Member("weight", ("15", "640", "72", "9100", "33"), st.integers(0, 10**9).map(str)),)

    def created(self, app, entity):
        entity["weight"] = int(entity["weight"])

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Objects(Trait):
    members = (
        Member("helpers", (["Ann"], ["Ben", "Cyd"], ["Dot", "Eve", "Fay"]), st.lists(TEXT, max_size=4)),
    )

    def created(self, app, entity):
        entity["helpers"] = [{"name": name, "role": "helper"} for name in entity["helpers"]]

    def updated(self, app, entity, sent):
        if "helpers" in sent:
            self.created(app, entity)


class Merged(Trait):
    members = (
        Member(
            "margins",
            ({"top": 11}, {"left": 22}, {"right": 33}, {"bottom": 44}, {"inner": 55}),
            st.dictionaries(st.sampled_from(["top", "left", "outer"]), st.integers(0, 99), min_size=1),
        ),
    )

    def merged(self, entity, sent):
        return sent | {"margins": entity["margins"] | sent["margins"]} if "margins" in sent else sent


class Attributes(Trait):
    def shown(self, app, fields):
        id_field = app.design.id_field
        return {id_field: fields.pop(id_field), "attributes": fields}


class Domain(Trait):
    members = (
        Member(
            "address",
            ("ann@north.test", "ben@south.test", "cyd@east.test", "dot@west.test", "eve@centre.test"),
            TEXT.map(lambda text: f"{text}@{text}.example".replace(" ", "")),
        ),
    )

    def created(self, app, entity):
        entity["host"] = entity["address"].partition("@")[2]

    def updated(self, app, entity, sent):
        self.created(app, entity)


class Anchor(Trait):
    def created(self, app, entity):
        id = entity[app.design.id_field]
        entity["root"] = id
        entity["anchor"] = f"/board#thing{id}" if type(id) is int else f"/board#{id}"


class OwnAbsence(Trait):
    def absence(self, id, usual):
        return {"error": f"There is no thing '{id}'"}


# The core rules explain all of these. Traits that only the `all` rules explain go in GENERAL.
CORE = (Labels(), Default(), Timestamps(), Slug(), Version(), Rank(), Reference(), Url())
GENERAL = (
    Envelope(),
    Optional(),
    Folded(),
    Nested(),
    Done(),
    Renamed(),
    Trimmed(),
    Retyped(),
    Objects(),
    Merged(),
    Attributes(),
    Domain(),
    Anchor(),
    OwnAbsence(),
)


@dataclass(frozen=True)
class Hidden(Trait):
    """An effect that no rule can predict, and that a read shows."""

    effect: str
    on_sibling: bool

    def created(self, app, entity):
        entity["mood"] = 7
        if app.is_seeded and self.effect == "create":
            self._stir(app, entity)

    def updated(self, app, entity, sent):
        if self.effect == "update":
            self._stir(app, entity)

    def deleted(self, app, entity):
        if self.effect == "delete":
            self._stir(app, entity)

    def _stir(self, app, entity):
        target = next(row for row in app.rows if row is not entity) if self.on_sibling else entity
        target["mood"] = app.chance.randrange(10_000, 10**6)


HIDDEN = (
    Hidden("create", on_sibling=False),
    Hidden("create", on_sibling=True),
    Hidden("update", on_sibling=False),
    Hidden("update", on_sibling=True),
    Hidden("delete", on_sibling=True),
)
