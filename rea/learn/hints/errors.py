"""What the words of an error suggest."""

import re

from rea.values.words import vocabulary

# An error that says that a value is taken.
SAYS_DUPLICATE = re.compile(r"exist|taken|duplicate|unique|conflict|already", re.IGNORECASE)

# An error that says that other entities still refer to this one.
SAYS_IN_USE = re.compile(
    r"in use|used by|referen[cs]|depend|foreign key|not empty|linked|children", re.IGNORECASE
)

# The last word of an error's member that holds its code.
ERROR_CODE_WORDS = vocabulary("code errno status")
