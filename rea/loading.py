"""Open a source, whichever kind it is: recordings, a twin folder, a saved model or a bundle folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from rea.capture.packing import read_file
from rea.capture.twin_folder import CORRECTIONS, DESCRIPTIONS, file_in, recordings_in
from rea.engine.environment import Environment
from rea.errors import BadInput, Mistake
from rea.model import storage
from rea.values.budget import ANALYSIS_MIB
from rea.values.evidence import Evidence

if TYPE_CHECKING:
    from rea.learn.hints.corrections_file import CorrectionsFile
    from rea.learn.options import Options

FileName: TypeAlias = str | os.PathLike[str]


def load(
    source: FileName | Sequence[FileName],
    *,
    rules: Literal["all", "core"] = "all",
    template_rules: Sequence[str] | None = None,
    origin: str | None = None,
    secrets: Sequence[str] = (),
    keep: Sequence[str] = (),
    openapi: FileName | None = None,
    budget_mib: float = ANALYSIS_MIB,
    replay_only: bool = False,
    fill_unknown: bool = False,
) -> Environment:
    """Learn a twin from recordings, or open a saved model or a bundle.

    Args:
        source: A HAR, capture Evidence, a folder or a list of those; or a saved model or a bundle folder.
            The first recording gives the starting state. A folder's `rea.toml` corrects the twin.
        rules: The table of rules to learn with.
        template_rules: The rules that find path parameters. `None` means all of them.
        origin: The origin that carries the API. By default, the one with the most JSON routes.
        secrets: Values to replace with placeholders before anything is learned.
        keep: Places whose values are no credentials, as `rea export` lists them.
        openapi: An OpenAPI description to take hints from. By default, the one in a twin folder.
        budget_mib: The memory that the analysis may take.
        replay_only: Answer every call from the recording and keep no state.
        fill_unknown: Put a recorded value of the right type where a value is unknown. It is still named.

    Raises:
        BadInput: The source or an option cannot be used.
    """
    for name, values in (("template_rules", template_rules), ("secrets", secrets), ("keep", keep)):
        if isinstance(values, str):  # It would be taken letter by letter.
            raise BadInput(f"`{name}` takes a list of strings, not one string")
    sources = [source] if isinstance(source, str | os.PathLike) else source
    paths = files_of(sources)
    contents = {path: read_file(path) for path in paths}
    for path, data in contents.items():
        if storage.is_model(data) and len(paths) > 1:
            raise BadInput(f"{path} is already learned, and cannot take more recordings; give its recordings")
    if storage.is_model(data):
        if rules != "all" or template_rules is not None or origin or secrets or keep or openapi:
            raise BadInput(
                f"{path} is already learned, so rules, an origin or secrets would have no effect, nor would "
                "places to keep or a description; give them with the recording instead"
            )
        if unused := file_in(list(map(Path, sources)), CORRECTIONS):
            raise BadInput(
                f"{path} is already learned, so {unused} would have no effect; put it with the recordings"
            )
        with _naming(path):
            model = storage.load(data)
        return Environment(model, replay_only=replay_only, fill_unknown=fill_unknown)

    # Serving a saved model must not pay for the learner.
    from rea.learn.analysis import learn

    options = learning_options(sources, rules, template_rules, origin, budget_mib, openapi, secrets)
    del data
    parents = captures_in(contents, *options.corrections.with_secrets(secrets, keep))
    with _naming_the_entry(paths, parents), _naming(*paths):
        model = learn(parents, options)
    return Environment(model, replay_only=replay_only, fill_unknown=fill_unknown)


def learning_options(
    sources: Sequence[FileName],
    rules: str,
    template_rules: Sequence[str] | None,
    origin: str | None,
    budget_mib: float,
    openapi: FileName | None,
    secrets: Sequence[str],
) -> "Options":
    """What the user chose, with the corrections and the description that a twin folder holds."""
    from rea.learn.hints.openapi.description import read_description
    from rea.learn.options import TEMPLATE_RULES, Options

    described = file_in(list(map(Path, sources)), *DESCRIPTIONS) if openapi is None else Path(openapi)
    return Options(
        rules=rules,
        template_rules=TEMPLATE_RULES if template_rules is None else tuple(template_rules),
        origin=origin,
        budget_mib=budget_mib,
        corrections=corrections_in(sources),
        description=read_description(described, secrets) if described else None,
    )


def corrections_in(sources: Sequence[FileName]) -> "CorrectionsFile":
    """Those of the twin folder among the sources; none if it has no `rea.toml`."""
    from rea.learn.hints.corrections_file import CorrectionsFile, read_corrections

    path = file_in(list(map(Path, sources)), CORRECTIONS)
    return read_corrections(path) if path else CorrectionsFile()


def captures_in(contents: dict[Path, bytes], secrets: Sequence[str], keep: Sequence[str]) -> list[Evidence]:
    """The Evidence of each file. `contents` is emptied on the way, since the files may be large."""
    from rea.capture.sources import evidence_of, read_source

    paths, sources = list(contents), []
    for path in paths:
        with _naming(path):
            sources.append(read_source(contents.pop(path), path.parent if path.is_file() else None))
    with _naming(*paths):
        return evidence_of(sources, secrets, keep)


def files_of(sources: Sequence[FileName]) -> list[Path]:
    """Each file once, with the contents of a folder in its place."""
    if not sources:
        raise BadInput("give a SOURCE: a recording, a folder of recordings, or a bundle")
    return list(dict.fromkeys(file for source in sources for file in _files_in(Path(source))))


def _files_in(source: Path) -> list[Path]:
    if not os.path.isdir(source):  # noqa: PTH112 - Path.is_dir raises on some unusable names
        return [source]
    models = [*source.glob("model.json"), *sorted(source.glob("envs/*/model.json"))]
    if len(models) > 1:
        raise BadInput(f"{source} holds several models; name one, such as {models[0]}")
    if found := models or recordings_in(source):
        return found
    raise BadInput(f"the folder {source} holds no recording, and is not a bundle with envs/NAME/model.json")


@contextmanager
def _naming_the_entry(paths: Sequence[Path], parents: Sequence[Evidence]) -> Iterator[None]:
    """Records are numbered through all the recordings, so say which file has the one that is blamed."""
    from rea.capture.evidence import admit

    try:
        yield
    except Mistake as error:
        if (entry := error.record) is None or len(paths) == 1:
            raise
        for path, parent in zip(paths, parents, strict=True):
            last = max(record.ordinal for record in admit(parent).records)
            if entry <= last:
                raise Mistake(f"{error.message} (entry {entry} of {path})", error.code) from None
            entry -= last + 1
        raise


@contextmanager
def _naming(*paths: Path) -> Iterator[None]:
    """Say which file a fault was found in."""
    try:
        yield
    except Mistake:
        raise
    except BadInput as error:
        raise type(error)(f"{', '.join(map(str, paths))}: {error.message}", error.code) from None
