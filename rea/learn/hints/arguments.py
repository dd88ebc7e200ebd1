"""What the name of a read's argument suggests."""

from rea.learn.hints.paging import MARKER_NAMES
from rea.rules.queries.arguments import DIRECTION_KEYS, SORT_NAMES
from rea.values.words import vocabulary

# A word in an argument that orders, pages or widens a list, and does not filter it.
SHAPING_WORDS = vocabulary(
    "sort ordering orderby direction page limit offset skip cursor token expand include fields"
)

# These do so only as the whole name: `order_id` and `list_name` are filters.
SHAPING_NAMES = SORT_NAMES | DIRECTION_KEYS | MARKER_NAMES | vocabulary("list orderdirection orderdir")

# A word in an argument that says how entities are shown, and not which.
PRESENTING_WORDS = vocabulary(
    "format verbose detail details depth lang locale pretty embed populate recursion"
)

# A word in an argument that adds related values to an entity.
EXPANDING_WORDS = vocabulary("expand include includes with embed extra full join relations")

# A value that says the same, whatever its argument is called.
PRESENTING_VALUES = vocabulary("full json edit detail detailed summary compact")

# An argument that is there only to get past a cache.
CACHE_BUSTERS = vocabulary("_ _t _ts _dc nocache cachebuster cb")

# An argument that chooses the members to show.
PROJECTION_WORDS = vocabulary("fields field select columns attributes attrs only properties props projection")

# The same, if its values are long enough to be times or random numbers.
NONCE_NAMES = vocabulary("t ts nocache cachebust cb rand random") | {""}
