"""The sandbox image: named by its content, and built on first use."""

import fcntl
import io
import os
import re
import tarfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from docker import APIClient
from docker.errors import NotFound

from grader.basics.resources import DOCKERFILE
from grader.basics.storage import cache_folder, digest
from grader.basics.text import printable
from grader.sandbox.docker import ImageNotBuilt
from grader.sandbox.docker.engine import DockerEngine, engine_errors
from grader.sandbox.program import supervisor_sources

REPOSITORY = "refgrader-sandbox"
BASE_VARIABLE = "GRADER_BASE_IMAGE"
NETWORK_VARIABLE = "GRADER_BUILD_NETWORK"
SILENT_BUILD_SECONDS = 900
LOG_LINES_KEPT = 8
# Podman counts stages too: "[1/2] STEP 2/3:".
_STEP = re.compile(r"(\[\d+/\d+\] )?step \d+/\d+", re.IGNORECASE)
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def context_files() -> dict[str, bytes]:
    """All that the engine is sent. The paths are those of a checkout, which builds it too."""
    sources = supervisor_sources().items()
    return {"Dockerfile": DOCKERFILE.read_bytes()} | {
        f"grader/sandbox/supervisor/{name}": content for name, content in sources
    }


def image_tag() -> str:
    content = digest(os.environ.get(BASE_VARIABLE, ""), *context_files().values())
    return f"{REPOSITORY}:{content[:16]}"


def find_image(engine: DockerEngine) -> str | None:
    """The image's id, if it is built."""
    with engine.connect() as client, engine_errors("look for the sandbox image"):
        try:
            return str(client.inspect_image(image_tag())["Id"])  # type: ignore[no-untyped-call]
        except NotFound:
            return None


def ensure_image(engine: DockerEngine, *, progress: bool) -> str:
    if image := find_image(engine):
        return image
    with _progress_display(progress) as show, _one_builder_at_a_time(engine):
        if find_image(engine) is None:
            with engine.connect() as client, engine_errors("build the sandbox image"):
                _build(client, show)
    if image := find_image(engine):
        return image
    raise ImageNotBuilt("Docker stopped before the sandbox image was built. Run this again.")


def _build(client: APIClient, show: Callable[[str], None]) -> None:
    base = os.environ.get(BASE_VARIABLE)
    log: deque[str] = deque(maxlen=LOG_LINES_KEPT)
    for event in client.build(
        fileobj=_archive(context_files()),
        custom_context=True,
        target="sandbox",
        tag=image_tag(),
        buildargs={"BASE": base} if base else {},
        network_mode=os.environ.get(NETWORK_VARIABLE) or None,
        rm=True,
        forcerm=True,
        decode=True,
        timeout=SILENT_BUILD_SECONDS,
    ):
        text = event.get("error") or event.get("stream") or event.get("status") or ""
        for line in filter(str.strip, _COLOURS.sub("", text).splitlines()):
            log.append(printable(line.strip()))
            show(log[-1])
        if "error" in event:
            raise ImageNotBuilt(
                "The sandbox image could not be built. The first build needs the network, for the "
                f"base image ({BASE_VARIABLE} names another) and for Debian's packages. It ended:\n"
                + "\n".join(f"  {line}" for line in log)
            )


def _archive(files: dict[str, bytes]) -> io.BytesIO:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    buffer.seek(0)
    return buffer


@contextmanager
def _one_builder_at_a_time(engine: DockerEngine) -> Iterator[None]:
    """Two builds at once do no harm, so this is given up where the cache cannot be written."""
    with ExitStack() as stack:
        with suppress(OSError):
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            name = f"image-{digest(str(engine.address))}.lock"
            lock = stack.enter_context((cache_folder() / name).open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def _progress_display(wanted: bool) -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    console = Console(stderr=True, quiet=not wanted, highlight=False)
    console.print("Building the sandbox image. The first build takes a few minutes.")
    one_line = Column(no_wrap=True, ratio=1)
    columns = (
        SpinnerColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[step]}", markup=False),
        TextColumn("{task.description}", style="dim", markup=False, table_column=one_line),
    )
    live = console.is_terminal
    with Progress(*columns, console=console, transient=True, expand=True, disable=not live) as bar:
        task = bar.add_task("waiting for the engine", step="")

        def show(line: str) -> None:
            bar.update(task, description=line)
            if step := _STEP.match(line):
                bar.update(task, step=step[0], description=line[step.end() :].lstrip(" :"))
                if not live:
                    console.out(f"  {line[:96]}")

        yield show
