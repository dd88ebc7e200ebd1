"""What the names in a call and in its answer suggest about paging."""

import re

from rea.rules.queries.paging import Role
from rea.values.words import squash, vocabulary, words

# The size of a page, in a call or in its answer.
PAGE_SIZES = vocabulary(
    "limit perpage pagesize size maxresults maxitems maxcount maxsize maxkeys maxpagesize top take pagelimit "
    "pagelen pagelength itemsperpage hitsperpage resultsperpage"
)
_OFFSETS = vocabulary("offset skip start startat startindex from firstresult pageoffset")
_PAGE_NUMBERS = vocabulary("page pagenumber pagenum pageno pageindex currentpage")

# In a call, vaguer words do too.
_ROLES: dict[Role, frozenset[str]] = {
    "size": PAGE_SIZES | vocabulary("count max rows n num length amount"),
    "offset": _OFFSETS | {"first"},
    "page": _PAGE_NUMBERS | {"p", "paged"},
    "end": vocabulary("end stop"),
}

# A word that only says where the rest of the name stands: `pagination[limit]`, `X-Per-Page`.
PAGING_FILLERS = vocabulary("x pagination paging pager options params meta query filter q")

# The only arguments that the specification of the core rules takes for paging.
CORE_PAGING_ARGUMENTS = vocabulary(
    "limit offset page per_page perpage page_size pagesize size start _start _end"
)


def role_by_name(name: str) -> Role | None:
    """What an argument of this name would do to a page. A leading initial, as in `b_size`, says nothing."""
    said = [word for word in words(name) if word not in PAGING_FILLERS]
    if len(said) > 1 and len(said[0]) == 1:
        said = said[1:]
    return next((role for role, names in _ROLES.items() if "".join(said) in names), None)


# A member that, when it is set, says that another page follows: `has_more`, `nextPageToken`.
MORE_FOLLOWS = re.compile(
    r"(odata)?(has|is)?(more|next)(page|results?|items|data|records|batch)?"
    r"(available|url|uri|link|href|cursor|token|offset|start|id|key|marker|number)?"
)

# A word in the name of a number that counts the whole list.
TOTAL_WORD = re.compile(
    r"total.*|counts?|count(items|all)|(item|row|record|result|entry|hit|doc)s?(count|total)"
)

# Beside one of these, such a word speaks of a sum: `total_amount`.
QUANTITY_WORDS = vocabulary(
    "amount sum price cost value revenue balance weight time duration ms second minute hour byte"
)

# An argument that names the last row of the page before.
MARKER_NAMES = vocabulary("after afterid startingafter startafter marker last lastid sinceid maxid beforeid")

# A word in the name of a page token.
TOKEN_WORDS = vocabulary("token cursor continue continuation bookmark")

# A member that holds a token, with the name of the argument that takes it back.
NEXT_TOKEN = re.compile(r"next_?(\w*(?:token|cursor))", re.I)

# A member of an envelope that repeats the paging argument of the same name.
ECHOED_NAMES = vocabulary("limit offset skip page perpage pagesize")

# The page sizes that programmers choose.
USUAL_SIZES = (5, 10, 12, 15, 20, 24, 25, 30, 40, 50, 60, 100, 200, 250, 500, 1000)

# Those so common as a default that a list of just that length is more likely a page than all there is.
DEFAULT_SIZES = (20, 25, 30, 50, 100, 200, 250, 500, 1000)

# A member or header that only some pages of a list have.
PASSING_WORDS = vocabulary("next prev previous link truncated token cursor")

# A word in the name of a member that holds the token for the next page.
ONWARD_WORDS = TOKEN_WORDS | {"next"}

# The names under which an envelope gives each fact about a page.
MEASURE_NAMES = {
    "matched": vocabulary(
        "total count totalcount totalitems totalresults totalelements totalhits totalrecords totalsize "
        "filteredcount filtercount numfound found hits nbhits estimatedtotalhits totalentries totalrows "
        "items"
    ),
    "listed": vocabulary("count size itemcount length numberofelements returned results resultcount"),
    "held": vocabulary("total totalcount"),
    "offset": _OFFSETS,
    "size": PAGE_SIZES,
    "page": _PAGE_NUMBERS | vocabulary("number current index"),
    "pages": vocabulary("pages totalpages pagecount numpages nbpages"),
    "pages_or_one": vocabulary("pages totalpages pagecount numpages"),
    "last_page": vocabulary("last lastpage"),
    "next_page": vocabulary("next nextpage"),
    "previous_page": vocabulary("prev previous prevpage previouspage"),
    "next_offset": vocabulary("next nextoffset offset"),
    "previous_offset": vocabulary("prev previous prevoffset previousoffset"),
    "first_position": vocabulary("from start startindex"),
    "last_position": vocabulary("to end endindex"),
    "last_index": vocabulary("to end endindex"),
    "remaining": vocabulary("remaining"),
    "has_next": vocabulary("hasmore hasnext more hasnextpage truncated istruncated next"),
    "has_previous": vocabulary("hasprev hasprevious haspreviouspage hasprevpage"),
    "is_last": vocabulary("last islast islastpage done"),
    "is_first": vocabulary("first isfirst isfirstpage"),
    "is_empty": vocabulary("empty"),
}

# The envelope of Django REST's numbered pages.
DJANGO_REST_PAGE = vocabulary("count next previous results")

# Members of the envelopes of Laravel, Kaminari and Spring, which answer a page past the last with no rows.
ENDLESS_PAGE_MEMBERS = frozenset({"current_page", "totalElements"})


def names_position(name: str) -> bool:
    """Whether an argument of this name says where a page starts or ends."""
    is_cursor = squash(name) in MARKER_NAMES or not TOKEN_WORDS.isdisjoint(words(name))
    return is_cursor or role_by_name(name) not in (None, "size")
