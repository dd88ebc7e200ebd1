"""What the name of an entity's field suggests."""

from rea.values import words
from rea.values.words import nouns, vocabulary

# A field that may address an entity, besides its id and its name.
ALTERNATE_KEYS = vocabulary("username login identifier code handle hostname email")

# The ending of a field whose value is made to stand in paths.
ADDRESS_WORDS = vocabulary("slug identifier subdomain")

# The ending of a field that holds the name under which a person is known.
LOGIN_WORDS = vocabulary("username login handle")

# A field that names its entity, and so is seldom allowed to be blank.
NAMING_FIELDS = vocabulary("name title subject id uid identifier key username login path")

# A field by which a message speaks of its entity.
TITLE_FIELDS = vocabulary("name title subject")

# A field that is set by the create and that no update changes.
IMMUTABLE_FIELDS = vocabulary("identifier key slug type kind uid id")

# Free text that a create may leave out.
REMARK_WORDS = vocabulary("description desc note notes comment comments summary body")

# Free text that an action is sent, and that chooses nothing.
PROSE_MEMBERS = vocabulary("reason comment note remark message memo description explanation")

# A member that is sent and never shown again.
SECRET_WORDS = vocabulary("password secret token")

# The last word of a field that takes one of a few fixed values.
ENUM_WORDS = vocabulary("state status type kind mode level role priority visibility")

# A field that says which state its entity is in.
STATUS_WORDS = vocabulary("state status")

# A field that moves through the steps of a workflow.
WORKFLOW_WORDS = vocabulary("status state stage phase")

# The member that says which of several forms an object has.
VARIANT_FIELDS = vocabulary("type kind")

# What an entity may name without belonging to it.
LOOKUP_NOUNS = ENUM_WORDS | vocabulary("category tag label milestone user person member owner author")

# A field that shows text as markup.
RENDERED_WORDS = vocabulary("html rendered")

# A number that counts the entities which refer to this one.
COUNTER_WORDS = vocabulary("count total num number size occurrences uses usage")

# A number that rises with every write.
REVISION_WORDS = vocabulary("index rev revision serial seq sequence generation version")

# A member that the `ETag` header may repeat.
VERSION_WORDS = REVISION_WORDS | vocabulary("etag")

# Text that the application makes up, and that means nothing.
GENERATED_TOKEN_WORDS = REVISION_WORDS | vocabulary("hash etag token secret key salt nonce id accessor")

# A number that each new entity takes from a sequence.
NUMBERING_WORDS = vocabulary("id number position order iid index")

# A number that places an entity among its siblings.
POSITION_WORDS = vocabulary("position pos order ordering sort rank sequence seq weight index")

# A field that the application keeps, and that no caller sets.
SERVER_SET_WORDS = vocabulary(
    "created updated modified last url uri href link links etag hash revision rev version owner"
    " author creator by can has permission permissions slug html rendered"
)

# The time of the last change.
MODIFIED_WORDS = vocabulary("updated modified changed edited update modify mtime")


def says_modified(name: str) -> bool:
    return bool(MODIFIED_WORDS & set(words.words(name)))


def is_naming(name: str) -> bool:
    said = words.words(name)
    return bool(said) and said[-1] in NAMING_FIELDS and words.nouns(name) <= NAMING_FIELDS


def is_secret(name: str) -> bool:
    return bool(words.nouns(name) & SECRET_WORDS)


# A flag or a date that commonly keeps its entity out of a list.
HIDING_WORDS = vocabulary("closed archived deleted trashed trash hidden draft active enabled disabled done")

# The member by which an embedded object is known: `author` may mean `author.login`.
HANDLE_WORDS = vocabulary("id uid uuid pk key name title slug login username code value rendered raw")

# The last word of a time, which callers often leave off: `created` for `created_at`.
CLOCK_ENDINGS = vocabulary("at on date time timestamp gmt utc ts")

# The time of creation.
CREATED_WORDS = vocabulary("created creation create inserted added joined ctime")

# Words that stand for one another in the name of a sort or a filter.
FIELD_SYNONYMS = (CREATED_WORDS, MODIFIED_WORDS, vocabulary("alpha alphabetical alphabetically name title"))

# Text that a list tends to be sorted by.
LABEL_FIELDS = vocabulary(
    "name title subject label username login slug key email filename displayname fullname"
)

# What a search for a person looks in.
PERSONAL_FIELDS = vocabulary("name username login email firstname lastname displayname fullname")

# What any other search looks in.
PROSE_FIELDS = vocabulary(
    "name title subject label description desc body content text summary snippet note notes comment "
    "comments message excerpt details"
)

# A field by whose value a list may hide entities unasked.
STATE_WORDS = WORKFLOW_WORDS | vocabulary("visibility lifecycle")


_OF_ITS_KIND = vocabulary("parent depend dependency blocked blocker related predecessor successor duplicate")
_ROLES = vocabulary("assignee assigned owner author payer payed paid reviewer reporter manager watcher")
_PEOPLE = vocabulary("user member person employee participant agent")


def names_its_own_kind(name: str) -> bool:
    """As `parent_id` and `depends_on` do."""
    return not _OF_ITS_KIND.isdisjoint(nouns(name))


def names_a_person(name: str, noun: str) -> bool:
    """Whether a member such as `assignee_id` may name one of the entities that are called by the noun."""
    return not (_ROLES.isdisjoint(nouns(name)) or _PEOPLE.isdisjoint(nouns(noun)))
