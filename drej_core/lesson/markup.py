"""A scene's Markdown as HTML, for pages without Streamlit. HTML in it stays text."""

import re
from html import escape, unescape
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_DOLLARS = re.compile(
    r"""(?P<price> \$ (?= \d [^$]* \$ \d ) )  # $5 or $10
    | \\. | (?P<ticks>`+) .*? (?P=ticks) | \$\$ .+? \$\$ | \$ (?: \\. | [^$\\] )+ \$
    | (?P<lone> \$ )""",
    re.VERBOSE | re.DOTALL,
)


def as_html(markdown: str) -> str:
    return _MARKDOWN.render(markdown)


def as_inline_html(markdown: str) -> str:
    """For a question or an option, which is no paragraph."""
    return _MARKDOWN.renderInline(escape_dollars(markdown))


def escape_dollars(markdown: str) -> str:
    """Keep a price, or a $ without a partner, from opening a formula here or in the next option."""
    return _DOLLARS.sub(lambda it: r"\$" if it["price"] or it["lone"] else it[0], markdown)


def _formula(latex: str, options: dict[str, Any]) -> str:
    """As MathML, which browsers draw without a library."""
    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # its errors share no narrower class
        return f"<code>{escape(latex)}</code>"
    for part in math.iter():  # its own `convert` would pass on the tags in a \text{…}
        part.text = part.text and unescape(part.text)
        part.attrib.pop("href", None)
    return ElementTree.tostring(math, encoding="unicode")


_MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin, renderer=_formula, allow_labels=False)
