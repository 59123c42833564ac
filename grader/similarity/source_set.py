"""The source files of one student, one group or one archived solution."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from posixpath import basename

from grader.languages.lowerings import normal_form_of
from grader.languages.normal_form import NormalForm


@dataclass(frozen=True)
class SourceSet:
    # One of each for every member of a group.
    ids: tuple[str, ...]
    names: tuple[str, ...]
    files: Mapping[str, str]
    # Why a file, or the whole upload, could not be read.
    problems: tuple[str, ...] = ()
    # The ids of group members, who may have handed in on their own.
    partners: frozenset[str] = frozenset()
    # The ids of other uploads that may be the same student's.
    rivals: frozenset[str] = frozenset()
    archived: bool = False
    # The name of each failed case, by a key that is equal for the same wrong answer.
    wrong_answers: Mapping[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return ", ".join(self.names)


class Starter:
    """The code that everyone was given."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.form = normal_form_of(files)
        self.file_names = sorted({basename(name) for name in files})
        self._texts = set(files.values())
        self._declared = [key for key, name in self.form.names.items() if name.own]

    def own_files(self, sources: SourceSet) -> dict[str, str]:
        return {name: text for name, text in sources.files.items() if text not in self._texts}

    def normal_form(self, sources: SourceSet) -> NormalForm:
        """The same whether or not the starter's headers were handed in with it."""
        form = normal_form_of(self.own_files(sources))
        for key in self._declared:
            if name := form.names.get(key):
                name.own = True
        return form
