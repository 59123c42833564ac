"""Ranges of inputs in plain words."""

import string
from collections.abc import Sequence

from grader.assignment.form_spec import FormSpec, Piece
from grader.assignment.values.drawing import DEFAULT_ALPHABET
from grader.assignment.values.shapes import Shape

_KINDS = {"letters": string.ascii_letters, "digits": string.digits, "blanks": " \t\n"}
_RELATIONS = {"at_least": "at least", "at_most": "at most", "below": "below", "never": "never"}
_RELATIONS |= {"as_long_as": "as long as", "other_than": "other than"}


def form_in_words(form: FormSpec) -> str:
    channels = {"arguments: ": form.args, "": form.stdin}
    channels |= {f"{name}: ": pieces for name, pieces in form.files.items()}
    told = ((label, _pieces(pieces)) for label, pieces in channels.items())
    return "; ".join(label + words for label, words in told if words)


def _pieces(pieces: Sequence[Piece]) -> str:
    return ", then ".join(_piece(piece) for piece in pieces if piece.kind != "text")


def _piece(piece: Piece) -> str:
    if piece.one_of:
        return f"one of {' '.join(piece.one_of)}"
    if piece.kind == "repeat":
        order = f", {piece.sorted}" * bool(piece.sorted) + ", distinct" * piece.distinct
        return f"{(piece.repeat or '').replace('..', ' to ')} times ({_pieces(piece.of)}{order})"
    if piece.kind == "string":
        length = piece.length_from or _span(piece.min_length, piece.max_length)
        if piece.as_long_as:
            return f"as many {_characters(piece.alphabet)} as {piece.as_long_as}"
        return f"{piece.name} with " * bool(piece.name) + f"{length} {_characters(piece.alphabet)}"
    related = {words: getattr(piece, key) for key, words in _RELATIONS.items()}
    limits = "".join(f" and {words} {to}" for words, to in related.items() if to is not None)
    what = piece.name or ("an integer" if piece.kind == "int" else "a real")
    link = "from" if piece.min < piece.max else "equal to"
    return f"{what} {link} {_span(piece.min, piece.max)}{limits}"


def shapes_in_words(shapes: Sequence[Shape]) -> str:
    """For one input, as each of several cases draws it."""
    shape, declared = shapes[0], shapes[0].declared
    if declared.index_of:
        return f"an index of {declared.index_of}"
    if shape.kind == "enum" and shape.plain:
        return f"one of {len(shape.number_of)} words"
    if shape.kind in ("integer", "float"):
        return _span(min(each.minimum for each in shapes), max(each.maximum for each in shapes))
    letters = _characters("".join(each.declared.alphabet or DEFAULT_ALPHABET for each in shapes))
    lengths = [length for each in shapes for length in each.lengths]
    length = declared.length_from or _span(min(lengths), max(lengths))
    length = f"as many as {declared.same_length_as}" if declared.same_length_as else length
    if shape.item is not None:
        order = "sorted " * declared.sorted + "distinct " * declared.distinct
        items = shapes_in_words([each.item for each in shapes if each.item])
        words = f"{length} {order}items ({items})"
    elif shape.kind == "struct":
        members = {key: [each.fields[key] for each in shapes] for key in shape.fields}
        words = f"{{{', '.join(f'{key} {shapes_in_words(of)}' for key, of in members.items())}}}"
    else:
        words = {"string": f"{length} {letters}", "char": letters}.get(shape.kind, "any")
    return words + f" or {'None' if shape.plain else 'NULL'}" * declared.nullable


def _span(low: float, high: float) -> str:
    ends = (str(int(end)) if end == int(end) else f"{end:g}" for end in (low, high))
    return " to ".join(dict.fromkeys(ends))


def _characters(alphabet: str) -> str:
    distinct = "".join(dict.fromkeys(alphabet))
    if len(distinct) <= 8:
        return f"of {distinct!r}"
    kinds = [name for name, kind in _KINDS.items() if set(kind) & set(distinct)]
    marks = ["marks"] * bool(set(distinct) - set("".join(_KINDS.values())))
    return "/".join(kinds + marks)
