"""One call or run, laid out for a student to read."""

import shlex
from collections.abc import Mapping, Sequence

from grader.answers.comparison import Comparison
from grader.answers.stated import is_binary
from grader.assignment.values.calls import call_text, typed_calls
from grader.assignment.values.notation import show
from grader.assignment.values.shapes import BadValue, Signature, Value
from grader.assignment.values.wire import decode_call, decode_values, thrown_in
from grader.authoring import ProgramInput
from grader.basics.text import clip, count_of, printable
from grader.judging.trials import CallTrial, differing_outputs
from grader.languages.programs import encoded
from grader.records.outcome import Example, Shown, TextFile
from grader.sandbox.protocol import Execution

MAX_PRINTED_CHARACTERS = 4000
MAX_EARLIER_CALLS = 40
MAX_BYTES_SHOWN = 32
MAX_REPRODUCTION_CHARACTERS = 20_000


def trial_example(signatures: Mapping[str, Signature], trial: CallTrial, number: int) -> Example:
    table, replies = trial.table, trial.result.replies
    signature, inputs = decode_call(list(signatures.values()), table.inputs[number])
    earlier: Sequence[str] = ()
    if not table.independent:
        script = typed_calls(trial.case, signatures)
        inputs = script[number].inputs if number < len(script) else inputs
        earlier = [call_text(c.signature, c.inputs, c.keep_as) for c in script[:number]]
    actual = replies[number] if number < len(replies) else None
    # What a long case printed belongs to its first calls, not to this one.
    printed = trial.result.printed if number < table.typed else b""
    return call_example(signature, inputs, table.answers[number], actual, printed, earlier)


def call_example(
    signature: Signature,
    inputs: Sequence[Value],
    expected: bytes,
    actual: bytes | None,
    printed: bytes = b"",
    earlier: Sequence[str] = (),
) -> Example:
    differing = [] if actual is None else differing_outputs(signature, expected, actual)
    shown = [show(n, s, v) for (n, s), v in zip(signature.inputs.items(), inputs, strict=True)]
    if signature.uses_handles or signature.plain:
        shown = [Shown("call", call_text(signature, inputs))]
    return Example(
        inputs=tuple(shown),
        expected=_outputs(signature, expected, differing),
        actual=() if actual is None else _outputs(signature, actual, differing),
        earlier_calls=tuple(earlier[-MAX_EARLIER_CALLS:]),
        printed=printable(printed),
    )


def _outputs(signature: Signature, reply: bytes, differing: Sequence[str]) -> tuple[Shown, ...]:
    if thrown := thrown_in(reply):
        label = "raises" if signature.plain else "throws"
        return (Shown(label, clip(printable(thrown.types[0]), 200), differs=bool(differing)),)
    if not signature.outputs and differing:
        return (Shown("throws", "nothing", differs=True),)
    try:
        values = decode_values(signature.outputs.values(), reply)
    except BadValue:
        return (Shown("result", "something that is no value of its type", differs=True),)
    if signature.plain and signature.keeps_handle:
        return (Shown("result", "an object" if values[0] else "None", differs=bool(differing)),)
    return tuple(
        show(
            f"{name} afterwards" if name in signature.inputs else name,
            shape,
            value,
            differs=name in differing,
        )
        for (name, shape), value in zip(signature.outputs.items(), values, strict=True)
        if name in differing or not (signature.plain and name in signature.inputs)
    )


def run_example(
    given: ProgramInput, expected: bytes, execution: Execution, comparison: Comparison
) -> Example:
    files = dict(given.files)
    command = shlex.join(["./your-program", *given.args])
    if given.stdin.strip():
        files["stdin.txt"] = given.stdin
        command += " < stdin.txt"
    inputs = [Shown("arguments", printable(shlex.join(given.args)))] if given.args else []
    inputs += [
        Shown("input" if name == "stdin.txt" else name, _content(encoded(text)).rstrip("\n"))
        for name, text in files.items()
    ]
    fits = sum(map(len, files.values())) <= MAX_REPRODUCTION_CHARACTERS
    fits = fits and all(map(_is_text, map(encoded, files.values())))
    printed = execution.stdout + (execution.stderr[:1000] if not execution.succeeded else b"")
    return Example(
        inputs=tuple(inputs),
        expected=comparison.expected or (Shown("output", _content(expected)),),
        actual=comparison.actual,
        read_from_output=comparison.read_from_output,
        printed=_clipped(printed.replace(b"\r\n", b"\n")),
        difference=comparison.difference,
        reproduction=tuple(TextFile(*item) for item in files.items()) if fits else (),
        reproduction_command=command if fits and (given.args or given.stdin.strip()) else "",
    )


def _is_text(content: bytes) -> bool:
    return not is_binary(content) and content.decode("utf-8", "replace").encode() == content


def _content(content: bytes) -> str:
    if not is_binary(content):
        return _clipped(content)
    more = " ..." if len(content) > MAX_BYTES_SHOWN else ""
    return f"{count_of(len(content), 'byte')}: {content[:MAX_BYTES_SHOWN].hex(' ')}{more}"


def _clipped(text: bytes | str) -> str:
    return clip(printable(text), MAX_PRINTED_CHARACTERS)
