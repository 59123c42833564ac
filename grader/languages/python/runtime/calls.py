"""The jobs on a submission: loading it, calling its functions, and running it under a recorder.

Calls and replies are rows of `assignment/values/wire.py`.
"""

from __future__ import annotations

import io
import os
import re
import sys
import time
from importlib import import_module

from grader.assignment.values.plain_json import ABSENT, Described, dumps, loads
from grader.languages.python.runtime.folder import read, write
from grader.languages.python.runtime.jobs import Host, exit_status_of, text_stream
from grader.languages.python.runtime.program import run_as_main
from grader.languages.python.runtime.recorder import Recorder
from grader.languages.python.runtime.surroundings import reseed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKEN = re.compile(rb"[\x80-\x82][^\xfe]*\xfe|.", re.DOTALL)
_NULL = b"\x83"


def main() -> None:
    host = Host()
    host.enter(os.path.dirname(host.request["program"]))
    works = {"load": load, "calls": make_calls, "run": run_program}
    host.serve(lambda job: works[job["kind"]](host, job))


def load(host: Host, job: dict[str, Any]) -> None:
    try:
        for name in host.request["sources"]:
            host.code_of(name)
        modules = [import_module(name) for name in host.request["modules"]]
    except BaseException as error:
        host.tell(b"x", host.describe(error))
        return
    functions = host.request["functions"]
    host.tell(b"m", [f["symbol"] for f in functions if not _is_defined(modules, f)])


def make_calls(host: Host, job: dict[str, Any]) -> None:
    request = host.request
    modules = [import_module(name) for name in request["modules"]]
    recorder = Recorder(host, job["max_steps"]) if "max_steps" in job else None
    handles: dict[int, Any] = {}
    for row in job["rows"].split(b"\xff")[:-1]:
        tokens = _TOKEN.findall(row)
        function = request["functions"][_integer(tokens[0])]
        inputs = {
            name: loads(token[1:-1]) if token[0] == 0x82 else handles.get(_integer(token))
            for name, token in zip(function["inputs"], tokens[1:])
        }
        if job["independent"]:
            reseed()
        host.allow(min(request["call_seconds"], request["job_seconds"] - time.process_time()))
        host.printed.kept = bytearray() if "printed" in function["outputs"] else None
        if recorder:
            recorder.start()
        try:
            result = _call(modules, function, inputs)
            if function["keeps_handle"]:
                handles[_integer(tokens[-1])] = result
            reply = _reply(host, function, inputs, result)
        except SystemExit:
            raise
        except BaseException as error:
            facts = host.describe(error)
            if job.get("explain"):
                host.tell(b"x", facts)
            text = "\t".join(facts["types"]) + "\n" + facts["message"][:200]
            reply = b"\x84" + text.encode(errors="replace") + b"\xfe"
        if recorder:
            recorder.stop()
        host.send(b"r", reply)


def run_program(host: Host, job: dict[str, Any]) -> None:
    name = host.request["program"]
    for path, content in job["files"].items():
        write(path, content)
    streams = [f"{host.root}.grader/stream-{number}" for number in (0, 1)]
    for number, path in enumerate(streams):
        write(path, b"" if number else job["stdin"])
        os.dup2(os.open(path, os.O_RDWR), number)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0)), "utf-8", "surrogateescape")
    sys.stdout = text_stream(io.FileIO(1, "w", closefd=False))
    sys.argv = [name, *job["args"]]
    recorder, status = Recorder(host, job["max_steps"], with_writers=job["writers"]), 0
    host.allow(host.request["call_seconds"])
    recorder.start()
    try:
        run_as_main(host.code_of(name))
    except SystemExit as error:
        status = exit_status_of(error)
    except BaseException as error:
        recorder.stop()
        host.tell(b"x", host.describe(error))
        return
    recorder.stop()
    # Files that the program left open are written when it ends.
    vars(sys.modules["__main__"]).clear()
    paths = {"": streams[1], **{path: path for path in job["collect"] if os.path.isfile(path)}}
    most = host.request["output_bytes"]
    host.tell(b"o", [status, {n: read(path, most).decode("latin-1") for n, path in paths.items()}])


def _integer(token: bytes) -> int:
    return -1 if token == _NULL else token[0] if len(token) == 1 else int(token[1:-1])


def _is_defined(modules: list[Any], function: dict[str, Any]) -> bool:
    """An attribute may exist only on objects, so its class is enough."""
    top, _, member = function["symbol"].partition(".")
    found = [getattr(module, top) for module in modules if hasattr(module, top)]
    return bool(found) and (not member or function["attribute"] or hasattr(found[0], member))


def _call(modules: list[Any], function: dict[str, Any], inputs: dict[str, Any]) -> Any:
    top, _, member = function["symbol"].partition(".")
    given = list(inputs.items())
    if function["is_method"]:
        target = getattr(given.pop(0)[1], member)
    else:
        target = getattr(next((m for m in modules if hasattr(m, top)), modules[0]), top)
        target = getattr(target, member) if member else target
    if function["attribute"]:
        return target
    in_order, by_name, has_gap = [], {}, False
    for name, value in given:
        if type(value) is Described and value == ABSENT:
            has_gap = True
        elif has_gap or name in function["by_name"]:
            by_name[name] = value
        else:
            in_order.append(value)
    return target(*in_order, **by_name)


def _reply(host: Host, function: dict[str, Any], inputs: dict[str, Any], result: Any) -> bytes:
    printed = (host.printed.kept or b"").decode(errors="replace")
    values = {**inputs, "result": result, "printed": printed}
    return b"".join(
        (_NULL if result is None else b"\x01")
        if name == "result" and function["keeps_handle"]
        else b"\x82%s\xfe" % dumps(values[name]).encode()
        for name in function["outputs"]
    )
