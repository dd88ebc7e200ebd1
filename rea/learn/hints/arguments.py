"""What the name of a read's argument suggests."""

from rea.rules.queries.words import vocabulary

# How many entities a page holds.
SIZE_ARGUMENTS = vocabulary("limit per_page perpage page_size pagesize size")

# How many entities come before the page.
OFFSET_ARGUMENTS = vocabulary("offset start _start")

# Any argument that chooses a page.
PAGING_ARGUMENTS = SIZE_ARGUMENTS | OFFSET_ARGUMENTS | vocabulary("page _end")

# A word in the name of a page size.
SIZE_WORDS = vocabulary("limit size max count take top per perpage pagesize")

# A word in an argument that orders, pages or widens a list, and does not filter it.
SHAPING_WORDS = SIZE_WORDS | vocabulary(
    "sort order ordering orderby direction page offset start skip cursor token after expand include list "
    "fields end"
)

# A word in an argument that says how entities are shown, and not which.
PRESENTING_WORDS = vocabulary(
    "format verbose detail details depth lang locale pretty embed populate recursion"
)

# A value that says the same, whatever its argument is called.
PRESENTING_VALUES = vocabulary("full json edit detail detailed summary compact")

# An argument that is there only to get past a cache.
CACHE_BUSTERS = vocabulary("_ _t _ts _dc nocache cachebuster cb")
