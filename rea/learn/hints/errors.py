"""What the words of an error suggest."""

import re

from rea.values.words import vocabulary

# An error that says that a value is taken.
SAYS_DUPLICATE = re.compile(
    r"exist|taken|duplicate|unique|conflict|already|unavailable|in use", re.IGNORECASE
)

# An error that says that other entities still refer to this one.
SAYS_IN_USE = re.compile(
    r"in use|used by|referen[cs]|depend|foreign key|not empty|linked|children", re.IGNORECASE
)

# The last word of an error's member that holds its code.
ERROR_CODE_WORDS = vocabulary("code errno status")

# An error that says that there is no such entity.
SAYS_ABSENT = re.compile(
    r"not.?found|(not|n't|non.?)\s?exist|\bno (such|\w+ (exists|matches))|(not|n't) (be )?f[io]u?nd|unknown"
    r"|invalid \w* ?id\b",
    re.IGNORECASE,
)

# An error that says that a value is not one of a fixed few.
SAYS_SEPARATOR = re.compile(r"delimiter|separat|format", re.I)
SAYS_CHOICE = re.compile(r"choice|one of|enum|allowed|selected|in the list|option", re.IGNORECASE)

# An error that is about a length, and not about a number's size.
SAYS_LENGTH = re.compile(r"character|length|too (long|short)|\bitems?\b|element", re.IGNORECASE)

# An error whose limit is itself allowed.
SAYS_INCLUSIVE = re.compile(
    r"equal|at (least|most)|between|non-?negative|"
    r"\b(no|not|cannot|can't)\b.{0,12}(than|exceed)|m(ax|in)imum|[<>]=",
    re.IGNORECASE,
)

# An error that would be untrue of an update.
SAYS_CREATING = re.compile(r"creat|insert|\badd", re.IGNORECASE)

# What an error adds to its first message, for the others.
MORE_ERRORS = re.compile(r" \(and \d+ more errors?\)$")

# The members of an error itself, which an entity may have as well.
ERROR_MEMBERS = vocabulary(
    "message msg detail title status code error errors description type reason path id"
)

# The last word of an error's member that lists the faults.
FAULT_LIST_WORDS = vocabulary("errors issues fields violations details messages")

# An error's member that repeats what was sent.
ECHO_MEMBERS = vocabulary("input value rejectedValue rejected_value received body request_body")

# Common values of a field that takes one of a few. An application that never showed one may still take it.
USUAL_CHOICES = vocabulary(
    "new open opened closed pending active inactive draft published archived done todo doing in_progress "
    "completed complete cancelled canceled blocked resolved approved rejected sent paid unpaid overdue "
    "failed paused none lowest low normal medium high highest urgent critical minor major public private "
    "internal admin owner member user editor viewer guest manager other review in_review backlog "
    "waiting on_hold ready started scheduled confirmed processing shipped delivered refunded void expired "
    "won lost disabled enabled suspended"
)

# States in which an entity is seldom allowed to change.
FINAL_STATES = vocabulary("cancelled canceled void voided closed completed archived paid refunded deleted")

# A flag of an entity that the application provides, and seldom allows to be deleted.
BUILT_IN_WORDS = vocabulary("default builtin system protected locked readonly")

# An error that says that a member was not sent.
SAYS_MISSING = re.compile(
    r"requir|missing|blank|empty|mandatory|provide|specif|suppl|present|null|lacks|needs|\bno \w+ is"
    r"|\b(no|not|must be) \w* ?(set|given)|^no \w+$",
    re.IGNORECASE,
)

# An error for a missing member that would do for an empty one.
SAYS_BLANK = re.compile(r"blank|empty", re.IGNORECASE)

# An error that names several members, any of which may be the missing one.
SAYS_ALL_NEEDED = re.compile(r" and .*\b(must|mandatory|required)", re.IGNORECASE)

# An error that states a limit, and not, say, how much is left in stock.
SAYS_BOUND = re.compile(
    r"must|should|ensure|than|least|most|between|range|positive|negative|too |\bm(ax|in)|invalid",
    re.IGNORECASE,
)

# A member that names a person, whether or not the recording lists people.
PERSON_WORDS = vocabulary("user owner author assignee assigned creator manager")

# A number that is seldom allowed to be zero, and one that may well be less.
POSITIVE_WORDS = vocabulary("quantity qty weight")
SIGNED_WORDS = vocabulary("balance delta offset change lat latitude lon lng longitude x y temperature")

# A field that seldom has one value in two entities.
USUALLY_UNIQUE = vocabulary("username login slug email sku code identifier")

# A field that more often than not must have another value in each entity.
OFTEN_UNIQUE = vocabulary("name label key number url command")

# The last word of a longer name, whose field must often have another value in each entity.
KEY_ENDINGS = vocabulary("id key number code")

# The last word of a member whose values the application defines, though it may not show them all.
VOCABULARY_WORDS = vocabulary("severity format action scope permission method protocol frequency")

# Text that is seldom allowed a space.
UNSPACED_WORDS = vocabulary("username login slug identifier uid key")

# The members of a span of time, each pair in order.
SPAN_WORDS = (("start", "end"), ("starts", "ends"), ("begin", "end"), ("from", "to"), ("from", "until"))

# The words of a message that says that something is missing, and not what.
NOT_FOUND_WORDS = vocabulary(
    "404 be could does error exist fail failed false found no not object record requested resource "
    "such the was"
)

# The members of an envelope that say whether the call succeeded, and their words for a failure.
OUTCOME_FLAGS = vocabulary("ok success")
OUTCOME_CODES = vocabulary("status code errcode errno result")
FAILURE_WORDS = vocabulary("error fail failed failure")
