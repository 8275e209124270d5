"""The options of a Python script, read from its syntax tree."""

import ast
import warnings

_OPEN_ENDED = frozenset(
    "parse_known_args parse_known_intermixed_args REMAINDER PARSER prefix_chars".split()
)
_MAKES_A_PARSER = ("ArgumentParser", "add_parser", "add_subparsers", "add_argument_group")


def long_options(source: bytes) -> set[str] | None:
    """All that its `argparse` parsers accept, or None if that can't be proved."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    if not {"ArgumentParser", "parse_args"} <= {_name(call.func) for call in calls}:
        return None
    if not _OPEN_ENDED.isdisjoint(map(_name, nodes)) or _reads_argv(nodes, calls):
        return None
    if _shares_a_parser(nodes, calls):
        return None
    options = {"--help"}
    for call in (call for call in calls if _name(call.func) == "add_argument"):
        if not all(isinstance(each, ast.Constant) for each in call.args):
            return None
        names = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
        names = [name for name in names if name.startswith("--")]
        options.update(names)
        if any(_name(each.value) == "BooleanOptionalAction" for each in call.keywords):
            options.update(f"--no-{name[2:]}" for name in names)
    return options


def _name(node: ast.AST) -> str:
    """The last part of a dotted name, or a keyword's name."""
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.keyword):
        return node.arg or ""
    return node.id if isinstance(node, ast.Name) else ""


def _reads_argv(nodes: list[ast.AST], calls: list[ast.Call]) -> bool:
    """Counting the arguments, or handing them whole to a function, hides none from the parser."""
    handed = [argument for call in calls for argument in call.args]
    harmless = {id(each.value if isinstance(each, ast.Subscript) else each) for each in handed}
    uses = (node for node in nodes if isinstance(node, ast.Attribute) and node.attr == "argv")
    return any(id(node) not in harmless for node in uses)


def _shares_a_parser(nodes: list[ast.AST], calls: list[ast.Call]) -> bool:
    """Whether code outside the script may add options to a parser, or supply one."""
    parsers = {
        _name(target)
        for node in nodes
        if isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Call)
        and _name(node.value.func) in (*_MAKES_A_PARSER, "add_mutually_exclusive_group")
        for target in node.targets
    }
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    own = {function.name for function in functions}
    parsers.update(
        _name(c.func.value)
        for c in calls
        if isinstance(c.func, ast.Attribute) and c.func.attr == "add_argument"
    )
    for call in calls:
        given = [*call.args, *(each.value for each in call.keywords)]
        is_own = isinstance(call.func, ast.Name) and call.func.id in own
        if not is_own and any(_name(each) in parsers - {""} for each in given):
            return True
        for parents in (each.value for each in call.keywords if each.arg == "parents"):
            if not isinstance(parents, ast.List) or not parsers >= set(map(_name, parents.elts)):
                return True
    return False
