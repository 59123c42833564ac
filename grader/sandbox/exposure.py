"""Which of this machine's folders a sandbox shows: the toolchain's, less whatever is private."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader.basics.resources import DATA, PACKAGE
from grader.basics.storage import cache_folder
from grader.sandbox.session import SYSTEM_PATH

TOOL_PATH_VARIABLE = "GRADER_TOOL_PATH"
_TOOL_FOLDERS = ("bin", "lib", "lib32", "lib64", "libexec", "include")
SYSTEM_TOOLCHAIN = (
    *(f"{prefix}/{folder}" for prefix in ("", "/usr", "/usr/local") for folder in _TOOL_FOLDERS),
    "/usr/share",
    "/etc/alternatives",
    "/etc/clang",
    "/etc/ld.so.cache",
)


def tool_path(default: str = SYSTEM_PATH) -> str:
    """Where tools are looked for. A relative entry would find files in a command's folder."""
    entries = (os.environ.get(TOOL_PATH_VARIABLE) or default).split(os.pathsep)
    return os.pathsep.join(entry for entry in entries if entry.startswith("/")) or SYSTEM_PATH


def exposed_paths(search_path: str) -> list[Path]:
    """Files, folders and links. A folder that holds something private is given in pieces."""
    private = _private_folders()
    roots = [Path(name) for name in SYSTEM_TOOLCHAIN]
    for entry in search_path.split(os.pathsep):
        roots += _installation(Path(entry), private)
    roots += [root.resolve() for root in roots if root.is_symlink()]
    present = [root for root in dict.fromkeys(roots) if root.exists()]
    outermost = [root for root in present if not set(root.parents).intersection(present)]
    return list(_leaving_out(outermost, private))


def _private_folders() -> list[Path]:
    folders = [PACKAGE, DATA, cache_folder()]
    with suppress(RuntimeError):
        folders.append(Path.home())
    with suppress(OSError):
        folders.append(Path.cwd())
    return [folder.resolve() for folder in folders]


def _installation(folder: Path, private: Sequence[Path]) -> list[Path]:
    """A tool in PREFIX/bin needs the rest of PREFIX, unless that is more than a toolchain."""
    prefix = folder.parent
    if str(folder) in SYSTEM_TOOLCHAIN:
        return []
    too_wide = any(path.is_relative_to(prefix.resolve()) for path in private)
    return [prefix if folder.name == "bin" and not too_wide else folder]


def _leaving_out(paths: Iterable[Path], private: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        real = path.resolve()
        if path.is_symlink() or not any(secret.is_relative_to(real) for secret in private):
            yield path
        elif real not in private or str(path) in SYSTEM_TOOLCHAIN:
            # The second case is a run from inside a system folder, which must stay usable.
            with suppress(OSError):
                yield from _leaving_out(sorted(path.iterdir()), private)


def landlock_paths(exposed: Iterable[Path]) -> list[str]:
    """Landlock would follow a link, perhaps to something that was left out."""
    return [str(path) for path in exposed if not path.is_symlink()]
