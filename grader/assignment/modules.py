"""Running an assignment's own Python modules from memory."""

import builtins
import posixpath
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from itertools import count
from types import ModuleType
from typing import Any, Literal

from grader.assignment.model import Assignment
from grader.assignment.values.shapes import BadValue
from grader.basics.text import did_you_mean
from grader.errors import AssignmentError, GraderError

Role = Literal["reference", "generators", "reader", "checkers", "feedback"]
_serial_numbers = count()


class Modules(MetaPathFinder, Loader):
    """Each module is run on first use, under a name that no other assignment shares."""

    def __init__(
        self,
        assignment: Assignment,
        programs: Mapping[str, Callable[[], Callable[..., Any]]] | None = None,
    ) -> None:
        """`programs` makes the checkers that are no Python functions."""
        spec = assignment.spec
        self._programs = programs or {}
        self._prefix = f"_grader_assignment_{next(_serial_numbers)}_"
        self._paths: Mapping[str, str | None] = {
            "reference": spec.reference.python,
            "generators": spec.generators,
            "reader": spec.reader,
            "checkers": spec.checkers,
            "feedback": spec.feedback,
        }
        self._files = assignment.files
        self._data = {
            posixpath.normpath(path): content
            for name in (*spec.data, *spec.kit_data)
            for path, content in assignment.files.items()
            if path == name or path.startswith(f"{name.rstrip('/')}/")
        }
        self._lock = threading.RLock()

    def function(self, role: Role, name: str) -> Callable[..., Any]:
        if role == "checkers" and name in self._programs:
            return self._programs[name]()
        function = self.optional_function(role, name)
        if function is None:
            known = [key for key, value in vars(self._load(role)).items() if callable(value)]
            raise AssignmentError(
                f'{self._paths[role]} has no function "{name}"{did_you_mean(name, known)}'
            )
        return function

    def optional_function(self, role: Role, name: str) -> Callable[..., Any] | None:
        if self._paths[role] is None:
            return None
        function: Callable[..., Any] | None = getattr(self._load(role), name, None)
        return function if callable(function) else None

    @contextmanager
    def blamed(self, doing: str) -> Iterator[None]:
        """Turns an exception in the author's code into a message with its file and line."""
        try:
            yield
        except GraderError:
            raise
        except BadValue as error:
            raise AssignmentError(f"{doing}: {error}") from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}:{f.lineno}: " for f in frames if f.filename in self._files]
            raise AssignmentError(
                f"{doing}: {''.join(places[-1:])}{type(error).__name__}: {error}"
            ) from error

    def _load(self, role: str) -> ModuleType:
        with self._lock, self.blamed(f"loading {self._paths[role]}"):
            if self not in sys.meta_path:
                sys.meta_path.insert(0, self)
            return import_module(self._prefix + role)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not fullname.startswith(self._prefix):
            return None
        role, *inner = fullname.removeprefix(self._prefix).split(".")
        stem = "/".join([(self._paths[role] or "").rstrip("/"), *inner])
        for origin in (f"{stem}/__init__.py", f"{stem}.py", stem):
            if origin in self._files:
                is_package = origin.endswith("__init__.py")
                return ModuleSpec(fullname, self, origin=origin, is_package=is_package)
        return None

    def get_data(self, path: str) -> bytes:
        if (name := posixpath.normpath(path)) not in self._data:
            raise FileNotFoundError(
                f'"{path}" is not among the data files{did_you_mean(name, self._data)}. List it '
                'under "data", or under "kit_data" if a student kit needs it'
            )
        return self._data[name]

    def exec_module(self, module: ModuleType) -> None:
        origin = str(module.__spec__ and module.__spec__.origin)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(compile(self._files[origin], origin, "exec"), vars(module))

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        """Lets one module reach another by its role, as in `import reference`."""
        if level == 0 and self._paths.get(name.partition(".")[0]):
            name = self._prefix + name
        return builtins.__import__(name, globals, locals, fromlist, level)
