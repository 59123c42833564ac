"""A lead's edit, tried on an assignment's files before any of them is written."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from grader.assignment.loader import SPEC_FILE, load_assignment
from grader.assignment.model import Assignment
from grader.audit.record import NewCase, Retirement
from grader.audit.yaml_editing import YamlFile, member, nodes_under
from grader.errors import AssignmentError


class CannotEdit(Exception):
    """The edit does not fit the files as they are. The message says why."""


@dataclass(frozen=True)
class EditedAssignment:
    assignment: Assignment
    # By resolved path.
    unsaved: dict[Path, bytes] = field(default_factory=dict)

    def with_case(self, new: NewCase, comment: str = "") -> "EditedAssignment":
        spec, donor = self.assignment.spec, new.points_from
        if donor not in self.assignment.places:
            raise CannotEdit(f'there is no longer a case "{donor}" to take its points from')
        path, _, line = self.assignment.places[donor].rpartition(":")
        file = self._file(Path(path))
        if _list_with(file, donor):
            _take_points(file, _list_with(file, donor)[1], new)
            file.append_item(_list_with(file, donor)[0], new.keys, comment)
        else:
            held = (n for n, part in enumerate(spec.parts) if donor in (c.name for c in part.cases))
            _beside_answer_files(file, next(held, None), int(line) - 1, new, comment)
        files = {self._inside(name): base64.b64decode(data) for name, data in new.files.items()}
        for each, content in files.items():
            if each.exists() and each.read_bytes() != content:
                raise CannotEdit(f"{each} is in the way")
        edited = self._loaded(Path(path), file, files)
        before, after = (_cases_but_for_points(each.assignment) for each in (self, edited))
        if after.pop(new.keys["name"], None) is None or before != after:
            raise CannotEdit("the layout of its YAML is not understood")
        return edited

    def with_retired(self, retirement: Retirement) -> "EditedAssignment":
        spec, path = self.assignment.spec, self.assignment.folder / SPEC_FILE
        inputs = {k: note for k, note in retirement.inputs.items() if k not in spec.retired.inputs}
        gone = {*spec.retired.inputs, *inputs}
        file = self._file(path)
        listed = member(member(file.root, "retired"), "cases")
        done = (
            {each.value for each in listed.value} if isinstance(listed, yaml.SequenceNode) else ()
        )
        present = {case.name for case in spec.cases}
        cases = [
            name
            for name, ids in retirement.cases.items()
            if name not in done and gone.issuperset(ids) and (name in present or spec.suite)
        ]
        added = {key: value for key, value in (("inputs", inputs), ("cases", cases)) if value}
        if not added:
            return self
        if member(file.root, "retired") is None:
            file.append_keys(file.root, {"retired": added})
            return self._loaded(path, file, {})
        for key, value in added.items():
            if (retired := member(file.root, "retired")) and member(retired, key) is None:
                file.append_keys(retired, {key: value})
            elif key == "inputs":
                file.append_keys(member(retired, key) or file.root, inputs)
            else:
                for name in cases:
                    file.append_item(member(member(file.root, "retired"), key) or file.root, name)
        return self._loaded(path, file, {})

    def _inside(self, name: str) -> Path:
        if not (path := (self.assignment.folder / name).resolve()).is_relative_to(
            self.assignment.folder
        ):
            raise CannotEdit(f"{name} lies outside the assignment")
        return path

    def _file(self, path: Path) -> YamlFile:
        return YamlFile(self.unsaved.get(path.resolve()) or path.read_bytes())

    def _loaded(self, path: Path, file: YamlFile, files: dict[Path, bytes]) -> "EditedAssignment":
        try:
            unsaved = {**self.unsaved, **files, path.resolve(): file.content}
            return EditedAssignment(
                load_assignment(self.assignment.folder, unsaved=unsaved), unsaved
            )
        except UnicodeEncodeError:
            raise CannotEdit(f"{path.name} cannot hold the input; save it as UTF-8") from None
        except AssignmentError as error:
            raise CannotEdit(f"it would not load afterwards: {error}") from None


def _list_with(file: YamlFile, name: str) -> list[yaml.Node]:
    """The list that holds the case of this name, and that case. Empty if it is not typed out."""
    root = file.root
    lists = [member(part, "cases") for part in getattr(member(root, "parts"), "value", ())]
    for node in (root, *lists):
        for case in node.value if isinstance(node, yaml.SequenceNode) else ():
            if node and getattr(member(case, "name"), "value", None) == name:
                return [node, case]
    return []


def _take_points(file: YamlFile, holder: yaml.Node, new: NewCase) -> None:
    if (
        points := member(holder, "points")
    ) is None or points.start_mark.index < holder.start_mark.index:
        raise CannotEdit(f'"{new.points_from}" has no points of its own')
    if (left := round(float(points.value) - new.keys["points"], 6)) <= 0:
        raise CannotEdit(f'"{new.points_from}" has too few points left to give')
    file.replace(points, int(left) if left.is_integer() else left)


def _beside_answer_files(
    file: YamlFile, number: int | None, line: int, new: NewCase, comment: str
) -> None:
    """Answer files without points of their own share whatever their part has left."""

    def part() -> yaml.Node:
        parts = member(file.root, "parts")
        if number is None or parts is None or member(parts.value[number], "answer_files") is None:
            raise CannotEdit(f'"{new.points_from}" was not found in its YAML')
        found: yaml.Node = parts.value[number]
        return found

    entries = member(part(), "answer_files") or part()
    own = [n for n in nodes_under(entries) if member(n, "folder") and member(n, "points")]
    if entry := next((n for n in own if n.start_mark.line == line or n is entries), None):
        _take_points(file, entry, new)
    if cases := member(part(), "cases"):
        file.append_item(cases, new.keys, comment)
    else:
        file.append_keys(part(), {"cases": [new.keys]})


def _cases_but_for_points(assignment: Assignment) -> dict[str, str]:
    return {case.name: case.model_dump_json(exclude={"points"}) for case in assignment.spec.cases}
