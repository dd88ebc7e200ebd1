"""What the members around an entity or a list suggest."""

import re

from rea.rules.queries.words import vocabulary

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

# A word in the name of a number that counts the whole list.
TOTAL_WORD = re.compile(
    r"total.*|counts?|count(items|all)|(item|row|record|result|entry|hit|doc)s?(count|total)"
)

# A member that, when it is set, says that another page follows: `has_more`, `nextPageToken`.
MORE_FOLLOWS = re.compile(
    r"(odata)?(has|is)?(more|next)(page|results?|items|data|records)?"
    r"(available|url|uri|link|href|cursor|token|offset|key|marker|number)?"
)

# A number in a write's answer that counts the entities which it touched.
AFFECTED_WORDS = vocabulary("count total affected matched modified updated deleted")

# An id in a write's answer that names the work which it started, and no entity.
JOB_NOUNS = vocabulary("task job operation")
