import pytest

from tests.frontend import node_tools
from tests.frontend.checks import check_project

pytestmark = pytest.mark.slow

SCRIPT, STYLESHEET, TEMPLATE = "app/static/app/new.js", "app/static/app/new.css", "templates/a.html"
GOOD = {
    SCRIPT: 'document.title = gettext("Hello");\n',
    STYLESHEET: "p {\n  color: red;\n}\n",
    TEMPLATE: "<div>\n  <p>{{ name }}</p>\n</div>\n",
}
BADLY_FORMATTED = {
    SCRIPT: "document.title   =   gettext('Hello')\n",
    STYLESHEET: "p{color:red}\n",
    TEMPLATE: "<div>\n<p>{{ name }}</p>\n        </div>\n",
}
OLD_SCRIPT = "other/static/other/old.js"
OLD_SOURCE = """// @ts-check
export const twice=(/** @type {number} */ n)=>2*n
export function untyped(a){debugger;return a==missing}
/** @type {(n: number) => void} */ export const twoLineError=(/** @type {string} */ s)=>{}
"""


@pytest.fixture
def check(tmp_path, capsys):
    """Checks a project of these files. Returns whether it passed, and what was printed."""

    def run(files, exempt=(), **options):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(source.encode())
        return check_project(tmp_path, set(exempt), **options), capsys.readouterr().out

    return run


@pytest.fixture
def tools():
    if obstacle := node_tools.prepare():
        pytest.skip(obstacle)


@pytest.mark.parametrize(
    ("name", "source", "finding"),
    [
        (SCRIPT, BADLY_FORMATTED[SCRIPT], "Formatter would have printed"),
        (SCRIPT, "const unused = 1;\n", "noUnusedVariables"),
        (SCRIPT, "document.title = gettext(1);\n", "TS2345"),
        (SCRIPT, 'document.title = getext("Hello");\n', "Cannot find name 'getext'"),
        (SCRIPT, "export const twice = (n) => 2 * n;\n", "implicitly has an 'any' type"),
        (STYLESHEET, BADLY_FORMATTED[STYLESHEET], "Formatter would have printed"),
        (STYLESHEET, "p {\n  colour: red;\n}\n", "noUnknownProperty"),
        (TEMPLATE, BADLY_FORMATTED[TEMPLATE], "1 file would be updated"),
        (TEMPLATE, '<img src="{{ address }}">\n', "H013"),
    ],
)
def test_a_new_file_with_a_fault_fails(tools, check, name, source, finding):
    passed, output = check({name: source})
    assert not passed
    assert finding in output


def test_fix_formats_new_files_and_leaves_exempt_ones_alone(tools, check, tmp_path):
    passed, output = check(BADLY_FORMATTED | {OLD_SCRIPT: OLD_SOURCE}, [OLD_SCRIPT], fix=True)
    assert passed, output
    assert {name: (tmp_path / name).read_text() for name in GOOD} == GOOD
    assert (tmp_path / OLD_SCRIPT).read_text() == OLD_SOURCE


def test_a_new_script_gets_an_exempt_ones_types_but_not_its_errors(tools, check):
    def check_call(argument):
        source = f'import {{ twice }} from "../other/old.js";\n\ntwice({argument});\n'
        return check({OLD_SCRIPT: OLD_SOURCE, SCRIPT: source}, [OLD_SCRIPT])

    passed, output = check_call("1")
    assert passed, output
    passed, output = check_call('"one"')
    assert (passed, "TS2345" in output, "old.js" in output) == (False, True, False)


def test_an_exempt_name_must_exist(check):
    passed, output = check({}, [TEMPLATE])
    assert not passed
    assert f"{TEMPLATE} does not exist" in output


def test_without_node_only_templates_are_checked(check, monkeypatch):
    monkeypatch.setenv("PATH", "")
    passed, output = check({SCRIPT: BADLY_FORMATTED[SCRIPT]})
    assert (passed, "Install Node.js" in output) == (True, True)
    assert not check({}, no_skips=True)[0]
    assert not check({TEMPLATE: BADLY_FORMATTED[TEMPLATE]})[0]
