"""The package's own rules: its layers, its imports, and what loading it costs."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

import stdscrape as ss
from stdscrape.bundle.reach import LAYERS
from stdscrape.cli.command import COMMAND_NAMES

PACKAGE = ROOT / "stdscrape"
DEPTH = {name: depth for depth, names in enumerate(reversed(LAYERS)) for name in names.split()}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in sorted(PACKAGE.rglob("*.py"))
}


def room(module):
    """The folder or top-level module that this one belongs to."""
    return module.partition(".")[0]


def imports(module):
    """Each module that this one imports when run, and whether that is one of ours."""
    for statement in MODULES[module].body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                yield from ((alias.name, False) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module, False
            elif isinstance(node, ast.ImportFrom):
                path = module.split(".")[: -node.level] + ([node.module] if node.module else [])
                for alias in node.names:  # a module in a folder, a name in a module, or one in a folder
                    meanings = (".".join(parts) for parts in ([*path, alias.name], path, [*path, "__init__"]))
                    yield next(name for name in meanings if name in MODULES), True


def our_imports(module):
    """The one import that may point up is left out: `Node.select` and its kin call into query/."""
    names = {name for name, is_ours in imports(module) if is_ours}
    return {name for name in names if (module, room(name)) != ("tree.nodes", "query")}


def test_every_folder_and_top_level_module_has_a_layer():
    assert set(map(room, MODULES)) == set(DEPTH)


def test_imports_point_down_the_layers():
    pairs = [(module, name) for module in MODULES for name in our_imports(module)]
    assert [(module, name) for module, name in pairs if DEPTH[room(name)] < DEPTH[room(module)]] == []


def test_no_imports_form_a_cycle():
    TopologicalSorter({module: our_imports(module) for module in MODULES}).prepare()  # or CycleError


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_the_standard_library_is_imported():
    names = {name.partition(".")[0] for module in MODULES for name, is_ours in imports(module) if not is_ours}
    assert names - sys.stdlib_module_names == set()


def bare_assignments_in_subscripts(source):
    """The lines with the like of `a[b := 1]`. Python 3.9 needs `a[(b := 1)]`, and ruff does not say so."""
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Subscript):
            for index in node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]:
                if isinstance(index, ast.NamedExpr):
                    before = b"".join(lines[: index.lineno - 1]) + lines[index.lineno - 1][: index.col_offset]
                    if not before.rstrip().endswith(b"("):
                        yield index.lineno


@pytest.mark.skipif(sys.version_info < (3, 10), reason="this Python refuses such a file by itself")
def test_no_file_has_syntax_that_python_3_9_lacks():
    assert list(bare_assignments_in_subscripts(b"a[(b := 1)]\na[b := 1]\na[0, b := 1]")) == [2, 3]
    for folder in ("stdscrape", "fixtures", "tests", "docs"):
        for path in (ROOT / folder).rglob("*.py"):
            if b":=" in (source := path.read_bytes()):
                assert list(bare_assignments_in_subscripts(source)) == [], path


def test_only_net_opens_sockets_and_only_cli_prints():
    for module, tree in MODULES.items():
        assert module.startswith("net.") or not {"socket", "ssl"} & {name for name, _ in imports(module)}
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        assert module.startswith("cli.") or "print" not in names


def test_every_module_says_what_it_does():
    assert [module for module, tree in MODULES.items() if not ast.get_docstring(tree)] == []


def test_every_class_says_what_it_is():
    assert [
        f"{module}.{node.name}"
        for module, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef) and not ast.get_docstring(node)
    ] == []


def modules_after(code):
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", f"import sys, stdscrape; {code}; print(*sys.modules)"]
    )
    return set(output.decode().split())


def test_nothing_loads_until_it_is_used():
    assert {name for name in modules_after("pass") if "stdscrape" in name} == {
        "stdscrape",
        "stdscrape.version",
    }
    assert not modules_after("stdscrape.tables('<table>')") & {"socket", "json", "logging", "xml"}


def modules_after_command(*words):
    run = f"from stdscrape.cli.main import main; atexit.register(lambda: print(*sys.modules)); main({list(words)})"
    return modules_after(f"import atexit; {run}")


def test_each_command_has_a_file():
    files = [module.rpartition(".")[2] for module in MODULES if module.startswith("cli.commands.")]
    assert sorted(files) == ["__init__", *COMMAND_NAMES]


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_a_command_loads_no_other_command(name):
    loaded = {module for module in modules_after_command(name, "--help") if ".cli.commands." in module}
    assert loaded == {f"stdscrape.cli.commands.{name}"}
    # Nor may anything import it later, from inside a function.
    assert [module for module in MODULES if f"cli.commands.{name}" in our_imports(module)] == []


def test_a_command_on_a_file_loads_only_what_it_needs(tmp_path):
    (tmp_path / "page.html").write_text("<table><tr><th>A<tr><td>a</table>")
    loaded = modules_after_command("tables", "page.html")
    assert "stdscrape.extract.tables.reader" in loaded
    assert not loaded & {"socket", "logging", "json", "glob", "threading"}
    assert not loaded & {"stdscrape.explain", "stdscrape.bundle"}


def test_editors_see_the_public_names_and_no_others():
    statements = MODULES["__init__"].body
    assert "TYPE_CHECKING: bool = False" in map(ast.unparse, statements)  # Jedi needs the annotation
    [hidden] = [node for node in statements if ast.unparse(node).startswith("if not TYPE_CHECKING:")]
    assert "def __getattr__" in ast.unparse(hidden)


def test_each_public_name_loads_by_itself_and_is_known_to_type_checkers():
    for module, names in ss.PUBLIC_MODULES.items():
        assert f"stdscrape.{module}" in modules_after(f"stdscrape.{names.split()[0]}")
    typed = [
        node for node in ast.walk(MODULES["__init__"]) if isinstance(node, ast.ImportFrom) and node.level
    ]
    assert {alias.name for node in typed for alias in node.names} == {*ss.__all__, "__version__"}


def test_a_job_with_explicit_selectors_imports_no_guessing(site):
    shop, api = site.url + "/shop", site.url + "/api/reviews"
    jobs = [
        f"stdscrape.scrape({shop!r}, 'li.item', {{'n': 'h3'}}, next='a.next', detail='a', detail_fields={{'t': 'h1'}}, delay=0)",
        f"stdscrape.scrape({shop!r}, 'li.item', {{'n': 'h3'}}, param='page', delay=0)",
        f"stdscrape.scrape({api!r}, 'items', next='links.next', delay=0)",
        "stdscrape.records('<p>a', 'p', {'n': '.'})",
    ]
    loaded = modules_after("; ".join(f"assert list({job})" for job in jobs))
    assert "stdscrape.paging.more" in loaded and "stdscrape.guess" not in loaded
