"""The files of one submission, each read only when it is wanted."""

import posixpath
from collections.abc import Iterable, Mapping

from grader.basics.storage import digest
from grader.languages.file_names import could_be, folded, is_clutter, split_name, suffix_of
from grader.languages.source_text import convert_source
from grader.records.submission import Unusable, listed

MAX_SOURCES = 200
MAX_TOTAL_SOURCE_MB = 8


class Submitted:
    def __init__(self, files: Mapping[str, bytes]):
        self._files = files
        self._texts: dict[str, str] = {}
        self._changes: dict[str, list[str]] = {}
        self.notes: list[str] = []
        self.paths = sorted(
            (path for path in files if not any(map(is_clutter, path.split("/")))),
            key=lambda path: (path.count("/"), len(path), path),
        )
        self._base_names = {path: folded(posixpath.basename(path).strip()) for path in self.paths}
        self._named: dict[str, list[str]] = {}

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path], self._changes[path] = convert_source(path, self._files[path])
            total = sum(map(len, self._texts.values()))
            if len(self._texts) > MAX_SOURCES or total > MAX_TOTAL_SOURCE_MB * 2**20:
                raise Unusable(
                    "refused",
                    f"The sources are over the limit of {MAX_SOURCES} files and "
                    f"{MAX_TOTAL_SOURCE_MB} MB. Name or hand in only this assignment's files.",
                )
        return self._texts[path]

    @property
    def digest_of_all_read(self) -> str:
        return digest(*sorted(self._texts.values()))

    def named(self, wanted: str) -> list[str]:
        """The files that could be the one of this name."""
        if wanted not in self._named:
            stem = split_name(folded(wanted))[0]
            similar = (path for path, name in self._base_names.items() if name.startswith(stem))
            self._named[wanted] = [path for path in similar if could_be(path, wanted)]
        return self._named[wanted]

    def missing(self, expected: str) -> Unusable:
        sealed = [path for path in self.paths if suffix_of(path) in (".rar", ".7z", ".zst")]
        if sealed:
            return Unusable(
                "refused", f"{sealed[0]} is a kind of archive that cannot be opened. Use a zip."
            )
        return Unusable(
            "missing", f"Expected {expected}, and found {listed(self.paths) or 'no file'}."
        )

    def note_conversions(self, paths: Iterable[str]) -> None:
        self.notes += [
            f"{path} was saved with {listed(self._changes[path])}; a converted copy was built."
            for path in paths
            if self._changes[path]
        ]
