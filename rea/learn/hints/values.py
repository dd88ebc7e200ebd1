"""What the text of a value suggests."""

import re

from rea.values.words import vocabulary

# A time told from now, which changes with no write: "3 minutes ago".
RELATIVE_TIME = re.compile(r"[\w ]{1,20}\s(second|minute|hour|day|week|month|year)s? ago")

# What an application adds to a name that is taken: " (2)", "-copy".
COPY_SUFFIX = r"[ _-]?\(?(copy ?\d*|\d+)\)?"

# The state of the entities that a list shows unasked.
LIVE_VALUES = vocabulary("open opened active publish published approved enabled live")

# Pairs of values that divide a list between them.
OPPOSITES = [
    ("open", "closed"), ("enabled", "disabled"), ("public", "private"), ("true", "false"), ("1", "0"),
    ("yes", "no"), ("True", "False"),
]  # fmt: skip
