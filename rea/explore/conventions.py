"""The names that applications commonly give to the arguments of a list. `{}` stands for a field."""

SIZES = ("limit", "page_size", "per_page", "_limit", "pageSize", "perPage", "size", "count", "max_results")
POSITIONS = ("page", "offset", "skip", "start", "_page", "_offset", "_start")
SEARCHES = ("search", "q", "query", "keyword", "keywords", "term", "text", "filter", "name")
SORTS = ("sort", "ordering", "order_by", "_sort", "sort_by", "sortBy", "orderBy", "orderby", "order")
# A descending order, said in the sort's value or else by an argument beside it.
DESCENDING = ("-{}", "{}:desc", "{} desc", "{},desc", "{}.desc", "{}_desc")
DIRECTIONS = ("order", "direction", "dir", "sort_order", "sort_dir", "sort_direction", "sortOrder", "_order")
REVERSALS = ("reverse", "desc", "descending", "sort_desc")
# Sorts that are not named after a field.
SORT_WORDS = ("id", "name", "alpha", "created", "updated", "newest", "oldest")

SWITCHES = ("all", "show_all", "include_all")
SWITCH_FORMS = ("include_{}", "show_{}", "{}")
HIDDEN_STATES = ("archived", "deleted", "inactive", "closed", "completed", "cancelled", "disabled", "hidden")

BOUNDS = (
    ("min_{}", "max_{}"),
    ("{}_after", "{}_before"),
    ("{}__gte", "{}__lte"),
    ("{}_from", "{}_to"),
    ("{}_min", "{}_max"),
    ("{}_gte", "{}_lte"),
    ("gt_{}", "lt_{}"),
)
MATCHES = ("{}__icontains", "like_{}", "{}_like", "{}_contains")
SELECTIONS = ("{}__in", "in_{}", "not_{}", "exclude_{}", "{}_ne")
# Where an argument names its operator, as `filter[name][like]` does: those for one value, and for several.
EQUALS = ("eq", "equals")
AMONG = ("in", "any", "all")
# Bounds on whichever date the list is about.
PERIODS = (
    *("from", "to", "start", "end", "since", "until", "after", "before"),
    *("start_date", "end_date", "date_from", "date_to", "from_date", "to_date"),
)
PROJECTIONS = ("fields", "_fields")
