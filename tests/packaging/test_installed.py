"""The package as users install it, run far from the checkout."""

import json
import shutil
import sys
import sysconfig
import zipfile

import pytest

from tests.bundle.support import MODEL_POKER, files_of, make_bundle, shell
from tests.support import ROOT, needs

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("packaging"), needs("git")]

PYTHON = f"'{sys.executable}'"


def succeed(script, cwd, **variables):
    done = shell(script, cwd, **variables)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the checkout as it is now, with changes that are not yet committed."""
    copy = tmp_path_factory.mktemp("packaging") / "repository"
    ignored = [".git", *(line.strip("/") for line in (ROOT / ".gitignore").read_text().split())]
    # Only at the top, since the source has a folder called `build`. Git leaves out the rest.
    shutil.copytree(ROOT, copy, ignore=lambda folder, _: ignored * (folder == str(ROOT)))
    identity = "-c user.name=Tests -c user.email=tests@example.edu"
    succeed(f"git init -q && git add -A && git {identity} commit -qm Snapshot", copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository):
    # By way of a source archive, so that one is proved complete too.
    succeed(f"{PYTHON} -m build --no-isolation --outdir ../dist .", repository)
    (built,) = (repository.parent / "dist").glob("*.whl")
    return built


def install(requirement, folder, options=""):
    succeed(f"{PYTHON} -m venv --without-pip installed", folder)
    pip = f"{PYTHON} -m pip --python installed/bin/python install --quiet --no-compile {options}"
    succeed(f"{pip} --constraint '{ROOT}/requirements.lock' '{requirement}'", folder)
    where = succeed("installed/bin/python -c 'import grader; print(grader.__file__)'", folder)
    assert where.startswith(str(folder))


def assert_check_works(folder):
    shutil.copy(MODEL_POKER, folder)
    succeed("installed/bin/grader check poker poker.c --out out", folder, GRADER_CACHE="cache")
    results = json.loads((folder / "out" / "results.json").read_text())
    assert (results["score"], results["extra_data"]["status"]) == (90, "graded")
    assert "<html" in (folder / "out" / "report.html").read_text()


def test_the_wheel_claims_one_top_level_name(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"grader"}
    assert not [name for name in names if "__pycache__" in name]


def test_installed_from_a_wheel_it_checks_and_bundles(wheel, tmp_path):
    install(wheel, tmp_path)
    assert_check_works(tmp_path)
    for audience in ("gradescope", "students"):
        succeed(
            f"installed/bin/grader bundle poker --for {audience}", tmp_path, GRADER_CACHE="cache"
        )
    from_checkout = make_bundle("poker", "gradescope", tmp_path / "from-checkout.zip")
    assert files_of(tmp_path / "poker-gradescope.zip") == files_of(from_checkout)
    kit = files_of(tmp_path / "poker-students.zip")
    assert "check.py" in kit
    assert not [name for name in kit if "/data/cases/" in name or "/data/reference/" in name]


def test_installed_from_a_git_url_it_checks(repository, tmp_path):
    # The wheel's test proves the dependencies, so these are borrowed.
    install(f"git+{repository.as_uri()}", tmp_path, "--no-deps")
    (packages,) = tmp_path.glob("installed/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert_check_works(tmp_path)
