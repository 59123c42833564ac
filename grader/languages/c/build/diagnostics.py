"""The compiler's and linker's messages, as findings at the student's lines."""

import re

from grader.basics.text import clip, printable
from grader.languages.listing import Listing
from grader.records.outcome import Finding
from grader.sandbox.protocol import Ending, Execution

MAX_DIAGNOSTICS = 30
MAX_OUTPUT_CHARACTERS = 12_000
_COMPILER = re.compile(
    r"^([^\s:][^:\n]*):(\d+):(?:\d+:)? (fatal error|error|warning): (.*)$", re.MULTILINE
)
_LINKER = re.compile(
    r"^(?:.*?([^\s:]+):(\d+):)?.*?(undefined reference to|multiple definition of) [`'](.*?)'",
    re.MULTILINE,
)
_MACOS_LINKER = re.compile(r'^ +"?_?([^"\n]+?)"?, referenced from:', re.MULTILINE)
_LIMITS_PASSED = {
    Ending.TIMED_OUT: "the compiler ran out of time (`limits.build_cpu_seconds`)",
    Ending.STALLED: "the compiler was left waiting for input that never came",
    Ending.OUT_OF_MEMORY: "the compiler ran out of memory (`limits.build_memory_mb`)",
    Ending.OUTPUT_LIMIT: "the compiler's output passed the size limit",
    Ending.PROCESS_LIMIT: "the compiler started too many processes",
}


def output_of(build: Execution) -> str:
    return printable(build.stderr[:MAX_OUTPUT_CHARACTERS])


def diagnostics_of(build: Execution, listing: Listing) -> list[Finding]:
    text = "\n".join(line[:600] for line in output_of(build).split("\n"))
    findings = []
    if build.ending in _LIMITS_PASSED:
        advice = "look for a huge array, a runaway macro or an odd #include"
        findings.append(Finding("error", f"{_LIMITS_PASSED[build.ending]}: {advice}"))
    for path, line, severity, message in _COMPILER.findall(text):
        finding = Finding("warning" if severity == "warning" else "error", clip(message, 400))
        findings.append(listing.at(finding, path, int(line)))
    unresolved = [("", "", "undefined", name) for name in _MACOS_LINKER.findall(text)]
    for path, line, fault, name in (*_LINKER.findall(text), *unresolved):
        said = "is used but never defined" if fault[0] == "u" else "is defined more than once"
        finding = listing.at(Finding("error", f"`{name}` {said}"), path, int(line or 0))
        unplaced = finding.file is None and fault[0] == "u"
        findings.append(listing.at_call(finding, name) if unplaced else finding)
    if not build.succeeded and not any(finding.kind == "error" for finding in findings):
        findings.insert(0, Finding("error", "the build failed; the compiler's output says why"))
    errors_first = sorted(dict.fromkeys(findings), key=lambda finding: finding.kind != "error")
    return errors_first[:MAX_DIAGNOSTICS]
