"""Turning a source file, as any editor saved it, into UTF-8 text with LF."""

import re

from grader.basics.text import decode_saved_text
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
_CONTROL = re.compile("[\x00-\x02\x0e-\x19\x1c-\x1f]")


def convert_source(path: str, data: bytes) -> tuple[str, list[str]]:
    """The text, and a few words for each thing that had to be changed."""
    if len(data) > MAX_SOURCE_MB * 2**20:
        raise too_large(path)
    for start, kind in _NOT_SOURCE:
        if data.startswith(start):
            raise _not_source(path, kind)
    text, encoding = decode_saved_text(data)
    changes = [encoding] if encoding else []
    ended = text.rstrip(f"{DOS_END_OF_FILE}\0\r\n")
    if DOS_END_OF_FILE in text[len(ended) :]:
        text = ended + re.sub(f"[{DOS_END_OF_FILE}\0]", "", text[len(ended) :])
        changes.append("a DOS end-of-file mark (Ctrl-Z)")
    # A stray control character, as in a comment or a character constant, is still text.
    if len(_CONTROL.findall(text)) > max(2, len(text) // 100):
        raise _not_source(path, "binary data")
    if _WEB_PAGE.match(text):
        raise _not_source(path, "a web page")
    if "\r" in text:
        changes.append("CRLF line ends" if "\r\n" in text else "CR line ends")
        # CR CR LF, left by a second conversion, is one line end.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text, changes


def too_large(path: str) -> Unusable:
    return Unusable("refused", f"{path} is over the limit of {MAX_SOURCE_MB} MB for a source file.")


def _not_source(path: str, kind: str) -> Unusable:
    return Unusable(
        "refused", f"{path} is {kind}, not source code. Hand in the code as a plain text file."
    )
