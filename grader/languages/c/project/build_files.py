"""Telling a Makefile or a CMake file by its name."""

import re

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
CMAKE_LISTS = "CMakeLists.txt"
_BUILD_FILE = re.compile(r"(?i)(.*/)?((gnu)?makefile[^/]*|[^/]*\.(mk|cmake)|CMakeLists\.txt)")


def is_build_file(path: str) -> bool:
    return _BUILD_FILE.fullmatch(path) is not None
