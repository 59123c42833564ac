"""A small program, from the assignment's template, that repeats a failed call."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from grader.assignment.model import Assignment
from grader.assignment.values.notation import text_of
from grader.assignment.values.shapes import signatures_of
from grader.assignment.values.wire import decode_call, decode_values, thrown_in
from grader.basics.lazy import once
from grader.errors import AssignmentError
from grader.records.outcome import TextFile

if TYPE_CHECKING:
    import jinja2

_ESCAPES = {ord('"'): '\\"', ord("\\"): "\\\\", ord("\n"): "\\n", ord("\t"): "\\t", ord("?"): "\\?"}


class Reproducer:
    def __init__(self, assignment: Assignment) -> None:
        self._path = assignment.spec.reproducer
        self._files = assignment.files
        self._signatures = list(signatures_of(assignment.spec).values())

    def files(self, row: bytes, expected: bytes, earlier: Sequence[bytes]) -> tuple[TextFile, ...]:
        if self._path is None or thrown_in(expected):
            return ()
        shapes = decode_call(self._signatures, row)[0].outputs
        values = dict(zip(shapes, decode_values(shapes.values(), expected), strict=True))
        try:
            text = self._template.render(
                **self._call(row),
                earlier=[self._call(each) for each in earlier],
                expected=values,
                expected_text={
                    name: text_of(shapes[name], value) for name, value in values.items()
                },
            )
        except Exception as error:
            raise AssignmentError(f"{self._path}: {type(error).__name__}: {error}") from error
        name = PurePosixPath(self._path).name.removesuffix(".j2")
        return (TextFile(name, text),) if text.strip() else ()

    def _call(self, row: bytes) -> dict[str, Any]:
        signature, inputs = decode_call(self._signatures, row)
        return {
            "function": signature.name,
            "inputs": dict(zip(signature.inputs, inputs, strict=True)),
        }

    @once
    def _template(self) -> "jinja2.Template":
        import jinja2

        environment = jinja2.Environment(
            trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
        )
        environment.filters["c_string"] = c_string
        return environment.from_string(self._files[self._path or ""].decode())


def c_string(text: str | None) -> str:
    if text is None:
        return "NULL"
    # Octal, because a hexadecimal escape would swallow a digit that follows it.
    pieces = (
        _ESCAPES.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")
        for byte in text.encode("utf-8", "surrogateescape")
    )
    return f'"{"".join(pieces)}"'
