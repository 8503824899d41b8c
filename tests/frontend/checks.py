"""Runs djLint on templates, Biome on scripts and stylesheets, and TypeScript on scripts.

ESLint checks all scripts and stylesheets, exempt ones too, against the oldest supported browsers.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.frontend import node_tools

HERE = Path(__file__).parent
PATTERNS = ("templates/**/*.html", "*/static/**/*.js", "*/static/**/*.mjs", "*/static/**/*.css")
TV_TEMPLATE = "templates/league/live/tv_base.html"
# A season's recap is shown on TVs too, though it is an ordinary page.
RECAP_SCRIPT = "league/stories/paging.js"


def read_exempt_names():
    lines = (HERE / "exempt.txt").read_text(encoding="utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


def check_project(root, exempt, *, fix=False, no_skips=False):
    """Prints what is wrong with the files that are not exempt, and returns whether all passed."""
    found = {path.relative_to(root).as_posix() for each in PATTERNS for path in root.glob(each)}
    names = sorted(found - exempt)
    templates = [name for name in names if name.endswith(".html")]
    static_files = [name for name in names if name not in templates]
    scripts = [name for name in static_files if not name.endswith(".css")]

    problems = {
        "exempt.txt": "\n".join(
            f"{name} does not exist. Remove it from tests/frontend/exempt.txt."
            for name in sorted(exempt - found)
        ),
        "djLint": _run_djlint(root, templates, fix),
    }
    if obstacle := node_tools.prepare():
        print(f"Skipped the checks of scripts and stylesheets. {obstacle}")
        problems["--no-skips"] = "A check was skipped." if no_skips else ""
    else:
        problems["Biome"] = _run_biome(root, static_files, fix)
        problems["TypeScript"] = _run_tsc(root, scripts, exempt)
        problems["oldest browsers"] = _run_eslint(root, found)

    for check, output in problems.items():
        if output:
            print(f"-- {check}\n{output}")
    if problems["djLint"] or problems.get("Biome"):
        print("To format the files, run: python -m tests.frontend --fix")
    print(f"Front-end files: {len(names)} to check, {len(found & exempt)} exempt.")
    return not any(problems.values())


def _run_djlint(root, names, fix):
    if not names:
        return ""
    djlint = [sys.executable, "-m", "djlint", "--configuration", HERE / "djlint.toml", *names]
    if fix:
        # A run of its own, because djLint fails whenever it changes a file.
        _output_if_failed([*djlint, "--reformat"], root)
    return _output_if_failed([*djlint, "--check", "--lint"], root)


def _run_biome(root, names, fix):
    if not names:
        return ""
    options = ["--config-path", HERE / "biome.json", "--error-on-warnings", "--colors=off"]
    if fix:
        options.append("--write")
    return _output_if_failed([*node_tools.command("biome"), "check", *options, *names], root)


def _run_tsc(root, names, exempt):
    if not names:
        return ""
    project = {
        "extends": str(HERE / "tsconfig.json"),
        # The site serves every app's static folder at one address, and imports rely on that.
        "compilerOptions": {"rootDirs": [str(folder) for folder in root.glob("*/static")]},
        "files": [str(HERE / "globals.d.ts"), *(str(root / name) for name in names)],
    }
    with TemporaryDirectory() as folder:
        path = Path(folder, "tsconfig.json")
        path.write_text(json.dumps(project), encoding="utf-8")
        command = [*node_tools.command("tsc"), "--project", path, "--pretty", "false"]
        output = _output_if_failed(command, root)
    # tsc also checks whatever a file imports, and has no option to leave a file out.
    # Each error begins "path(line,column): ", and any further lines of it are indented.
    errors = re.split(r"\n(?=\S)", output)
    return "\n".join(error for error in errors if error.partition("(")[0] not in exempt)


def _run_eslint(root, found):
    names = sorted(name for name in found if not name.endswith(".html"))
    if not names:
        return ""
    template = (root / TV_TEMPLATE).read_text(encoding="utf-8") if TV_TEMPLATE in found else ""
    on_a_tv = {*re.findall(r"{% static '(.+?)'", template), RECAP_SCRIPT}
    tv_files = [name for name in names if name.partition("/static/")[2] in on_a_tv]
    config = HERE / "compatibility" / "eslint.config.cjs"
    command = [*node_tools.command("eslint"), "--config", config, "--no-color", *names]
    return _output_if_failed(
        command, root, NODE_PATH=str(node_tools.MODULES), TV_FILES=json.dumps(tv_files)
    )


def _output_if_failed(command, root, **environment):
    result = subprocess.run(
        command,
        cwd=root,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if result.returncode == 0:
        return ""
    return result.stdout.strip() or f"It ended with status {result.returncode}."
