"""The builds of a class's submissions, kept so that a regrade need not compile them again."""

import pickle
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from grader.basics.storage import digest, read_cached, write_cached
from grader.sandbox.protocol import Command, Execution, Run

# What becomes of each submission's builds. To reuse them is to store them too.
BuildPolicy = Literal["discard", "store", "reuse"]
# For one submission. Older builds, made with other flags or headers, drop out.
MAX_COMMANDS = 40
_KIND = "submission-builds"


@contextmanager
def cached_builds(key: str, run: Run, *, reuse: bool) -> Iterator[Run]:
    """Like `run`, for commands that only build. Successes are stored together under `key`."""
    stored = read_cached(_KIND, key) if reuse else None
    known: dict[str, Execution] = pickle.loads(zlib.decompress(stored)) if stored else {}
    made: dict[str, Execution] = {}

    def make(command: Command) -> Execution:
        name = _digest_of(command)
        if name in known:
            return known[name]
        execution = run(command)
        if execution.succeeded:
            made[name] = execution
        return execution

    yield make
    if made:
        newest = dict([*known.items(), *made.items()][-MAX_COMMANDS:])
        write_cached(_KIND, key, zlib.compress(pickle.dumps(newest), level=1))


def _digest_of(command: Command) -> str:
    settings = (command.argv, command.limits, command.collect, sorted(command.environment.items()))
    files = (part for item in sorted(command.files.items()) for part in item)
    return digest(repr(settings), command.stdin, *files)
