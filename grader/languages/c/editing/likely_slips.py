"""The compiler's warnings that often explain a wrong answer, in a beginner's words."""

import re

from grader.languages.listing import Listing
from grader.records.outcome import Finding

# Both gcc and clang pass over a -W flag that they do not know only with a warning, or not at all,
# so these are the few groups that hold the rest.
WARNING_FLAGS = ("-Wall", "-Wextra", "-Wno-error", "-Wformat", "-fdiagnostics-show-option")
_WARNING = re.compile(r"^([^\s:][^:\n]*):(\d+):\d+: warning: (.*?) \[-W([\w+-]+)=?\]$", re.M)
_ALWAYS_THE_SAME = "has a comparison that always comes out the same"
_WORDS = {
    "format": "has a format that does not match its arguments",
    "format-insufficient-args": "has a format that does not match its arguments",
    "empty-body": "has a `;` that ends the statement before its body",
    "misleading-indentation": "does not govern all the lines that are indented under it",
    "dangling-else": "has an `else` that belongs to another `if` than it seems to",
    "return-type": "can reach the end of a function without returning its value",
    "absolute-value": "takes an absolute value in a way that does not suit the number's type",
    "int-conversion": "uses a number as a pointer, or a pointer as a number",
    "incompatible-pointer-types": "uses a pointer of another type than is expected",
    "unused-value": "works out a value and does nothing with it",
    "unused-comparison": "works out a value and does nothing with it",
    "sequence-point": "changes a variable and uses it in no fixed order",
    "unsequenced": "changes a variable and uses it in no fixed order",
    "sizeof-array-argument": "takes the size of a pointer, not of its array",
    "sizeof-pointer-div": "takes the size of a pointer, not of its array",
    "sizeof-pointer-memaccess": "takes the size of a pointer, not of its array",
    "return-local-addr": "returns the address of a variable that ends with the function",
    "return-stack-address": "returns the address of a variable that ends with the function",
    "div-by-zero": "divides by zero",
    "division-by-zero": "divides by zero",
    "overflow": "has a number that does not fit its type",
    "multichar": "has several characters between single quotes",
    "address": "compares addresses, not what they point at",
    "string-compare": "compares addresses, not what they point at",
    "pointer-compare": "compares a pointer with a character",
    "implicit-fallthrough": "runs on into the next case",
    "type-limits": _ALWAYS_THE_SAME,
    "bool-compare": _ALWAYS_THE_SAME,
    "tautological-compare": _ALWAYS_THE_SAME,
    "tautological-overlap-compare": _ALWAYS_THE_SAME,
}
_OF_PARENTHESES = {
    "assignment": "assigns a value where a condition is expected",
    "mathematical meaning": "chains comparisons, which do not mean what they do in mathematics",
}


def likely_slips(output: str, listing: Listing) -> list[Finding]:
    findings = []
    for path, line, message, name in _WARNING.findall(output):
        words = _WORDS.get(name)
        if name == "parentheses":
            words = next((w for phrase, w in _OF_PARENTHESES.items() if phrase in message), None)
        if words and (found := listing.at(Finding("warning", words), path, int(line))).file:
            findings.append(found)
    return list(dict.fromkeys(findings))
