"""One session's container: how it is locked down, labelled and removed."""

import os
import secrets
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from docker import APIClient
from docker.errors import APIError
from docker.types import LogConfig, Ulimit

from grader.sandbox.docker.engine import ENGINE_ERRORS, DockerEngine, engine_errors
from grader.sandbox.docker.stream import AttachedStream
from grader.sandbox.exposure import SYSTEM_TOOLCHAIN
from grader.sandbox.program import PRIVATE_DISK, stranger_id, supervisor_arguments
from grader.sandbox.session import SYSTEM_PATH
from grader.sandbox.wire import linux_signal_names

MACHINE_LABEL = "refgrader.machine"
PROCESS_LABEL = "refgrader.process"
# These stand behind the supervisor's own limits, which give the verdicts.
DISK_MB = 1024
MEMORY_MB = 4096
SPARE_MEMORY_MB = DISK_MB + 512
TASKS = 4096
OPEN_FILES = 1024
# A container that has not run for this long was left by somebody, on whatever machine.
ABANDONED_AFTER_SECONDS = 3600
REMOVAL_SECONDS = 30
CONFLICT = 409


class ContainerLink:
    search_path = SYSTEM_PATH
    protections: tuple[str, ...] = (
        "no network",
        "its own processes and files (container)",
        "a read-only root",
        "an unprivileged user without capabilities",
    )

    def __init__(self, engine: DockerEngine, image: str) -> None:
        self.signal_names: Mapping[int, str] = linux_signal_names()
        self._client = engine.connect()
        self._memory_mb = MEMORY_MB
        # Named in advance, so that it can be removed even if its creation is interrupted.
        self._name = f"refgrader-{secrets.token_hex(8)}"
        try:
            with engine_errors("start a container"):
                self._create(image)
                # Attaching first loses no output. Podman would otherwise take two bytes of our
                # binary input for the keys that detach a terminal.
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1, "detachKeys": ""}
                self._stream = AttachedStream(self._client.attach_socket(self._name, streams))
                self._client.start(self._name)
        except BaseException:
            remove_container(self._client, self._name)
            self._client.close()
            raise

    def send(self, data: bytes) -> None:
        self._stream.send(data)

    def read(self, size: int) -> bytes:
        return self._stream.read(size)

    def reserve_memory(self, megabytes: int) -> None:
        if megabytes + SPARE_MEMORY_MB > self._memory_mb:
            self._memory_mb = megabytes + SPARE_MEMORY_MB
            limit = self._memory_mb << 20
            # Some engines cannot. A command that then meets the old limit is a machine fault.
            with suppress(APIError):
                self._client.update_container(self._name, mem_limit=limit, memswap_limit=limit)

    def error_output(self) -> str:
        said = self._stream.stderr.decode(errors="replace").strip()
        return said or "the container was stopped, or the engine went away"

    def hang_up(self) -> None:
        self._stream.shut()

    def release(self) -> None:
        remove_container(self._client, self._name)
        self._stream.close()
        self._client.close()

    def _create(self, image: str) -> None:
        user = stranger_id()
        host_config = self._client.create_host_config(
            # With stdin_open and without detach, stdin closes when the harness goes away. The
            # supervisor then ends, and the engine removes the container.
            auto_remove=True,
            network_mode="none",
            ipc_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=MEMORY_MB << 20,
            memswap_limit=MEMORY_MB << 20,
            pids_limit=TASKS,
            # Podman's own defaults are more than some hosts allow, and then nothing starts.
            ulimits=[
                Ulimit(name="nofile", soft=OPEN_FILES, hard=OPEN_FILES),
                Ulimit(name="nproc", soft=TASKS, hard=TASKS),
            ],
            tmpfs={PRIVATE_DISK: f"rw,exec,nosuid,nodev,mode=1777,size={DISK_MB}m"},
            log_config=LogConfig(type="none"),
        )
        self._client.create_container(
            image,
            supervisor_arguments(PRIVATE_DISK, SYSTEM_TOOLCHAIN, confined=True, private_disk=True),
            name=self._name,
            hostname="sandbox",
            user=f"{user}:{user}",
            stdin_open=True,
            network_disabled=True,
            labels={MACHINE_LABEL: machine_name(), PROCESS_LABEL: str(os.getpid())},
            host_config=host_config,
            use_config_proxy=False,
        )


def machine_name() -> str:
    """Names the place in which our process id means us."""
    with suppress(OSError):
        return f"{socket.gethostname()} {Path('/proc/self/ns/pid').readlink()}"
    return socket.gethostname()


def remove_container(client: APIClient, name: str) -> None:
    """An engine that is away cannot be helped: a later run removes what it kept."""
    with suppress(*ENGINE_ERRORS):
        try:
            client.remove_container(name, force=True)
        except APIError as error:
            if error.status_code == CONFLICT:
                client.wait(name, timeout=REMOVAL_SECONDS, condition="removed")


def remove_abandoned_containers(engine: DockerEngine) -> None:
    """A run that is killed between creating a container and starting it leaves it behind."""
    with engine.connect() as client, engine_errors("list containers"):
        for container in client.containers(all=True, filters={"label": MACHINE_LABEL}):
            labels = container["Labels"]
            orphaned = labels[MACHINE_LABEL] == machine_name() and _is_gone(labels[PROCESS_LABEL])
            old = time.time() - container["Created"] > ABANDONED_AFTER_SECONDS
            if orphaned or (old and container["State"] in ("created", "exited", "dead")):
                remove_container(client, container["Id"])


def _is_gone(pid: str) -> bool:
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return True
    except (PermissionError, ValueError):
        pass
    return False
