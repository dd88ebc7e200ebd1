"""What the name or the value of a filter suggests."""

import re

from rea.rules.queries.operators import Operator
from rea.values.words import vocabulary

# A word in a filter's name that says nothing of its field or operator.
FILTER_FILLERS = vocabulary("filter where by query q criteria condition param f with only")

# An argument that searches text.
SEARCH_WORDS = vocabulary("q s query search term terms keyword keywords text filter find pattern")

# An operator that takes several values.
LIST_OPERATORS = vocabulary("in any anyof oneof all allof nin notin notany between range")

# A value that is a whole condition: `rank > 2`, `contains(title,'x')`.
LOOKS_LIKE_EXPRESSION = re.compile(
    r"[\w)] *(\??[!<>=~]| (eq|ne|gt|ge|lt|le|in|i?like|is|contains) )|\w\(\w+,", re.I
)

# Operators that come together. A recording that shows some of a family implies the rest.
OPERATOR_FAMILIES = (
    "gt gte lt lte", "gt ge lt le", "min max", "before after", "from to", "since until", "eq ne neq in",
    "contains icontains startswith endswith iexact", "in nin", "min max lt gt in not like exclude has",
    "eq ne neq gt gte lt lte in nin", "gt gte lt lte in contains icontains startswith isnull",
)  # fmt: skip

# A switch that changes how text is searched.
SEARCH_FLAGS: dict[str, Operator] = {"regex": "regex", "regexp": "regex", "exact": "equals"}
