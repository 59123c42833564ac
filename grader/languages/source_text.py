"""Turning a source file, as any editor saved it, into UTF-8 text with LF."""

import re
import unicodedata
from collections.abc import Iterable

from grader.basics.text import WESTERN, SavedText, read_saved_text
from grader.languages.registry import LANGUAGES, language_named, language_of_file
from grader.languages.source_records import Token
from grader.records.submission import Unusable

MAX_SOURCE_MB = 2
DOS_END_OF_FILE = "\x1a"

_NOT_SOURCE = (
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a Rich Text document"),
    (b"PK\x03\x04", "a zip archive or a Word document"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"\x7fELF", "a compiled program"),
    (b"\xcf\xfa\xed\xfe", "a compiled program"),
    (b"MZ\x90\x00", "a compiled program"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"version https://git-lfs", "a Git LFS pointer"),
)
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)\b", re.IGNORECASE)
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|nbformat|metadata)"\s*:')
_CONTROL = re.compile("[\x00-\x02\x0e-\x19\x1c-\x1f]")

# In Shift-JIS, Big5 and GBK, the second byte of a character can be that of a backslash.
_FALSE_BACKSLASH = re.compile(r"(?<=[^\x00-\x7f])\\(?=[ \t]*[\r\n])")
# A letter or two is too little to guess from. Read as Western, those of another code page give an
# odd sign, a word of accents alone, or a backslash that starts no usual escape.
_UNLIKE_WESTERN = re.compile(
    r"[^\x00-\x7fÀ-ÿœŒ¿¡°ºª£€’«»–…±²µ\xa0]|\b[À-ÿ]{2,}\b|[^\x00-\x7f]\\[^nt\n]"
)
_LITERALS = ("string", "raw_string", "character")
_GUESS = "a guess: save it as UTF-8"
_GUESS_IN_CODE = "a guess that changes the code: save it as UTF-8"


def convert_source(path: str, data: bytes) -> tuple[str, list[str]]:
    """The text, and a few words for each thing that had to be changed."""
    if len(data) > MAX_SOURCE_MB * 2**20:
        raise too_large(path)
    for start, kind in _NOT_SOURCE:
        if data.startswith(start):
            raise _not_source(path, kind)
    saved = read_saved_text(data)
    text, encoding = _with_line_feeds(saved.text), saved.encoding
    if saved.guessed:
        text, encoding = _legacy_text(path, data, saved)
    changes = [encoding] if encoding else []
    ended = text.rstrip(f"{DOS_END_OF_FILE}\0\r\n")
    if DOS_END_OF_FILE in text[len(ended) :]:
        text = ended + re.sub(f"[{DOS_END_OF_FILE}\0]", "", text[len(ended) :])
        changes.append("a DOS end-of-file mark (Ctrl-Z)")
    # A stray control character, as in a comment or a character constant, is still text.
    # Noise, read as UTF-16, comes out as Chinese.
    noise = b"\0" in data and len(text) > 2 and not re.search(r"[\t\n -~]{2}", text)
    if noise or len(_CONTROL.findall(text)) > max(2, len(text) // 100):
        raise _not_source(path, "binary data")
    if _WEB_PAGE.match(text):
        raise _not_source(path, "a web page")
    if _NOTEBOOK.match(text):
        raise notebook(path)
    if "\r" in saved.text:
        changes.append("CRLF line ends" if "\r\n" in saved.text else "CR line ends")
    return text, changes


def guess_in_code(notes: Iterable[str]) -> str | None:
    """The note about a source whose guessed encoding could be why a case failed."""
    return next((note for note in notes if _GUESS_IN_CODE in note), None)


def _legacy_text(path: str, data: bytes, guess: SavedText) -> tuple[str, str]:
    """The text of a file in some code page, and what to call that.

    The guess is used only where the code needs it. Anywhere else the bytes are read as Western,
    so that the text, whose digest marks are tied to, does not depend on a guess.
    """
    try:
        western = _with_line_feeds(data.decode(WESTERN))
    except UnicodeDecodeError:
        western = _with_line_feeds(data.decode("latin-1"))
    language = language_of_file(path) or language_named(next(iter(LANGUAGES)))
    tokens = list(language.tokens(path, western))
    in_code = not all(_code_of(token).isascii() for token in tokens)
    literals = " ".join(token.text for token in tokens if token.kind in _LITERALS)
    guessed = _with_line_feeds(guess.text)
    if in_code and _has_other_script(guessed):
        return guessed, f"{guess.encoding} ({_GUESS_IN_CODE})"
    text = _without_false_backslashes(western, tokens)
    contested = guessed != western and sum(not c.isascii() for c in western) > 1
    doubted = in_code and (contested or _UNLIKE_WESTERN.search(literals) is not None)
    # After a word with one accented letter, a backslash is as likely to be meant.
    doubted |= text != western and bool(re.search(r" [a-zA-Z]{2,}[à-ÿ]\\ *\n", western))
    if text != western and not doubted and _has_other_script(guessed):
        text = _without_false_backslashes(guessed, language.tokens(path, guessed))
        return text, f"{guess.encoding} ({_GUESS})"
    return text, f"Latin-1 ({_GUESS_IN_CODE if doubted else _GUESS})"


def _code_of(token: Token) -> str:
    if token.kind == "conditional":
        return re.split(r"//|/\*", token.text)[0]
    return "" if token.kind == "comment" else token.text


def _with_line_feeds(text: str) -> str:
    # CR CR LF, left by a second conversion, is one line end.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _has_other_script(text: str) -> bool:
    """Whether there is a word, and not just a stray letter, of a script other than Latin."""
    pairs = set(re.findall(r"[^\x00-\x7f]{2}", text))
    return any(
        all(c.isalpha() and not unicodedata.name(c, "").startswith("LATIN") for c in pair)
        for pair in pairs
    )


def _without_false_backslashes(text: str, tokens: Iterable[Token]) -> str:
    """At the end of a comment, one would make the next line a part of the comment."""
    comments = [
        range(token.offset, token.offset + len(token.text))
        for token in tokens
        if token.text != _code_of(token) and _FALSE_BACKSLASH.search(token.text + "\n")
    ]
    return _FALSE_BACKSLASH.sub(
        lambda found: "" if any(found.start() in comment for comment in comments) else found[0],
        text,
    )


def too_large(path: str) -> Unusable:
    return Unusable("refused", f"{path} is over the limit of {MAX_SOURCE_MB} MB for a source file.")


def notebook(path: str) -> Unusable:
    return Unusable(
        "refused",
        f"{path} is a notebook, and notebooks are not graded. Export its code as a .py file, and "
        "hand that in.",
    )


def _not_source(path: str, kind: str) -> Unusable:
    return Unusable(
        "refused", f"{path} is {kind}, not source code. Hand in the code as a plain text file."
    )
