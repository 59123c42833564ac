"""What is particular to containers: finding an engine, the image, and removal."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from grader.errors import SandboxError
from grader.sandbox.choose import choose_sandbox, open_sandbox
from grader.sandbox.docker import ImageNotBuilt, image
from grader.sandbox.docker.container import MACHINE_LABEL, MEMORY_MB, PROCESS_LABEL, machine_name
from grader.sandbox.docker.discovery import Address, engine_addresses
from grader.sandbox.protocol import Command, Limits
from tests.sandbox.rig import containers_of, engine_client, eventually, new_marker
from tests.sandboxes import sandbox_or_skip
from tests.support import ROOT, needs


@pytest.fixture
def client():
    sandbox_or_skip("docker")
    with engine_client() as client:
        yield client


@pytest.fixture
def no_chosen_engine(tmp_path, monkeypatch):
    def forget():
        for name in ("DOCKER_HOST", "DOCKER_CONTEXT"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))

    return forget


@contextmanager
def relay_to(client, path):
    """A way to the real engine that can be cut, as if the engine had died."""
    connections = []

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def serve():
        with suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.socket(socket.AF_UNIX)
                connections.extend([near, far])
                far.connect(client._custom_adapter.socket_path)
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    def cut():
        for each in (listener, *connections):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    listener = socket.create_server(str(path), family=socket.AF_UNIX)
    threading.Thread(target=serve, daemon=True).start()
    try:
        yield cut
    finally:
        cut()


def running_container(client):
    eventually(lambda: len(containers_of(os.getpid())) == 1)
    return client.inspect_container(containers_of(os.getpid())[0]["Id"])


def test_a_container_is_locked_down_and_grows_with_its_commands(client):
    with sandbox_or_skip("docker").session() as session:
        found = running_container(client)
        host = found["HostConfig"]
        assert (host["NetworkMode"], host["ReadonlyRootfs"]) == ("none", True)
        assert (host["CapDrop"], host["Binds"], found["Mounts"]) == (["ALL"], None, [])
        assert int(found["Config"]["User"].split(":")[0]) > 0
        assert (host["Memory"], host["PidsLimit"] > 0) == (MEMORY_MB << 20, True)
        assert session.run(Command(("true",), Limits(memory_mb=8192))).succeeded
        assert running_container(client)["HostConfig"]["Memory"] > 8192 << 20


def test_the_image_is_built_from_the_supervisor_alone():
    names = set(image.context_files()) - {"Dockerfile"}
    assert {Path(name).parent.name for name in names} == {"supervisor", "preload"}


def test_the_next_run_clears_what_a_killed_one_left(client):
    with subprocess.Popen(["true"]) as ended:
        pass
    labels = [{MACHINE_LABEL: machine_name(), PROCESS_LABEL: str(pid)} for pid in (ended.pid, 1)]
    _, kept = (client.create_container(image.image_tag(), labels=each)["Id"] for each in labels)
    try:
        open_sandbox("docker")
        assert containers_of(ended.pid) == []
        assert client.inspect_container(kept)["State"]["Status"] == "created"
    finally:
        client.remove_container(kept)


def test_a_context_is_followed_and_a_dead_engine_is_a_machine_fault(
    client, public_folder, tmp_path, monkeypatch, no_chosen_engine
):
    meta = tmp_path / "contexts/meta" / hashlib.sha256(b"lab").hexdigest() / "meta.json"
    meta.parent.mkdir(parents=True)
    endpoint = {"Host": f"unix://{public_folder}/engine", "SkipTLSVerify": False}
    meta.write_text(json.dumps({"Name": "lab", "Metadata": {}, "Endpoints": {"docker": endpoint}}))
    (tmp_path / "config.json").write_text('{"currentContext": "lab"}')
    with relay_to(client, public_folder / "engine") as cut:
        no_chosen_engine()
        sandbox = choose_sandbox("auto", allow_unprotected=False)
        with sandbox.session() as session:
            assert (sandbox.name, session.run(Command(("true",))).succeeded) == ("docker", True)
            cut()
            with pytest.raises(SandboxError, match="engine is running"):
                session.run(Command(("sleep", "5")))
        with pytest.raises(SandboxError, match="could not start a container"), sandbox.session():
            pass
        sandbox.close()
    with pytest.raises(SandboxError, match='No Docker engine answers at the context "lab"'):
        open_sandbox("docker")
    monkeypatch.undo()
    eventually(lambda: not containers_of(os.getpid()))


def test_a_missing_context_is_not_taken_for_the_default(monkeypatch, no_chosen_engine):
    no_chosen_engine()
    monkeypatch.setenv("DOCKER_CONTEXT", "absent")
    with pytest.raises(SandboxError, match="no such context"):
        open_sandbox("docker")


def test_podmans_socket_is_found(public_folder, monkeypatch, no_chosen_engine):
    no_chosen_engine()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(public_folder))
    path = public_folder / "podman/podman.sock"
    path.parent.mkdir()
    assert Address(socket=path) not in engine_addresses()
    with socket.create_server(str(path), family=socket.AF_UNIX):
        assert Address(socket=path) in engine_addresses()


def test_the_sdk_is_not_imported_without_an_engine():
    program = (
        "import sys, grader.sandbox.choose as choose\n"
        "choose.engine_addresses = list\n"
        "choose.choose_sandbox('auto', allow_unprotected=True)\n"
        "sys.exit('docker' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def use_dockerfile(monkeypatch, tmp_path, step):
    text = f"FROM {image.image_tag()} AS sandbox\nRUN {step} # {new_marker()}\n"
    (tmp_path / "Dockerfile").write_text(text)
    monkeypatch.setattr(image, "DOCKERFILE", tmp_path / "Dockerfile")


@pytest.mark.slow
def test_a_failed_build_shows_its_log_and_auto_says_so(client, monkeypatch, tmp_path, capsys):
    use_dockerfile(monkeypatch, tmp_path, "echo no $((6 * 7)) packages; false")
    with pytest.raises(ImageNotBuilt, match="no 42 packages"):
        open_sandbox("docker", progress=False)
    assert choose_sandbox("auto", allow_unprotected=True).name != "docker"
    assert "Trying the other sandboxes" in capsys.readouterr().err


@pytest.mark.slow
def test_a_credential_store_that_is_gone_does_not_stop_the_build(client, monkeypatch, tmp_path):
    use_dockerfile(monkeypatch, tmp_path, "true")
    (tmp_path / "config.json").write_text('{"credsStore": "gone", "credHelpers": {"a.b": "gone"}}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    built = open_sandbox("docker", progress=False).fingerprint([])
    assert built == client.inspect_image(image.image_tag())["Id"]
    client.remove_image(image.image_tag())


@pytest.mark.slow
def test_an_assignments_packages_get_an_image_of_their_own(client):
    plain = sandbox_or_skip("docker")
    for sandbox, has_it in ((plain.with_packages(["hello"]), True), (plain, False)):
        with sandbox.session() as session:
            assert session.run(Command(("hello",))).succeeded == has_it


@pytest.mark.slow
def test_two_runs_that_need_the_image_at_once_share_one_build(client, monkeypatch, tmp_path):
    use_dockerfile(monkeypatch, tmp_path, "true")
    marks = []

    def open_one():
        marks.append(open_sandbox("docker", progress=False).fingerprint([]))

    threads = [threading.Thread(target=open_one) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    client.remove_image(image.image_tag())
    assert len(marks) == 2
    assert marks[0] == marks[1]


@pytest.mark.slow
@needs("docker")
def test_the_grader_image_grades_without_python_on_the_host(client, tmp_path, public_folder):
    context, tag = tmp_path / "context", f"refgrader-test:{new_marker()}"
    shutil.copytree(ROOT, context, ignore=shutil.ignore_patterns(".*", "tests", "examples", "out"))
    options = ["--network", os.environ.get(image.NETWORK_VARIABLE, "default")]
    options += ["--build-arg", "PIP_INDEX_URL"]
    if base := os.environ.get(image.BASE_VARIABLE):
        options += ["--build-arg", f"BASE={base}"]
    if certificates := os.environ.get("PIP_CERT"):
        shutil.copy(certificates, context / "certificates.pem")
        options += ["--build-arg", "PIP_CERT=/tmp/source/certificates.pem"]
    build = ["docker", "build", "--force-rm", "--target", "grader", "--tag", tag, *options, context]
    subprocess.run(build, check=True, env=os.environ | {"DOCKER_BUILDKIT": "0"})
    try:
        shutil.copy(ROOT / "reference/poker.c", public_folder)
        run = ["docker", "run", "--rm", "--network=none", "--user=1000"]
        run += ["--volume", f"{public_folder}:/work", tag]
        (public_folder / "out").mkdir()
        (public_folder / "out").chmod(0o777)
        subprocess.run([*run, "check", "poker", "poker.c", "--out", "out"], check=True)
    finally:
        client.remove_image(tag)
    results = (public_folder / "out/results.json").read_text()
    assert json.loads(results)["score"] == 90
    assert "seccomp" in results
