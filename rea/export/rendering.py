"""Fill in the templates of a bundle's text files."""

from pathlib import Path

import jinja2

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, /, **values: object) -> bytes:
    """Nothing is escaped, so a value must be checked or made by rea: never recorded text."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{template}.jinja").render(values).encode()
