"""The ids by which `retired.inputs` names calls and runs. Assignments store them."""

from collections.abc import Sequence

from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import encode_integer, function_number
from grader.authoring import ProgramInput
from grader.basics.storage import digest

ID_LENGTH = 12


def call_id(signatures: Sequence[Signature], row: bytes) -> str:
    """By the function's name, as its number changes when another is added."""
    signature = signatures[function_number(row)]
    return digest(signature.name, row.removeprefix(encode_integer(signature.number)))[:ID_LENGTH]


def run_id(given: ProgramInput) -> str:
    files = (part for item in sorted(given.files.items()) for part in item)
    return digest("".join(f"{each}\0" for each in given.args), given.stdin, *files)[:ID_LENGTH]
