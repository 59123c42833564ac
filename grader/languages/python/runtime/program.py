"""Runs a student's file as `python3 FILE ARGUMENTS` would. Its arguments: LIBRARIES FILE ..."""

from __future__ import annotations

import os
import sys

from grader.languages.python.runtime.surroundings import enter, import_ahead, read_source


def main() -> None:
    libraries, name = sys.argv[1:3]
    del sys.argv[:2]
    enter(os.path.dirname(name))
    import_ahead(libraries.split())
    try:
        run_as_main(compile(read_source(name), name, "exec", dont_inherit=True))
    except Exception as error:
        # Without our own frames, the traceback is the one that the student would see.
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        # Python would exit with 1, which a program may also do on purpose.
        os.abort()


def run_as_main(code: object) -> None:
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = sys.argv[0]
    exec(code, vars(module))  # type: ignore[arg-type]
