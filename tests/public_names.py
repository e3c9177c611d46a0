"""Lists the public names of a release, with their parameters.

`python -m tests.public_names CHECKOUT > fixtures/released/names-VERSION.txt` adds a release.
"""

import ast
import sys
from pathlib import Path


def public_names(checkout):
    """Lines such as `module:Class.method(a, *, b=)`, where `=` marks a default."""
    for file in sorted(Path(checkout, "erica_plugins").rglob("*.py")):
        module = ".".join(file.relative_to(checkout).with_suffix("").parts)
        module = module.removesuffix(".__init__")
        if "._" not in module:
            yield module
            for name in _defined(ast.parse(file.read_text(encoding="utf-8")).body):
                yield f"{module}:{name}"


def _defined(statements):
    for node in statements:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        yield from (name for name in names if name[0] != "_" and name != "logger")
        name = getattr(node, "name", "_")
        if name[0] == "_" and name not in ("__init__", "__call__"):
            continue
        if isinstance(node, ast.ClassDef):
            yield name
            yield from (f"{name}.{member}" for member in _defined(node.body))
            for decorator in node.decorator_list:
                if ast.unparse(decorator).partition("(")[0].endswith(".register"):
                    yield f"{name}@{decorator.args[0].value}"
        else:
            yield f"{name}({', '.join(_parameters(node.args))})"


def _parameters(arguments):
    required = len(arguments.args) - len(arguments.defaults)
    for index, argument in enumerate(arguments.args):
        if argument.arg not in ("self", "cls"):
            yield argument.arg + "=" * (index >= required)
    if arguments.kwonlyargs:
        yield "*"
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield argument.arg + "=" * (default is not None)


if __name__ == "__main__":
    print(*dict.fromkeys(public_names(sys.argv[1])), sep="\n")
