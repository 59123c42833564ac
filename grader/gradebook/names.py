"""The forms in which names and ids are compared, however each was spelled or saved."""

import re
import unicodedata

from anyascii import anyascii

MAX_NAME_WORDS = 8
# Passports and logins write these as two letters.
_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})

# What GitHub Classroom, a file manager or a person adds to the name of a second upload.
_COPY_MARK = re.compile(
    r"(?:[- ][1-9]|[ _]?\((?:\d\d?|added)\)"
    r"|[-_ ]+(?:copy|fix|fixed|new|v\d|updated|resubmi\w+))$",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """In lower case and without accents, with `ø` as `o`, `ł` as `l`, and so on."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    # Only Latin letters: names in other scripts can differ and still sound alike.
    return "".join(
        anyascii(c).lower() if unicodedata.name(c, "").startswith("LATIN") else c
        for c in letters
        if not unicodedata.combining(c)
    )


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower() if name.isascii() else plain(name))


def squashed(name: str) -> str:
    return "".join(name_words(name))


def name_keys(name: str) -> set[str]:
    """A name with any of its words first: `Student One`, `One, Student`, `onestudent`."""
    spelled_out = unicodedata.normalize("NFC", name).casefold().translate(_TWO_LETTERS)
    return {
        "".join(words[turn:] + words[:turn])
        for words in (name_words(spelling)[:MAX_NAME_WORDS] for spelling in {name, spelled_out})
        for turn in range(len(words))
    }


def without_copy_mark(name: str) -> str:
    """`hw3-login` for `hw3-login-1`, `hw3-login (2)` or `hw3-login_fixed`."""
    return _COPY_MARK.sub("", name) or name


def id_key(text: str) -> str:
    """An id as it is after a spreadsheet has been at it."""
    text = unicodedata.normalize("NFKC", text).casefold().strip().lstrip("'")
    number = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return number[1] if number else text
