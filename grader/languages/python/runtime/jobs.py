"""The loop that gives each job a process of its own. `../host.py` is the other end.

The request comes on standard input. Standard output carries records: the request's token, a letter
for the kind, the content, a full stop and the byte 0xff, which occurs nowhere else. Sleep and
memory are left to the sandbox, which ends the whole command.

The kinds: `h` the host is up, `s` the jobs start, `p` printed bytes, `d` a job is done, `e` its
process has ended; `r` a reply, `x` an exception, `m` missing names, `t` a trace, `o` a run's
output; `l` a list of tests, `c` a file whose tests cannot be collected, `v` a test's verdict.
"""

from __future__ import annotations

import io
import json
import marshal
import os
import resource
import signal
import sys
from importlib.machinery import SourceFileLoader

from grader.languages.python.runtime.folder import Folder
from grader.languages.python.runtime.surroundings import enter, import_ahead, read_source, reseed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, TracebackType
    from typing import Any

MAX_PRINTED_BYTES = 4000
MAX_MESSAGE_CHARACTERS = 2000
MAX_FRAMES = 30
_SIGNAL_NAMES = {each.value: each.name for each in signal.Signals}


class Host:
    def __init__(self) -> None:
        self.request: dict[str, Any] = marshal.loads(sys.stdin.buffer.read())
        self._channel = os.dup(1)
        self._token: bytes = self.request["token"]
        self._compiled: dict[str, CodeType] = {}
        self._scale = 1.0
        self.root = os.getcwd() + "/"
        self._null = os.open(os.devnull, os.O_RDWR)
        for number in (0, 1):
            os.dup2(self._null, number)
        self.printed = Printed(self)
        sys.stdout = text_stream(self.printed)

    def enter(self, folder: str = "", needed: tuple[str, ...] = ()) -> None:
        """Readies the student's modules, and runs none of their code.

        A missing package ends the host before it is up, which counts as the machine's fault.
        """
        for path in enter(folder):
            os.listdir(path)
        for name in needed:
            __import__(name)
        import_ahead(self.request["libraries"])
        for name in self.request["sources"]:
            try:
                self.compile(name, read_source(name))
            except Exception:  # Importing it will say what is wrong.
                continue
        original, compiled = SourceFileLoader.get_code, self._compiled

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            return compiled.get(loader.path) or original(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        # Until here, standard error says why the host did not come up.
        os.dup2(self._null, 2)
        sys.stderr = text_stream(Printed(self))
        self.send(b"h", b"")

    def compile(self, name: str, text: str) -> CodeType:
        code = self._compiled[self.root + name] = compile(text, name, "exec", dont_inherit=True)
        return code

    def code_of(self, name: str) -> CodeType:
        return self._compiled.get(self.root + name) or self.compile(name, read_source(name))

    def send(self, kind: bytes, content: bytes) -> None:
        data = self._token + kind + content + b".\xff"
        while data:
            data = data[os.write(self._channel, data) :]

    def tell(self, kind: bytes, facts: Any) -> None:
        self.send(kind, json.dumps(facts).encode())

    def allow(self, seconds: float) -> None:
        """Sets the CPU time after which this process ends."""
        signal.setitimer(signal.ITIMER_PROF, max(seconds * self._scale, 0.001))

    def serve(self, work: Callable[[dict[str, Any]], None]) -> None:
        folder, slow = Folder(self.root), set(self.request["slow_groups"])
        self.send(b"s", b"")
        signal.setitimer(signal.ITIMER_PROF, 0)
        for job in self.request["jobs"]:
            self._scale = self.request["after_timeout"] if job["group"] in slow else 1
            if not (child := os.fork()):
                self._work_and_exit(work, job)
            _, status, usage = os.wait4(child, 0)
            killer = os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0
            is_late = killer in (signal.SIGPROF, signal.SIGXCPU)
            slow |= {job["group"]} if is_late else set()
            os.write(self._channel, b"\xff")
            name = killer and _SIGNAL_NAMES.get(killer, f"signal {killer}")
            seconds = usage.ru_utime + usage.ru_stime
            self.tell(b"e", [os.WEXITSTATUS(status), name, is_late, seconds])
            folder.restore()
        os._exit(0)

    def _work_and_exit(self, work: Callable[[dict[str, Any]], None], job: dict[str, Any]) -> None:
        status = 1
        try:
            seconds = self.request["job_seconds"]
            # For code that has switched the timer off.
            backstop = int(seconds * self._scale) + 2
            _, hard = resource.getrlimit(resource.RLIMIT_CPU)
            resource.setrlimit(resource.RLIMIT_CPU, (min(backstop, hard % 2**63), hard))
            self.allow(seconds)
            self.printed.room = MAX_PRINTED_BYTES
            reseed()
            if "edit" in job:
                self.compile(*job["edit"])
            work(job)
            self.send(b"d", b"")
        except SystemExit as error:
            status = exit_status_of(error)
        finally:
            os._exit(status)

    def describe(self, error: BaseException) -> dict[str, Any]:
        """An exception's types, its message, and the frames that lie in the folder."""
        try:
            message = str(error)[:MAX_MESSAGE_CHARACTERS]
        except Exception:
            message = ""
        frames = self._frames(error.__traceback__)
        if isinstance(error, SyntaxError) and error.filename:
            message = str(error.msg)
            frames.append([self.relative(error.filename), error.lineno or 1, ""])
        types = [each.__name__ for each in type(error).__mro__[:-1]]
        if len(frames) > MAX_FRAMES:
            frames = frames[: MAX_FRAMES // 2] + frames[-MAX_FRAMES // 2 :]
        return {"types": types, "message": message, "frames": frames}

    def relative(self, path: str) -> str:
        return path[len(self.root) :] if path.startswith(self.root) else path

    def _frames(self, traceback: TracebackType | None) -> list[list[Any]]:
        frames = []
        while traceback:
            code = traceback.tb_frame.f_code
            if (name := self.relative(code.co_filename))[:1] not in "/<.":
                frames.append([name, traceback.tb_lineno or 0, code.co_name])
            traceback = traceback.tb_next
        return frames


class Printed(io.RawIOBase):
    """A stream that passes its first bytes on, and never fills up."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.room = MAX_PRINTED_BYTES
        # Where a call's text is part of its answer.
        self.kept: bytearray | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if self.kept is not None:
            self.kept += data
        elif self.room > 0:
            self._host.send(b"p", bytes(data[: self.room]).replace(b"\xff", b"?"))
            self.room -= len(data)
        return len(data)


def text_stream(raw: Any) -> Any:
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)


def exit_status_of(error: SystemExit) -> int:
    return error.code & 0xFF if isinstance(error.code, int) else int(error.code is not None)
