"""The sandbox image: named by its content, and built on first use."""

import fcntl
import io
import json
import os
import re
import tarfile
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from docker import APIClient
from docker.auth import AuthConfig
from docker.credentials import StoreError
from docker.errors import DockerException, NotFound

from grader.basics.resources import DOCKERFILE
from grader.basics.storage import cache_folder, digest
from grader.basics.text import printable
from grader.sandbox.docker import ImageNotBuilt
from grader.sandbox.docker.engine import DockerEngine, engine_errors
from grader.sandbox.program import PRELOAD, SUPERVISOR, sources_of
from grader.sandbox.protocol import MAX_DISPOSABLE_SUPPLIES, Supply
from grader.sandbox.supplies import fill_for_all

REPOSITORY = "refgrader-sandbox"
DISPOSABLE_REPOSITORY = "refgrader-disposable"
BASE_VARIABLE = "GRADER_BASE_IMAGE"
NETWORK_VARIABLE = "GRADER_BUILD_NETWORK"
SILENT_BUILD_SECONDS = 900
LOG_LINES_KEPT = 8
# Podman counts stages too: "[1/2] STEP 2/3:".
_STEP = re.compile(r"(\[\d+/\d+\] )?step \d+/\d+", re.IGNORECASE)
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def context_files() -> dict[str, bytes]:
    """All that the engine is sent. The paths are those of a checkout, which builds it too."""
    return {"Dockerfile": DOCKERFILE.read_bytes()} | {
        f"grader/sandbox/{part}/{name}": content
        for part in (SUPERVISOR, PRELOAD)
        for name, content in sources_of(part).items()
    }


def packages_in_image() -> set[str]:
    commands = DOCKERFILE.read_text(encoding="utf-8").replace("\\\n", " ")
    return set(" ".join(re.findall(r"--no-install-recommends ([\w+. -]*)", commands)).split())


def image_tag(packages: Sequence[str] = ()) -> str:
    content = digest(os.environ.get(BASE_VARIABLE, ""), *context_files().values(), *packages)
    return f"{REPOSITORY}:{content[:16]}"


def find_image(engine: DockerEngine, packages: Sequence[str] = ()) -> str | None:
    """The image's id, if it is built."""
    return _id_of(engine, image_tag(packages))


def _id_of(engine: DockerEngine, tag: str) -> str | None:
    with engine.connect() as client, engine_errors("look for the sandbox image"):
        try:
            return str(client.inspect_image(tag)["Id"])  # type: ignore[no-untyped-call]
        except NotFound:
            return None


def ensure_image(engine: DockerEngine, packages: Sequence[str] = (), *, progress: bool) -> str:
    if image := find_image(engine, packages):
        return image
    with _progress_display(progress) as show, _one_builder_at_a_time(engine):
        if find_image(engine, packages) is None:
            with engine.connect() as client, engine_errors("build the sandbox image"):
                client._auth_configs = _Credentials(client._auth_configs)  # type: ignore[attr-defined]
                _build(client, packages, show)
    if image := find_image(engine, packages):
        return image
    raise ImageNotBuilt("Docker stopped before the sandbox image was built. Run this again.")


def image_with(engine: DockerEngine, image: str, supply: Supply) -> tuple[str, str]:
    """An image on top of that one, and the supply's folder in it. Its build needs no network."""
    repository = DISPOSABLE_REPOSITORY if supply.disposable else REPOSITORY
    tag = f"{repository}:{digest(image, supply.key)[:16]}"
    folder = f"/usr/local/lib/refgrader/{supply.key}"
    if found := _id_of(engine, tag):
        return found, folder
    finish = json.dumps(["sh", "-c", '"$@" || true', "sh", *supply.finish, folder])
    steps = f"FROM {image}\nCOPY supply {folder}\n"
    steps += f"USER 0\nRUN {finish}\nUSER 65534:65534\n" if supply.finish else ""
    with tempfile.TemporaryDirectory(prefix="refgrader-supply-") as context:
        Path(context, "Dockerfile").write_text(steps)
        fill_for_all(supply, Path(context, "supply"))
        with engine.connect() as client, engine_errors("add packages to the sandbox image"):
            client._auth_configs = _Credentials(client._auth_configs)  # type: ignore[attr-defined]
            events = client.build(
                context,
                tag=tag,
                network_mode="none",
                rm=True,
                forcerm=True,
                decode=True,
                timeout=SILENT_BUILD_SECONDS,
            )
            errors = [printable(event["error"]) for event in events if "error" in event]
            if supply.disposable:
                _remove_oldest_disposable(client)
    if found := _id_of(engine, tag):
        return found, folder
    raise ImageNotBuilt(f"Docker could not add packages to the sandbox image. {' '.join(errors)}")


def _remove_oldest_disposable(client: APIClient) -> None:
    images = sorted(client.images(DISPOSABLE_REPOSITORY), key=lambda image: -image["Created"])
    for image in images[MAX_DISPOSABLE_SUPPLIES:]:
        # One that a container uses stays until the next time.
        with suppress(DockerException):
            client.remove_image(image["Id"])


class _Credentials(AuthConfig):
    """The SDK reads every credential before a build. Docker Desktop leaves its store configured
    when it is removed, and the usual base image needs no login."""

    def get_all_credentials(self) -> Any:
        try:
            return super().get_all_credentials()  # type: ignore[no-untyped-call]
        except (StoreError, DockerException, ValueError):
            return dict(self.auths)


def _build(client: APIClient, packages: Sequence[str], show: Callable[[str], None]) -> None:
    arguments = {"BASE": os.environ.get(BASE_VARIABLE), "PACKAGES": " ".join(packages)}
    named = f", among them `build.packages` ({', '.join(packages)})" if packages else ""
    log: deque[str] = deque(maxlen=LOG_LINES_KEPT)
    for event in client.build(
        fileobj=_archive(context_files()),
        custom_context=True,
        target="sandbox",
        tag=image_tag(packages),
        buildargs={name: value for name, value in arguments.items() if value},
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
                f"base image ({BASE_VARIABLE} names another) and for Debian's packages{named}. "
                "It ended:\n" + "\n".join(f"  {line}" for line in log)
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
