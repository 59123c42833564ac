"""Whether this machine has the Debian packages that an assignment names."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence

from grader.errors import SandboxError
from grader.sandbox.install_hints import install_command
from grader.sandbox.session import SYSTEM_PATH

ASSUME_VARIABLE = "GRADER_ASSUME_PACKAGES"
_FIELDS = r"${db:Status-Status}\t${Version}\t${Package},${Provides}\n"


def require_packages(packages: Sequence[str]) -> list[str]:
    """Their versions. Without one of them right work would not build, so that is an error."""
    if os.environ.get(ASSUME_VARIABLE):
        return []
    installed = _installed()
    if not (missing := [name for name in packages if name not in installed]):
        return [installed[name] for name in packages]
    remedy = (
        f"Run `{install_command('apt-get', missing)}`"
        if installed
        else f"This system has no Debian packages: install the like, and set {ASSUME_VARIABLE}=1"
    )
    raise SandboxError(
        f"The assignment needs packages that are not installed: {', '.join(missing)}. "
        f"{remedy}. `--sandbox docker` installs them by itself."
    )


def _installed() -> dict[str, str]:
    query = shutil.which("dpkg-query", path=SYSTEM_PATH)
    if query is None:
        return {}
    argv = [query, "--show", "--showformat", _FIELDS]
    listing = subprocess.run(argv, capture_output=True, text=True, check=False).stdout
    return {
        name.split()[0]: version
        for version, names in re.findall(r"^installed\t(.*)\t(.*)$", listing, re.MULTILINE)
        for name in names.split(",")
        if name.strip()
    }
