"""Variants of the reference that each make one known mistake."""

from collections.abc import Mapping
from typing import Protocol

from grader.answers.reference import call, checked_output
from grader.assignment.modules import Modules
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import decode_call
from grader.authoring import OutsideContract, ProgramInput, ProgramOutput
from grader.basics.recent import Recent
from grader.languages.programs import key_of


class Variants(Protocol):
    """None stands for a variant that predicts nothing about the input."""

    def reply(self, variant: str, row: bytes) -> bytes | None: ...

    def output(self, variant: str, given: ProgramInput) -> ProgramOutput | None: ...


class PythonVariants:
    def __init__(self, modules: Modules, signatures: Mapping[str, Signature]) -> None:
        self._modules = modules
        self._signatures = list(signatures.values())
        self._outputs: Recent[str, ProgramOutput | None] = Recent()

    def reply(self, variant: str, row: bytes) -> bytes | None:
        function = self._modules.function("feedback", variant)
        with self._modules.blamed(f"the variant {variant}"):
            try:
                return call(function, *decode_call(self._signatures, row), {}, row)
            except OutsideContract:
                return None

    def output(self, variant: str, given: ProgramInput) -> ProgramOutput | None:
        return self._outputs.get(f"{variant} {key_of(given)}", lambda: self._output(variant, given))

    def _output(self, variant: str, given: ProgramInput) -> ProgramOutput | None:
        function = self._modules.function("feedback", variant)
        with self._modules.blamed(f"the variant {variant}"):
            try:
                return checked_output(function(given))
            except OutsideContract:
                return None
