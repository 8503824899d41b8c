import re
from pathlib import Path

import pytest

from tests.frontend import checks, node_tools
from tests.frontend.checks import TV_TEMPLATE, check_project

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


def write(root, files):
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(source.encode())


@pytest.fixture
def check(tmp_path, capsys):
    """Checks a project of these files. Returns whether it passed, and what was printed."""

    def run(files, exempt=(), **options):
        write(tmp_path, files)
        return check_project(tmp_path, set(exempt), **options), capsys.readouterr().out

    return run


@pytest.fixture
def tools():
    if obstacle := node_tools.prepare():
        pytest.skip(obstacle)


TOOLS = {
    "Biome": lambda root, names: checks._run_biome(root, names, fix=False),
    "djLint": lambda root, names: checks._run_djlint(root, names, fix=False),
    "TypeScript": lambda root, names: checks._run_tsc(root, names, exempt=()),
}


@pytest.mark.parametrize(
    ("tool", "name", "source", "finding"),
    [
        ("Biome", SCRIPT, BADLY_FORMATTED[SCRIPT], "Formatter would have printed"),
        ("Biome", SCRIPT, "const unused = 1;\n", "noUnusedVariables"),
        ("TypeScript", SCRIPT, "document.title = gettext(1);\n", "TS2345"),
        ("TypeScript", SCRIPT, 'document.title = getext("Hello");\n', "Cannot find name 'getext'"),
        (
            "TypeScript",
            SCRIPT,
            "export const twice = (n) => 2 * n;\n",
            "implicitly has an 'any' type",
        ),
        ("Biome", STYLESHEET, BADLY_FORMATTED[STYLESHEET], "Formatter would have printed"),
        ("Biome", STYLESHEET, "p {\n  colour: red;\n}\n", "noUnknownProperty"),
        ("djLint", TEMPLATE, BADLY_FORMATTED[TEMPLATE], "1 file would be updated"),
        ("djLint", TEMPLATE, '<img src="{{ address }}">\n', "H013"),
    ],
)
def test_a_tool_fails_a_file_with_a_fault(tools, tmp_path, tool, name, source, finding):
    write(tmp_path, {name: source})
    assert finding in TOOLS[tool](tmp_path, [name])


def test_each_new_file_goes_to_its_tools(tools, check):
    faulty = {SCRIPT: "document.title = gettext( 1 )", TEMPLATE: '<img src="a.png">\n'}
    passed, output = check(BADLY_FORMATTED | faulty)
    said = dict(re.findall(r"^-- (\w+)\n(.*?)(?=^-- |\Z)", output, re.DOTALL | re.MULTILINE))
    assert {tool: [name for name in GOOD if Path(name).name in said[tool]] for tool in said} == {
        "djLint": [TEMPLATE],
        "Biome": [SCRIPT, STYLESHEET],
        "TypeScript": [SCRIPT],
    }
    assert not passed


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


# Each line is one thing that some supported browser lacks, and the words that name it.
TOO_NEW = {
    "app/static/app/phone.js": [
        ("[1].at(-1);", "at() is missing from Safari 15"),
        ("onsubmit = (event) => event.submitter.value;", "submitter is missing from Safari 15"),
        ("structuredClone(1);", "structuredClone"),
        ("Object.hasOwn({}, 'a');", "Object.hasOwn"),
        ("AbortSignal.timeout(1);", "AbortSignal.timeout"),
        ("/(?<=a)b/;", "Lookbehind"),
    ],
    "app/static/app/phone.css": [
        ("a { width: 5cqw; }", "The unit cqw is missing from Safari 15"),
        ("a { height: 5dvh; }", "The unit dvh"),
        ("a { color: red; color: color-mix(in srgb, var(--a), red); }", "color-mix()"),
        ('a::after { content: "x" / ""; }', "Alternative text"),
        ("a, p:has(a) { color: red; }", ":has in a list"),
        ("a, p:focus-visible { color: red; }", ":focus-visible in a list"),
        ("a { overflow-wrap: anywhere; }", "overflow-wrap: anywhere"),
        ("a { user-select: none; }", "user-select"),
        ("a { & b { color: red; } }", "Nesting"),
        ("@media (width < 5em) { a { color: red; } }", "A range in @media"),
        ("@layer one { a { color: red; } }", "@layer"),
    ],
    "app/static/app/class.js": [("class A { static {} }", "Parsing error")],
    "app/static/app/tv_syntax.js": [("document.body?.remove();", "Parsing error")],
    "app/static/app/tv.js": [
        ("document.body.replaceChildren();", "replaceChildren() is missing from Chrome 68"),
        ("[].flatMap(String);", "flatMap()"),
    ],
    "app/static/app/tv.css": [
        ("a { display: flex; gap: 1em; }", "gap without display: grid is missing from Chrome 68"),
        ("a { width: min(1em, 1vw); }", "min()"),
        ("a { inset: 0; }", "inset"),
        (":is(a, b) { color: red; }", ":is"),
    ],
    "app/static/app/a_fallback.js": [("const a = 1;", "Parsing error")],
}
OLD_ENOUGH = {
    "app/static/app/fine.js": 'document.body?.replaceChildren(); navigator.wakeLock?.request("");',
    "app/static/app/fine.css": """
        a { display: flex; gap: 1em; inset: 0; -webkit-user-select: none; user-select: none; }
        a::after { content: "x"; content: "x" / ""; }
        @supports selector(:has(*)) { p:has(a) { color: red; } }""",
    TV_TEMPLATE: "{% static 'app/tv.js' %}{% static 'app/tv_syntax.js' %}{% static 'app/tv.css' %}",
}


def test_what_an_old_browser_lacks_is_found_even_in_exempt_files(tools, check):
    files = {name: "\n".join(line for line, _ in lines) for name, lines in TOO_NEW.items()}
    passed, output = check(files | OLD_ENOUGH, exempt=files | OLD_ENOUGH)
    assert (passed, "fine." in output) == (False, False), output
    for name, lines in TOO_NEW.items():
        report = output.partition(name)[2].partition("\n\n")[0]
        for number, (_, finding) in enumerate(lines, 1):
            assert re.search(rf" {number}:\d+ +error +{re.escape(finding)}", report), report
