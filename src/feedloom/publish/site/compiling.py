"""Jinja, less two costs that a large site pays a million times."""

from collections.abc import MutableMapping
from typing import Any

import jinja2
from jinja2.compiler import CodeGenerator
from markupsafe import escape


def escaped(value: object) -> str:
    """What `escape` gives, without making a Markup of it that is only joined to the rest."""
    if type(value) is not str:
        return escape(value)
    return (
        value.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace('"', "&#34;")
        .replace("'", "&#39;")
    )


class _Generator(CodeGenerator):
    def visit_Template(self, node: jinja2.nodes.Template, frame: Any = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escaped as escape")


class Environment(jinja2.Environment):
    code_generator_class = _Generator

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict, which is quicker to copy for each page than a ChainMap."""
        return {**self.globals, **(d or {})}
