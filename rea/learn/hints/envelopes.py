"""What the members around an entity or a list suggest."""

from rea.learn.hints.fields import REVISION_WORDS
from rea.learn.hints.paging import QUANTITY_WORDS
from rea.values.words import vocabulary

# The member of an envelope that holds the list.
LIST_NAMES = vocabulary("data items results records entries content value rows list")

# The member of an envelope that holds one entity, likeliest first.
ITEM_WRAPPERS = ("result", "data", "item", "record")

# A nested object that holds the fields of the entity around it.
FIELD_NESTS = vocabulary("attributes properties fields")

# A nested object that may hold some of those fields, likeliest first.
NESTS = (*sorted(FIELD_NESTS), "spec", "body", "info", "metadata", "meta", "status", "data", "resources")

# What an entity keeps outside the nest that holds its fields.
BESIDE_A_NEST = vocabulary("id uid uuid pk key type link links self href relationships meta etag expand")

# A number in a write's answer that counts the entities which it touched.
AFFECTED_WORDS = vocabulary("count total affected matched modified updated deleted")

# An id in a write's answer that names the work which it started, and no entity.
JOB_NOUNS = vocabulary("task job operation")

# A nested object whose members a caller names as the entity's own.
NEST_WORDS = vocabulary("attribute attributes meta metadata info data field fields spec property properties")

# The member that holds the answer of a route that only counts.
COUNT_NAMES = vocabulary("count total totalcount n value result data")

# A figure about the rows, which a write may change.
SUMMARY_WORDS = (
    QUANTITY_WORDS
    | REVISION_WORDS - {"version"}
    | vocabulary("count total stat statistic summary aggregate aggregation facet tally by avg average mean")
)

# The member of a link object that holds its address.
ADDRESS_NAMES = ("href", "url", "uri")

# A timing, a clock or the id of a request, which is new in every answer.
VOLATILE_WORDS = vocabulary(
    "took elapsed duration time ms timestamp request trace uid uuid nonce now generated"
)
