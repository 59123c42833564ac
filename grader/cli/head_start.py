"""Starting a check's slowest tool while Python is still importing the rest of grader.

valgrind takes about as long to start as those imports do. So a check notes how it started valgrind,
and the next one like it does that first. The process is used only if the very same command is
wanted again, so a stale note costs nothing but time.
"""

import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from grader.basics.code_digest import judging_code_digest
from grader.basics.storage import digest, read_cached, write_cached
from grader.errors import GraderError
from grader.sandbox.choose import choose_sandbox
from grader.sandbox.protocol import Command, Sandbox, Session

_KIND = "head-starts"


@dataclass
class HeadStart:
    key: str
    # The value of `--sandbox`, and the commands that were started in it.
    note: tuple[str, Sequence[Command]] = ("", ())
    sandbox: Sandbox | None = None
    session: Session | None = None

    def remember(self, choice: str, commands: Sequence[Command]) -> None:
        if (commands or self.note[1]) and (choice, commands) != self.note:
            self.note = (choice, commands)
            write_cached(_KIND, self.key, pickle.dumps(self.note))


@contextmanager
def head_start(arguments: Sequence[str]) -> Iterator[HeadStart]:
    """`arguments` follow `check`. Checks are alike if they differ only in paths after the first."""
    words = [*arguments[:1], *(w for w in arguments[1:] if not _is_path(w))]
    start = HeadStart(digest(judging_code_digest(), *words))
    with ExitStack() as stack:
        if stored := read_cached(_KIND, start.key):
            start.note = choice, commands = pickle.loads(stored)
            # The check itself meets the same fault, and reports it in its place.
            with suppress(GraderError):
                if commands:
                    start.sandbox = choose_sandbox(choice, allow_unprotected=True)
                    session = stack.enter_context(start.sandbox.session())
                    for command in commands:
                        session.anticipate(command)
                    start.session = session
        yield start


def _is_path(word: str) -> bool:
    return os.sep in word or os.path.exists(word)  # noqa: PTH110
