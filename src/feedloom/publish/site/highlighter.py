"""Colours the comments, strings, numbers and keywords of code whose language is named.

Pygments takes milliseconds for a block, which would be nine tenths of a build. This is one regular
expression for each family of languages, run over text that is already escaped.
"""

import re
from functools import cache
from typing import NamedTuple


class _Syntax(NamedTuple):
    names: str
    comment: str
    string: str
    keywords: str = ""


_HASH = r"(?<![\w$&{])#.*"
_SLASHES = r"(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z)"
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"'
_QUOTES = _DOUBLE + r"|(?<!\w)'(?:[^'\\\n]|\\.)*+'"
_CHARACTER = _DOUBLE + r"|'(?:[^'\\\n]|\\.)'"
_TRIPLE = r'"""[\s\S]*?(?:"""|\Z)|' + r"'''[\s\S]*?(?:'''|\Z)|"
_FLOW = "if else for while return break continue true false "
_C_LIKE = (
    _FLOW + "do switch case default const static struct enum class interface extends implements "
    "new this null void try catch finally throw public private protected import package "
)
_SYNTAXES = (
    _Syntax(
        "python py python3 pycon",
        _HASH,
        _TRIPLE + _QUOTES.replace(r"(?<!\w)", ""),
        _FLOW + "and as assert async await class def del elif except finally from global import "
        "in is lambda nonlocal not or pass raise try with yield None True False",
    ),
    _Syntax(
        "javascript js jsx mjs typescript ts tsx json jsonc",
        _SLASHES,
        _QUOTES + r"|`[^`]*+`",
        _C_LIKE + "async await export from function in instanceof let of type typeof undefined "
        "var yield",
    ),
    _Syntax(
        "c h cpp c++ objc cs csharp c# java kotlin kt scala swift dart groovy zig",
        _SLASHES,
        _CHARACTER,
        _C_LIKE + "auto bool char double float int long unsigned typedef sizeof namespace using "
        "template virtual override final fun func let val var when guard nullptr async await",
    ),
    _Syntax(
        "go golang",
        _SLASHES,
        _CHARACTER + r"|`[^`]*+`",
        _FLOW + "case chan const default defer func go import interface map nil package range "
        "select struct switch type var",
    ),
    _Syntax(
        "rust rs",
        _SLASHES,
        _CHARACTER,
        _FLOW + "as async await const crate dyn enum fn impl in let loop match mod move mut pub "
        "ref self Self static struct trait type unsafe use where",
    ),
    _Syntax("php", _SLASHES, _QUOTES, _C_LIKE + "as echo elseif fn foreach function namespace use"),
    _Syntax(
        "ruby rb elixir ex crystal perl julia r",
        _HASH,
        _QUOTES,
        _FLOW + "begin case class def defmodule defp do elsif end ensure fn function in module my "
        "nil require rescue self sub then unless use when yield TRUE FALSE NULL",
    ),
    _Syntax(
        "sh bash zsh shell fish powershell make makefile docker dockerfile nginx",
        _HASH,
        _QUOTES,
        _FLOW + "then elif fi do done case esac in function export local FROM RUN COPY CMD ENV",
    ),
    _Syntax("yaml yml toml ini conf hcl terraform nix", _HASH, _QUOTES, "true false null"),
    _Syntax(
        "sql postgresql psql mysql sqlite plpgsql",
        r"--.*|/\*[\s\S]*?(?:\*/|\Z)",
        r"'[^']*+'",
        "(?i:select from where and or not in is null as on join left inner group order by having "
        "limit insert into values update set delete create alter drop table index primary key "
        "with union distinct case when then else end begin commit returning)",
    ),
    _Syntax(
        "lua haskell hs elm",
        r"--.*",
        _DOUBLE,
        _FLOW + "case class data do end function import in instance let local module nil of then "
        "type where",
    ),
    _Syntax(
        "lisp elisp emacs-lisp scheme clojure racket",
        r"(?<!\w);.*",
        _DOUBLE,
        "cond def define defmacro defn defun fn if lambda let nil setq when",
    ),
    _Syntax("css scss less", r"/\*[\s\S]*?(?:\*/|\Z)", _QUOTES, r"[\w-]{2,40}(?=:\s)"),
    _Syntax(
        "html xml svg vue svelte xhtml",
        r"&lt;!--[\s\S]*?(?:--&gt;|\Z)",
        r'(?<==)"[^"\n]*+"',
        r"(?:(?<=&lt;)|(?<=&lt;/))[\w:-]+",
    ),
)
_BY_NAME = {name: syntax for syntax in _SYNTAXES for name in syntax.names.split()}
_WIDE = re.compile(
    r'<(pre|table)\b([^<>]*)>(?:(<code class="language-([^"]+)">)([^<]*+)(?=</code>))?'
)
_LONGEST_LINE = 2000  # In minified code, an unclosed quote would take quadratic time.


def highlight(html: str) -> str:
    """Colour code blocks. Let the keyboard reach them and tables, since both scroll sideways."""
    return _WIDE.sub(_block, html)


def _block(found: re.Match[str]) -> str:
    tag, attributes, opening, language, code = found.groups("")
    tokens = _tokens(_BY_NAME[name]) if (name := language.lower()) in _BY_NAME else None
    if tokens and (len(code) < _LONGEST_LINE or max(map(len, code.split("\n"))) < _LONGEST_LINE):
        code = tokens.sub(_span, code)
    return f'<{tag}{attributes} tabindex="0">{opening}{code}'


@cache
def _tokens(syntax: _Syntax) -> re.Pattern[str]:
    keywords = "|".join(syntax.keywords.split())
    return re.compile(
        rf"\b(?<![\w.-])(?:(?P<number>\d[\w.]*+)|(?P<keyword>{keywords})\b)"
        rf"""|(?=[#/"'`;&-])(?:(?P<comment>{syntax.comment})|(?P<string>{syntax.string}))"""
    )


def _span(token: re.Match[str]) -> str:
    return f'<span class="{token.lastgroup}">{token[0]}</span>'
