"""Where the files that ship with the harness are, in a checkout and in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
BUILT_IN_ASSIGNMENTS = DATA / "cases"
TEMPLATES = DATA / "templates"
DOCKERFILE = DATA / "Dockerfile"
LOCK_FILE = DATA / "requirements-kit.lock"
RUNTIME = PACKAGE / "languages" / "c" / "runtime"
