"""What a type is called, and which names speak of it."""

from functools import lru_cache

from rea.values import paths, words


def noun_of(type: str) -> str:
    return next((segment for segment in reversed(paths.outline(type)) if segment != "{}"), "")


@lru_cache(maxsize=8192)
def names_type(name: str, type: str) -> bool:
    """Whether a member's name says that it refers to the type: `post`, `parent_post_id`, `tags`.

    A path may run the words together, as `/mailinglists` does for `mailing_list`.
    """
    said = [word for word in words.words(name) if words.nouns(word)]
    endings = {words.singular("".join(said[start:])) for start in range(len(said))}
    return any(words.singular(word) in endings for word in words.words(noun_of(type))[-1:])
