import pytest

from drej_core import Config
from drej_core.lesson.markup import as_html, as_inline_html, escape_dollars
from drej_core.nn.catalogue import MODELS
from drej_core.nn.formulas import with_switches


def test_markdown_and_formulas_become_html_and_a_lecturers_tags_stay_text():
    assert as_inline_html("1. **RM** <i>") == "1. <strong>RM</strong> &lt;i&gt;"
    formula = as_html(r"$\frac{g}{2} < \text{<b>} \href{javascript:go()}{x}$")
    assert "<mfrac>" in formula and "<mo>&lt;</mo>" in formula and "&lt;b&gt;" in formula
    assert "<b>" not in formula and "javascript" not in formula
    assert r"<code>&lt;\frac{</code>" in as_html(r"$<\frac{$")


@pytest.mark.parametrize(
    ("words", "escaped"),
    [
        ("it costs $3", r"it costs \$3"),
        ("$5, $7 or $10", r"\$5, \$7 or \$10"),
        ("$2^k$ or $3^k$, for $5", r"$2^k$ or $3^k$, for \$5"),
        (r"$ x $, $\times$2, $$y$$, `$` and \$", None),
    ],
)
def test_a_price_opens_no_formula(words, escaped):
    assert escape_dollars(words) == (escaped or words)


@pytest.mark.parametrize("model", MODELS)
def test_each_clause_of_a_models_formula_is_a_row_of_mathml(model):
    latex = with_switches(Config(model=model, residual=True))
    html = as_html(f"$${latex}$$")
    assert html.count("<mtr>") == latex.count(r" \\ ") + 1 and "\\" not in html
