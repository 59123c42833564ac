"""Installing a `Supply` on this machine, where a sandbox's users can read it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from grader.basics.storage import cache_folder
from grader.errors import SandboxError
from grader.sandbox.protocol import MAX_DISPOSABLE_SUPPLIES, Supply

# Root's sandboxes run as other users, to whom its cache is closed.
ROOT_FOLDER = Path("/var/cache/refgrader")


def installed_folder(supply: Supply, search_path: str) -> Path:
    """It appears whole or not at all. Of several who install it at once, the first one wins."""
    top = ROOT_FOLDER if os.geteuid() == 0 else cache_folder()
    folder = top.resolve() / ("disposable" if supply.disposable else "packages") / supply.key
    if folder.is_dir():
        if supply.disposable:
            with suppress(OSError):
                os.utime(folder)
        return folder
    try:
        top.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.parent.mkdir(exist_ok=True)
        for path in (top, folder.parent) if top == ROOT_FOLDER else ():
            path.chmod(0o755)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            partial = Path(scratch, "supply")
            fill_for_all(supply, partial)
            if supply.finish:
                with suppress(OSError):
                    argv, environment = [*supply.finish, str(partial)], {"PATH": search_path}
                    subprocess.run(argv, capture_output=True, cwd="/", env=environment, umask=0o022)
            partial.rename(folder)
        if supply.disposable:
            _remove_least_used(folder.parent)
    except OSError as error:
        if not folder.is_dir():
            raise SandboxError(
                f"The assignment's packages could not be installed in {folder.parent}: "
                f"{error.strerror}. Make room there, or make it writable."
            ) from error
    return folder


def _remove_least_used(parent: Path) -> None:
    folders = sorted(parent.glob("[!.]*"), key=lambda path: -path.stat().st_mtime)
    for folder in folders[MAX_DISPOSABLE_SUPPLIES:]:
        shutil.rmtree(folder, ignore_errors=True)


def fill_for_all(supply: Supply, folder: Path) -> None:
    """Makes the folder, readable by every user whatever the umask."""
    folder.mkdir()
    supply.fill(folder)
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
