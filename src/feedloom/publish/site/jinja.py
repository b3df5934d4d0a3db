"""A Jinja environment with quicker escaping and globals, which a large site uses very often."""

from collections.abc import MutableMapping
from typing import Any

import jinja2
from jinja2.compiler import CodeGenerator
from markupsafe import Markup, escape


def escaped(value: object) -> str:
    """Most values need no escaping, and so need not be made into a Markup."""
    if type(value) is str:
        if not ("&" in value or "<" in value or ">" in value or '"' in value or "'" in value):
            return value
    elif type(value) is Markup:
        return value
    return escape(value)


class _Generator(CodeGenerator):
    def visit_Template(self, node: jinja2.nodes.Template, frame: Any = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escaped as escape")


class Environment(jinja2.Environment):
    code_generator_class = _Generator

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Return a plain dict, which is quicker to copy for each page than a ChainMap."""
        return {**self.globals, **(d or {})}
