"""The product works away from its checkout. Its dependencies are borrowed, to stay offline."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site import ROOT, Site, wait_until

A_SHORTER_DEMO = """
from games.tournaments import services
from getaway.database import migrating
migrating.make_ready()
services.DEMO_DEALS //= 100
services.start_demo()
print(services.__file__)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options)


@pytest.fixture
def source(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "dist")
    return Path(shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted))


def from_wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", source)
    return next((source / "dist").glob("*.whl"))


def from_git(source):
    if not shutil.which("git"):
        pytest.skip("Install git.")
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=All"]):
        run(*git, *step)
    return f"git+{source.as_uri()}"


def install(package, folder):
    """Returns the content of each of the product's files."""
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    run(*pip, "--no-build-isolation", "--target", folder, package)
    files = [each for each in folder.rglob("*") if each.is_file() and ".dist-info" not in str(each)]
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.slow
def test_git_and_a_wheel_install_the_same_demo_which_serves_styled_pages_and_plays(
    source, tmp_path
):
    home = tmp_path / "installed"
    assert install(from_git(source), tmp_path / "from-git") == install(from_wheel(source), home)
    shutil.rmtree(source)

    with Site(tmp_path, program=[home / "bin" / "getaway"], PYTHONPATH=str(home)) as site:
        assert site.python(A_SHORTER_DEMO).startswith(str(home))
        server = site.serve("--processes", 1, "--workers", 1, command="demo")
        files = re.findall(r'"(/static/[^"]+)"', site.get("/leagues/demo/"))
        assert any("--accent" in content for content in [site.get(file) for file in files])
        wait_until(lambda: "Final standings" in site.get("/tournaments/1/"), "the tournament")
        assert "Traceback" not in server.log.read_text()


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    for name in ("manage.py", "tests.py"):
        (tmp_path / name).write_text("import sys; print(sys.prefix, sys.argv[1:])")
    for name in ("requirements.txt", "requirements-test.txt"):
        (tmp_path / name).write_text("# nothing\n")
    return tmp_path


def launch(checkout, installer, *arguments):
    path = Path(sys.executable).parent if installer == "uv" else checkout
    offline = {"PATH": str(path), "PIP_NO_INDEX": "1", "UV_OFFLINE": "1", "UV_NO_CACHE": "1"}
    command = [sys.executable, checkout / "run", *arguments]
    return subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)


@pytest.mark.slow
def test_run_installs_what_is_needed_and_again_only_when_it_changes(checkout):
    runs = [launch(checkout, "uv", each) for each in ("demo", "demo", "test", "test")]
    (checkout / "requirements.txt").write_text("# still nothing\n")
    runs.append(launch(checkout, "uv", "demo"))

    installed = [re.findall(r"Installing (requirements\S*)", each.stderr) for each in runs]
    assert installed == [
        ["requirements.txt"],
        [],
        ["requirements-test.txt"],
        [],
        ["requirements.txt"],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_run_works_with_either_installer_and_blames_no_network_for_a_missing_wheel(
    checkout, installer
):
    result = launch(checkout, installer, "demo", "--port", "1")
    assert result.stdout == f"{checkout / '.venv'} ['demo', '--port', '1']\n"

    (checkout / "requirements.txt").write_text("--no-index\nnumba==0.68.1\n")
    result = launch(checkout, installer, "demo")
    assert (result.returncode, result.stdout) == (1, "")
    assert "A package has no build for Python" in result.stderr


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("NewConnectionError(…)\nNo matching distribution found for amqp", "Check the network"),
        ("connection broken by SSLError: CERTIFICATE_VERIFY_FAILED", "certificate"),
        ("Something new", "lines above"),
    ],
)
def test_run_names_the_cause_of_a_failed_install(said, cause):
    assert cause in runpy.run_path(str(ROOT / "run"))["cause_of"](said)


def test_the_tests_run_on_the_sites_own_versions_and_no_lock_names_an_index():
    site, tests = (
        (ROOT / name).read_text() for name in ("requirements.txt", "requirements-test.txt")
    )
    pins = [set(re.findall(r"(?m)^[\w-]+==\S+", each)) for each in (site, tests)]
    assert pins[0] < pins[1]
    assert "pytest" not in site
    assert "://" not in site + tests
