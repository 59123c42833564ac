"""What programmers usually mean by the words in their names."""

import re


def words_of(name: str) -> list[str]:
    """`['num', 'rows']` for `numRows` and for `num_rows2`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def says(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(name))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Parameters and members.
CAPACITY = _words("capacity cap max maxlen maxsize bufsize buflen bufsz room limit")
LENGTH = _words("n m na nb len length size sz count cnt num nelem nelems nmemb nitems used")
ROWS = _words("rows nrows height h r")
COLUMNS = _words("cols ncols columns width w c")
FIRST_INDEX = _words("lo low left l start begin from first offset")
LAST_INDEX = _words("hi high right r end stop to last")
INDEX = _words("i j idx index pos position at")
EXPONENT = _words("exp exponent power pow")
POSITIVE = LENGTH | _words(
    "capacity age width height radius side weight mass price amount balance quantity qty id "
    "den denom denominator rate years days hours minutes seconds distance speed salary cents"
)
SOUGHT = _words("key needle pattern delim delims sep old prefix suffix sub")
BACK_LINK = _words("prev previous back before parent")

# Functions.
INITIALISES = _words("init initialize initialise setup create new make")
DESTROYS = _words("free destroy delete del dispose release cleanup close deinit dealloc")
ADDS = _words("push add insert enqueue enq put append prepend set write unshift offer deposit")
REMOVES = _words("pop remove delete del dequeue deq take deal erase extract shift read poll draw")
ENDS = _words("first last front back head tail min max top")
UPDATES = _words("set update reset clear")
COMPARES = _words("cmp compare comp strcmp strncmp strcasecmp memcmp")
PREDICATES = _words("is has are contains equals")
PRINTS = _words("print show display dump draw")
MEASURES = _words("empty size len length count")
INSPECTS = _words("count is has valid check remove strip contains sum")
