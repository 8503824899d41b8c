"""The product works away from its checkout. Its dependencies are borrowed, to stay offline."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site import ROOT, Site, wait_until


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


@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_an_installed_demo_serves_styled_pages_and_finishes_a_tournament(package, source, tmp_path):
    home = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index"]
    run(*pip, "--no-build-isolation", "--target", home, package(source))
    shutil.rmtree(source)

    with Site(tmp_path, program=[home / "bin" / "getaway"], PYTHONPATH=str(home)) as site:
        assert site.python("import getaway; print(getaway.__file__)").startswith(str(home))
        site.serve(command="demo")
        files = re.findall(r'"(/static/[^"]+)"', site.get("/leagues/demo/"))
        assert any("--accent" in content for content in [site.get(file) for file in files])
        wait_until(lambda: "Final standings" in site.get("/tournaments/1/"), "the tournament")


@pytest.mark.slow
def test_run_installs_the_requirements_again_only_when_they_change(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    (tmp_path / "manage.py").write_text("import sys; print(sys.prefix, sys.argv[1:])")
    requirements = tmp_path / "requirements.txt"
    requirements.write_text("# nothing\n")
    command = [sys.executable, tmp_path / "run", "demo", "--port", "1"]

    first, second = run(*command), run(*command)
    requirements.write_text("# still nothing\n")
    third = run(*command)

    assert first.stdout == f"{tmp_path / '.venv'} ['demo', '--port', '1']\n"
    assert ["Installing" in each.stderr for each in (first, second, third)] == [True, False, True]
