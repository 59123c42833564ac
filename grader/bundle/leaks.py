"""Searching a finished kit, by content, for anything that students must not get.

It trusts nothing about how the kit was put together, so it also catches an author's slip, such as
a solution left in the starter folder.
"""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.assignment.loader import load_assignment
from grader.assignment.model import Assignment
from grader.basics import resources
from grader.basics.text import decode_saved_text
from grader.bundle.phrases import Phrases, phrases
from grader.bundle.withheld import KitFile, Secret, secrets_of

# What a solution could be inside without showing as text, by how such a file starts.
_OPAQUE = {
    "compiled code": (b"\x7fELF", b"!<arch>", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90"),
    "a compressed archive": (b"\x1f\x8b", b"\xfd7zXZ", b"BZh9", b"7z\xbc\xaf", b"Rar!", b"PK\x03"),
}
LARGEST_OPENED_ZIP_BYTES = 16 << 20


@dataclass(frozen=True)
class Disclosure:
    file: str
    # Reads on from the file's name.
    problem: str


def find_leaks(
    kit: Mapping[str, bytes], harness: str, assignment: Assignment, given: Phrases
) -> list[Disclosure]:
    """At most one for each content. `harness` is the folder of the kit that no author wrote."""
    # An author may adapt a built-in assignment, and show cases that it hides.
    shown = [case for case in assignment.spec.cases if case.visible]
    own = secrets_of(assignment, given, shown)
    built_in = [
        secret
        for other in _built_ins(but=assignment)
        for secret in secrets_of(other, given | _starter_phrases(other), shown)
    ]
    # A scaffolded assignment rightly resembles the harness's own templates.
    for_harness = [*own, *built_in] if _is_built_in(assignment) else built_in
    leaks: dict[bytes, Disclosure] = {}
    # Of several copies, the author knows the one nearest to the top.
    for name in sorted(kit, key=lambda name: (name.count("/"), name)):
        secrets = for_harness if name.startswith(f"{harness}/") else [*own, *built_in]
        if kit[name] not in leaks and (problem := _problem_of(name, kit[name], secrets)):
            leaks[kit[name]] = Disclosure(name, problem)
    return list(leaks.values())


def opaque_kind(content: bytes) -> str | None:
    return next((kind for kind, starts in _OPAQUE.items() if content.startswith(starts)), None)


def _problem_of(name: str, content: bytes, secrets: Sequence[Secret]) -> str | None:
    if name.endswith(".pyc"):
        return "is compiled code, which cannot be checked"
    for part in _unzipped(content):
        if kind := opaque_kind(part):
            return f"{'is' if part is content else 'holds'} {kind}, which cannot be checked"
        document = KitFile(decode_saved_text(part)[0])
        for secret in secrets:
            if secret.is_in(document):
                return f"holds {secret.what}"
    return None


def _unzipped(content: bytes) -> list[bytes]:
    """The files of a zip, which a handout in Word's format also is. Otherwise the file itself."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) <= LARGEST_OPENED_ZIP_BYTES:
                return [archive.read(entry) for entry in archive.infolist()]
    except Exception:
        # zipfile has many ways to fail, and a zip that stays closed is refused as an archive.
        return [content]
    return [content]


def _built_ins(but: Assignment) -> Iterator[Assignment]:
    for file in sorted(resources.BUILT_IN_ASSIGNMENTS.glob("*/assignment.yaml")):
        if file.parent.resolve() != but.folder.resolve():
            yield load_assignment(file.parent)


def _is_built_in(assignment: Assignment) -> bool:
    return assignment.folder.resolve().parent == resources.BUILT_IN_ASSIGNMENTS.resolve()


def _starter_phrases(built_in: Assignment) -> Phrases:
    starter = built_in.files_under(built_in.spec.starter).items()
    return frozenset().union(*(phrases(name, decode_saved_text(data)[0]) for name, data in starter))
