"""What the words of a path suggest."""

import re

from rea.values.words import vocabulary

# A POST to a path that ends in one of these reads, and does not write.
QUERY_WORDS = vocabulary("search query filter list find count stats paginate")

# A segment that is one of these is part of the route, and not the name of an entity.
ROUTE_WORDS = QUERY_WORDS | vocabulary(
    "all batch bulk create current delete export get health import info latest login logout lookup me "
    "mine new self settings status update"
)

# A first segment that divides an API into parts, though some entity may be called the same.
SECTION_WORDS = vocabulary("account admin app auth core default internal public system user")

# The segment under which a whole API stands.
API_BASES = vocabulary("api apis rest")

# A segment that is the version of an API: `v2`, `v1beta1`, `3.0`.
API_VERSION = re.compile(r"v\d+(\.\d+)*([a-z]+\d*)?|\d+\.\d+")

# A segment that starts with one of these reads one entity: `/getUser`.
READING_VERBS = vocabulary("get show read info detail view")

# A path that ends in one of these deletes, whatever its method.
DELETING_VERBS = vocabulary("delete destroy remove purge")

# The content type of what a browser loads to draw a page, which is no API call.
PAGE_OR_ASSET_TYPE = re.compile(r"html|javascript|ecmascript|css|wasm|font|manifest|^(image|audio|video)/")

# The path of such a file, whatever its content type.
ASSET_PATH = re.compile(
    r"\.(js|mjs|css|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|html?|webmanifest)$"
    r"|/(static|assets|_next|locales?|i18n|lang)/.*\.json$|/manifest\.json$"
)

# The last word of a route whose answer is worked out from the entities, and so moves with most writes.
DIGEST_WORDS = vocabulary(
    "stat stats statistics summary dashboard overview report count counts counters totals usage"
    " history activity"
)
