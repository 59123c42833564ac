"""Sessions in containers, one container each."""

import copy
import threading
from collections.abc import Sequence

from grader.sandbox.docker.container import ContainerLink, remove_abandoned_containers
from grader.sandbox.docker.engine import REMEDY, DockerEngine
from grader.sandbox.docker.image import ensure_image, image_with, packages_in_image
from grader.sandbox.protocol import Supply
from grader.sandbox.session import Link, SupervisedSandbox, SupervisedSession


class DockerSandbox(SupervisedSandbox):
    name = "docker"
    remedy = REMEDY

    def __init__(self, engine: DockerEngine, *, progress: bool) -> None:
        super().__init__()
        self._engine, self._progress = engine, progress
        remove_abandoned_containers(engine)
        self._image = ensure_image(engine, progress=progress)

    def fingerprint(self, tools: Sequence[str]) -> str:
        return self._image

    def _provide(self, packages: Sequence[str]) -> None:
        if further := [name for name in packages if name not in packages_in_image()]:
            self._image = ensure_image(self._engine, further, progress=self._progress)

    def with_supply(self, supply: Supply) -> "tuple[DockerSandbox, str]":
        supplied = copy.copy(self)
        supplied._image, folder = image_with(self._engine, self._image, supply)
        return supplied, folder

    def _connect(self) -> Link:
        return ContainerLink(self._engine, self._image)

    def _dispose(self, session: SupervisedSession) -> None:
        """Removal overlaps with what the caller does next. Python waits for it before it exits."""
        session.hang_up()
        try:
            threading.Thread(target=super()._dispose, args=(session,), daemon=False).start()
        except RuntimeError:
            super()._dispose(session)
