"""What the text of a value suggests."""

import re

# A time told from now, which changes with no write: "3 minutes ago".
RELATIVE_TIME = re.compile(r"[\w ]{1,20}\s(second|minute|hour|day|week|month|year)s? ago")

# What an application adds to a name that is taken: " (2)", "-copy".
COPY_SUFFIX = r"[ _-]?\(?(copy ?\d*|\d+)\)?"
