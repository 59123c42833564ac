"""Connections to an engine, and its failures as SandboxError."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import docker
from docker.errors import APIError, DockerException
from urllib3.exceptions import HTTPError

from grader.errors import SandboxError
from grader.sandbox.docker.discovery import Address

PROBE_SECONDS = 30
REQUEST_SECONDS = 120
REMEDY = "Check that the engine is running and has disk space, or choose another --sandbox."
# The errors of `requests` are OSErrors. Streamed replies raise those of urllib3 instead.
ENGINE_ERRORS = (DockerException, OSError, HTTPError)


@dataclass(frozen=True)
class DockerEngine:
    address: Address
    api_version: str

    def connect(self) -> docker.APIClient:
        """A client of the caller's own: one cannot be shared by threads, or across a fork."""
        with engine_errors(f"reach the engine at {self.address}"):
            return _client(self.address, self.api_version, REQUEST_SECONDS)


def find_engine(addresses: Sequence[Address]) -> DockerEngine:
    complaints = []
    for address in addresses:
        try:
            with _client(address, "auto", PROBE_SECONDS) as client:
                return DockerEngine(address, client.api_version)
        except (*ENGINE_ERRORS, ValueError) as error:
            complaints.append(f"{address} ({explain(error)})")
    denied = any("Permission denied" in complaint for complaint in complaints)
    remedy = "Add your user to the `docker` group" if denied else "Start the engine"
    raise SandboxError(
        f"No Docker engine answers at {' or '.join(complaints)}. "
        f"{remedy}, or choose another --sandbox."
    )


@contextmanager
def engine_errors(action: str) -> Iterator[None]:
    try:
        yield
    except ENGINE_ERRORS as error:
        raise SandboxError(f"Docker could not {action}: {explain(error)}. {REMEDY}") from error


def explain(error: BaseException) -> str:
    """The engine's own words, or the system's from under the HTTP libraries' wrappings."""
    if isinstance(error, APIError) and error.explanation:
        return str(error.explanation).rstrip(". \n")
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, TimeoutError):
            return "timed out"
        if isinstance(cause, OSError) and cause.strerror:
            return str(cause.strerror)
        cause = cause.__cause__ or cause.__context__
    return str(error).rstrip(". \n")


def _client(address: Address, version: str, timeout: int) -> docker.APIClient:
    if address.socket:
        return docker.APIClient(f"unix://{address.socket}", version=version, timeout=timeout)
    if address.context is None:
        return docker.from_env(version=version, timeout=timeout).api
    # Left to itself, the SDK takes the default engine in place of a context that is missing.
    context = docker.ContextAPI.get_context(address.context)
    if context is None:
        raise DockerException("there is no such context")
    return docker.APIClient(
        context.Host, version=version, timeout=timeout, tls=context.TLSConfig or False
    )
