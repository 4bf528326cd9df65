"""Puts probes into a module's syntax tree. Each is a slot of one list, which the watcher empties in time."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from .facts import FUNCTIONS, Facts, assigned_parts, called_name, facts_of, imported_names
from .notebook import HELPERS, SUFFIXES, prepare

Place = dict[str, Any]
SLOTS = "__parity__"
# What they are given is what the script shows.
PRINTING = {"print", "pprint", "pp", "display", "tabulate", "write"}
# What they are given, or called on, is on its way to being shown.
_FORMATTING = {"round", "around", "format", "str", "repr", "dump"}
_FORMATTING_METHODS = {
    *("round", "head", "tail", "to_string", "to_markdown"),
    *("summary", "summary2", "print_summary", "to_pickle"),
}
_MAKING_COLUMNS = {"assign", "with_columns", "select", "agg", "aggregate"}
_COMPILING = ("jit", "vectorize", "script", "compile", "cfunc")
# There is nothing to tap inside these.
_CLOSED = (ast.Lambda, ast.arguments, ast.Name, ast.Constant, ast.expr_context, ast.operator)
_SILENT = (ast.Pass, ast.Break, ast.Continue, ast.Global, ast.Nonlocal, ast.Raise, ast.Import, ast.ImportFrom)


class Rewriter:
    """`add_site` takes a statement's facts. `add_slot` takes a probe's name, a site and more, and numbers
    it."""

    def __init__(self, file: str, add_site: Callable[[Facts], int], add_slot: Callable[..., int]) -> None:
        self._file, self._add_site, self._add_slot = file, add_site, add_slot
        self.imports: dict[str, str] = {}
        self._entries: set[str] = set()
        self._compiled: set[str] = set()
        self._displayed: list[ast.Expr] = []

    def rewrite(self, module: ast.Module, is_main: bool) -> ast.Module:
        nodes = list(ast.walk(module))
        self.imports = imported_names(nodes)
        calls = (each for each in nodes if isinstance(each, ast.Call) and each.args)
        given = ((each.args[0].id, each) for each in calls if isinstance(each.args[0], ast.Name))
        defined = {each.name for each in nodes if isinstance(each, FUNCTIONS)}
        self._compiled = {name for name, call in given if name in defined and self._is_compiler(call)}
        is_notebook = self._file.lower().endswith(SUFFIXES)
        if is_notebook:
            self._displayed = prepare(module)
        if is_main and module.body:
            self._entries = _entry_points(module.body[-1])
        module.body = self._block(module.body, "", announces=is_main)
        # Probes get their places as they are made, which is much quicker.
        return ast.fix_missing_locations(module) if is_notebook else module

    def _site(self, nodes: Sequence[ast.AST], lines: tuple[int, int | None], role: str, **more: Any) -> int:
        place = {"file": self._file, "line": lines[0], "last_line": lines[1] or lines[0], "role": role}
        return self._add_site({**place, **facts_of(nodes, self.imports), **more})

    def _slot(self, place: Place, *arguments: Any) -> ast.expr:
        number = ast.Constant(self._add_slot(*arguments), **place)
        return ast.Subscript(ast.Name(SLOTS, ast.Load(), **place), number, ast.Load(), **place)

    def _probe(self, at: ast.stmt, *arguments: Any) -> ast.stmt:
        place: Place = {"lineno": at.lineno, "end_lineno": at.lineno, "col_offset": 0, "end_col_offset": 0}
        slot = self._slot(place, *arguments)
        return ast.If(slot, [ast.Expr(ast.Call(slot, [], [], **place), **place)], [], **place)

    def _tap(self, node: ast.expr, *arguments: Any) -> ast.expr:
        if isinstance(node, ast.Constant | ast.Starred | ast.JoinedStr):
            return node
        place = {name: getattr(node, name) for name in node._attributes}
        return ast.Call(self._slot(place, *arguments), [node], [], **place)

    def _block(self, body: list[ast.stmt], role: str, announces: bool = False) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        for node in body:
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if (is_text and node not in self._displayed) or isinstance(node, _SILENT):
                probed.append(node)
                continue
            site, statements = self._statement(node, role)
            probed += [self._probe(node, "began", site), *statements] if announces else statements
        return probed

    def _statement(self, node: ast.stmt, role: str) -> tuple[int, list[ast.stmt]]:
        lines = node.lineno, node.end_lineno
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            return self._loop(node, role)
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            site = self._site([node], lines, "definition")
            self._definition(node, site)
        elif hasattr(node, "body") or isinstance(node, ast.Match):
            return self._compound(node, role)
        else:
            site = self._site([node], lines, role)
            self._expressions(node, site)
        if isinstance(node, ast.Expr) and node in self._displayed:
            show = ast.Attribute(ast.Name(HELPERS, ast.Load()), "show", ast.Load())
            node.value = ast.Call(show, [self._tap(node.value, "shown", site, "print")], [])
        if isinstance(node, ast.Return):
            node.value = node.value and self._tap(node.value, "returned", site)
            return site, [node]
        return site, [node, self._probe(node, "ended", site, assigned_parts(node))]

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, site: int) -> None:
        if isinstance(node, ast.ClassDef):
            # A class's own namespace may act on any name that is looked up in it, as an enum's does.
            for each in node.body:
                if isinstance(each, (*FUNCTIONS, ast.ClassDef)):
                    self._definition(each, site)
            return
        # A compiler reads the function's code, and knows no probe.
        if node.name in self._compiled or any(map(self._is_compiler, node.decorator_list)):
            return
        # Until Python 3.13, a probe would add later variables to the dict that it keeps.
        if any(_keeps_locals(each) for each in ast.walk(node)):
            return
        node.body = self._block(node.body, "", announces=node.name in self._entries)
        entered = self._probe(node, "entered", site, node.name in self._entries)
        node.body.insert(int(ast.get_docstring(node) is not None), entered)

    def _is_compiler(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Call):
            node = node.func
        root, dot, rest = ast.unparse(node).partition(".")
        name = f"{self.imports.get(root, root)}{dot}{rest}"
        return name.startswith("numba.") or (name.endswith(_COMPILING) and name != "numpy.vectorize")

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, role: str) -> tuple[int, list[ast.stmt]]:
        whole = self._site([node], (node.lineno, node.end_lineno), "loop")
        header = [node.test] if isinstance(node, ast.While) else [node.iter, node.target]
        counter = self._site(header, (node.lineno, header[0].end_lineno), "counter")
        node.body = [self._probe(node, "ended", counter), *self._block(node.body, role)]
        node.orelse = self._block(node.orelse, role)
        return whole, [self._probe(node, "loop_began", whole), node, self._probe(node, "loop_ended", whole)]

    def _compound(self, node: Any, role: str) -> tuple[int, list[ast.stmt]]:
        header = [getattr(node, name) for name in ("test", "subject") if hasattr(node, name)]
        header += getattr(node, "items", [])
        site = self._site(header, (node.lineno, node.lineno), "branch")
        inner = "conditional" if isinstance(node, ast.If | ast.Match) and not _is_main_guard(node) else role
        for holder in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for name in ("body", "orelse", "finalbody"):
                if hasattr(holder, name):
                    setattr(holder, name, self._block(getattr(holder, name), inner))
        if isinstance(node, ast.With | ast.AsyncWith):
            node.body.insert(0, self._probe(node, "ended", site))
            return site, [node]
        return site, [self._probe(node, "ended", site), node]

    def _expressions(self, node: ast.AST, site: int, in_chain: bool = False) -> Any:
        """Taps what is shown, and the stages of a chain of methods, from the inside out."""
        if isinstance(node, _CLOSED):
            return node
        name, method = called_name(node), getattr(node, "func", None)
        receiver = method.value if isinstance(method, ast.Attribute) else None
        is_stage = isinstance(node, ast.Call) and (
            in_chain or _holds_call(receiver) or name in _MAKING_COLUMNS
        )
        stage = self._stage(node, receiver) if is_stage and isinstance(node, ast.Call) else None
        for field, value in ast.iter_fields(node):
            goes_on = (field == "func" and receiver is not None) or (field == "value" and in_chain)
            if isinstance(value, ast.AST) and field not in ("annotation", "format_spec"):
                setattr(node, field, self._expressions(value, site, goes_on))
            elif isinstance(value, list):
                value[:] = [
                    self._expressions(each, site) if isinstance(each, ast.AST) else each for each in value
                ]
        self._tap_shown(node, name, site)
        return node if stage is None or not isinstance(node, ast.expr) else self._tap(node, "passed", stage)

    def _tap_shown(self, node: ast.AST, name: str, site: int) -> None:
        if isinstance(node, ast.Yield) and node.value:
            node.value = self._tap(node.value, "returned", site)
        elif isinstance(node, ast.FormattedValue):
            node.value = self._tap(node.value, "shown", site, "format")
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod) and _is_text(node.left):
            node.right = self._tap(node.right, "shown", site, "%")
        if not isinstance(node, ast.Call):
            return
        method = node.func if isinstance(node.func, ast.Attribute) else None
        if name in PRINTING or name == "format":
            node.args = [
                self._tap(each, "shown", site, "format" if name == "format" else "print")
                for each in node.args
            ]
            for keyword in node.keywords if name == "format" else ():
                # Of a dict after **, the text shows only the items that it names.
                keyword.value = self._tap(keyword.value, "shown", site, name if keyword.arg else "%")
        elif method and name in _FORMATTING_METHODS and getattr(method.value, "id", "") not in self.imports:
            method.value = self._tap(method.value, "shown", site, name)
        elif name in _FORMATTING and node.args:
            node.args[0] = self._tap(node.args[0], "shown", site, name)

    def _stage(self, node: ast.Call, receiver: ast.expr | None) -> int:
        columns = {}
        if called_name(node) in _MAKING_COLUMNS:
            named = [(each.arg, each.value) for each in node.keywords] + [
                (_alias(each), each) for each in node.args
            ]
            for name, value in named:
                if name:
                    columns[name] = self._site([value], (value.lineno, value.end_lineno), "column")
        method = ast.copy_location(_without_call(node.func), node.func) if receiver else node.func
        own = ast.copy_location(ast.Call(method, node.args, node.keywords), node)
        first = node.func.end_lineno if receiver else node.lineno
        return self._site([own], (first or node.lineno, node.end_lineno), "stage", columns=columns)


def _without_call(node: ast.expr) -> ast.expr:
    """A method of a chain, with the columns that it picks and without the stages before it."""
    if isinstance(node, ast.Attribute):
        return ast.Attribute(_without_call(node.value), node.attr, ast.Load())
    if isinstance(node, ast.Subscript):
        return ast.Subscript(_without_call(node.value), node.slice, ast.Load())
    return ast.Constant(None) if isinstance(node, ast.Call) else node


def _keeps_locals(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Assign)
        and called_name(node.value) in ("locals", "vars")
        and not getattr(node.value, "args", ())
    )


def _holds_call(receiver: ast.AST | None) -> bool:
    while isinstance(receiver, ast.Attribute | ast.Subscript):
        receiver = receiver.value
    return isinstance(receiver, ast.Call)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _alias(node: ast.expr) -> str | None:
    """The name that polars is told to give a column."""
    if isinstance(node, ast.Call) and called_name(node) == "alias" and node.args and _is_text(node.args[0]):
        return str(getattr(node.args[0], "value", ""))
    return None


def _is_main_guard(node: ast.stmt) -> bool:
    test = getattr(node, "test", None)
    return isinstance(test, ast.Compare) and getattr(test.left, "id", "") == "__name__"


def _entry_points(node: ast.stmt) -> set[str]:
    """The functions that a script's last statement just calls, as `main()`."""
    if isinstance(node, ast.If):
        return {name for each in node.body for name in _entry_points(each)}
    calls = ast.walk(node) if isinstance(node, ast.Expr | ast.Raise) else ()
    names = [called_name(each) for each in calls if isinstance(each, ast.Call)]
    return set(names[:2] if names[:1] in (["exit"], ["SystemExit"]) else names[:1])
