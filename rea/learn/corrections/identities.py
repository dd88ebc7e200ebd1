"""A type's identity, which every recorded list of the type must bear out."""

from rea.learn.hints.corrections_file import CorrectionsFile
from rea.learn.hints.known_routes import outline_of
from rea.learn.recordings import shapes
from rea.learn.resources.sources import collection_template
from rea.learn.resources.stage import Resources
from rea.rules.expression import quoted
from rea.values import exact, paths


def identities(file: CorrectionsFile) -> dict[str, str]:
    """The identifying field, by the name that the learner gives the type."""
    return {collection_template(outline_of(key)): says.identity for key, says in file.says.types.items()}


def check_identities(file: CorrectionsFile, resources: Resources) -> None:
    sources = resources.sources
    for key, says in file.says.types.items():
        at, outline, name = ("types", key, "identity"), outline_of(key), says.identity
        own = [
            source
            for source in sources.by_tool.values()
            if source.type == collection_template(outline)
            or paths.outline(source.tool.path_template) == outline
        ]
        if not own:
            raise file.unknown(
                at[:2], key, "collection", [source.type for source in sources.by_tool.values() if source.type]
            )
        for source in own:
            reads = (read for read in resources.timeline.of_tool[source.tool.name] if read.ok)
            for read in (read for read in reads if not read.request.asks_for_some_fields):
                rows = source.rows_in(read) if source.shape == "item" else source.items_in(read) or []
                values = [exact.spell(row[name]) for row in rows if shapes.is_key(row.get(name))]
                if len(values) < len(rows):
                    raise file.contradicted(
                        at, read.record, f"an entity has no text or integer as its {name}"
                    )
                if len(set(values)) < len(values):
                    twice = max(values, key=values.count)
                    raise file.contradicted(at, read.record, f"two entities have the {name} {quoted(twice)}")
        if not any(source.type and sources.types[source.type].id_field == name for source in own):
            raise file.mistake(
                at, f"no recorded read shows entities at this route that {name} could identify"
            )
