"""Each model's layer k in LaTeX, as the settings make it."""

from typing import TYPE_CHECKING

from drej_core.nn.recipes import RECIPES

if TYPE_CHECKING:
    from drej_core.nn.config import ModelConfig

_STATE, _SUM = "h^{(k)} = ", r"\textstyle\sum"
_NEXT_CLAUSE = r",\ "


def graphdrej(config: ModelConfig, gate: str | None = None) -> str:
    several, scheduled = len(config.rates) > 1, len(set(config.schedule)) > 1
    gate = gate or _gate(config, r"g^{(k)}_\gamma" if several else "g^{(k)}")
    rate = r"\gamma" if several else str(config.rates[0])
    over = rf"\mathrm{{{config.aggregate}}}" if config.aggregate in ("mean", "max") else _SUM
    ring = rf"{over}_{{d(u,v)={rate}}}\,"
    if config.aggregate == "symmetric":
        ring += r"\tfrac{1}{\sqrt{n_u n_v}}\,"
    if config.kernel_weights == "own":
        kernel = _blend(config, "W_0 h", f"{ring}W_{{{rate}}} h_u", gate)
    elif config.aggregate == "max":
        kernel = _blend(config, "Wh", f"{ring}Wh_u", gate)
    else:
        kernel = r"W\," + _blend(config, "h", f"{ring}h_u", gate)
    rates = r"\Gamma_k" if scheduled else _set(config.rates)
    pool = rf"\underset{{\gamma \in {rates}}}{{\mathrm{{{config.pooling}}}}}\,"
    layer = _STATE + (pool if several else "") + _relu(f"{kernel} + b")
    if not scheduled:
        return layer
    return layer + rf",\ \Gamma = {', '.join(map(_set, config.cycle))}, \dots"


def graphdrej_gate(config: ModelConfig) -> str:
    if not config.learns_gates:
        return graphdrej(config)
    return graphdrej(config, "g_v") + r",\ g_v = \sigma(w \cdot m_v + u \cdot h_v + c)"


def mlp(config: ModelConfig) -> str:
    return _STATE + _relu("Wh + b")


def gcn(config: ModelConfig) -> str:
    last = "" if config.classifier else r",\ \text{and no ReLU in the last layer}"
    return _STATE + _convolution(config) + last


def sage(config: ModelConfig) -> str:
    pooled = r"m = \max_{u \in N(v)} \mathrm{ReLU}(W_p h_u + b_p)"
    return _STATE + _relu(_blend(config, "W_s h", "W_n m") + " + b") + rf",\ {pooled}"


def gat(config: ModelConfig) -> str:
    mixed = _around(config, "Wh", r"\textstyle\sum_u \alpha_{vu} W h_u")
    attention = r"\alpha_{vu} = \mathrm{softmax}_u\,\mathrm{LeakyReLU}(a_1 Wh_v + a_2 Wh_u)"
    return _STATE + _relu(f"{mixed} + b") + rf",\ {attention}"


def jk(config: ModelConfig) -> str:
    layers = r"(h^{(1)}, \dots, h^{(K)})"
    return gcn(config) + rf",\ \text{{output}} = \mathrm{{{config.readout}}}{layers}"


def pairnorm(config: ModelConfig) -> str:
    spread = r"\frac{s\,(z - \bar z)}{\sqrt{\mathrm{mean}\,\|z - \bar z\|^2}}"
    lift = " + b_0" if RECIPES[config.recipe].identity_start else ""
    return _STATE + _relu(spread + lift) + r",\ z = " + _around(config, "Wh", r"\tilde A\,Wh")


def madreg(config: ModelConfig) -> str:
    return gcn(config) + r",\ \text{loss} = \text{cross-entropy} - \lambda\,\mathrm{MADGap}"


def ggnn(config: ModelConfig) -> str:
    message = _gated(config, r"\textstyle\sum_{u \in N(v)} W h_u")
    return _STATE + rf"\mathrm{{GRU}}\big({message},\, h\big)"


def highway(config: ModelConfig) -> str:
    mixed = r"T \odot C + (1 - T) \odot h,\ T = \sigma(W_T h + b_T)"
    return _STATE + rf"{mixed},\ C = {_convolution(config)}"


def resgcn(config: ModelConfig) -> str:
    return _STATE + rf"{_residual(config, 'C')},\ C = {_convolution(config)}"


def densegcn(config: ModelConfig) -> str:
    return _STATE + rf"\big[h,\, {_convolution(config)}\big]"


def appnp(config: ModelConfig) -> str:
    return f"z^{{(k)}} = {_page_rank(config, 'z')}" + r",\ z^{(0)} = \mathrm{MLP}(x)"


def gcnii(config: ModelConfig) -> str:
    layer = _STATE + _relu(r"((1 - \beta) I + \beta W)\,m") + rf",\ m = {_page_rank(config, 'h')}"
    return layer + rf",\ \beta = \ln(\tfrac{{{config.gcnii_lambda:g}}}{{k}} + 1)"


def labelprop(config: ModelConfig) -> str:
    return f"y^{{(k)}} = {_page_rank(config, 'y')}" + r",\ y^{(0)} = \text{the training labels}"


def sgc(config: ModelConfig) -> str:
    step = _around(config, "z", r"\hat A z")
    return rf"z^{{(k)}} = {step},\ z^{{(0)}} = Wx,\ \text{{output}} = z^{{(K)}} + b"


def mixhop(config: ModelConfig) -> str:
    layer = _STATE + _relu(r"[W_0 h,\, P(W_1 h),\, P(P(W_2 h))] + b")
    return layer + r",\ P(z) = " + _around(config, "z", r"\hat A z")


def gprgnn(config: ModelConfig) -> str:
    step = _around(config, "z", r"\hat A z")
    output = r"\text{output} = \textstyle\sum_{k=0}^{K} w_k z^{(k)}"
    return rf"z^{{(k)}} = {step},\ z^{{(0)}} = \mathrm{{MLP}}(x),\ {output}"


def with_switches(config: ModelConfig) -> str:
    """The model's formula and what `norm` and `residual` put around it, a clause to a line."""
    text = config.entry.formula(config)
    if config.norm != "none" or config.residual:
        new = "F(h)" if config.norm == "none" else rf"F(\mathrm{{{config.norm.title()}Norm}}(h))"
        around = _residual(config, new) if config.residual else new
        text = text.replace(_STATE, "F(h) = ", 1) + _NEXT_CLAUSE + _STATE + around
    # An array, as the static site's MathML has no other line break.
    lines = r" \\ ".join(rf"\displaystyle {it}" for it in text.split(_NEXT_CLAUSE))
    return rf"\begin{{array}}{{c}}{lines}\end{{array}}"


def plugin(config: ModelConfig) -> str:
    mixed = _around(config, "h", r"\mathrm{layer}(h, \text{edges})")
    return _STATE + _relu(mixed) + r",\ h^{(0)} = Wx + b"


def _residual(config: ModelConfig, new: str) -> str:
    if RECIPES[config.recipe].holds_scale:
        return rf"\dfrac{{h + s\,{new}}}{{1 + s}},\ s = \min(1, 4/K)"
    return f"h + {new}"


def _set(rates: tuple[int, ...]) -> str:
    return rf"\{{{','.join(map(str, rates))}\}}"


def _page_rank(config: ModelConfig, state: str) -> str:
    mixed = _around(config, state, rf"\hat A {state}")
    return rf"{1 - config.teleport:g}\,{mixed} + {config.teleport:g}\,{state}^{{(0)}}"


def _convolution(config: ModelConfig) -> str:
    if config.neighbours == "knn":
        message = _gated(config, r"W'\max_{u \in \text{k-NN}}(h_u - h)")
        return _relu(f"Wh + {message} + b")
    return _relu(r"W\," + _around(config, "h", r"\hat A h") + " + b")


def _relu(inner: str) -> str:
    return rf"\mathrm{{ReLU}}\big({inner}\big)"


def _gate(config: ModelConfig, symbol: str = "g^{(k)}") -> str:
    return symbol if config.learns_gates else f"{config.gate_start:g}"


def _gated(config: ModelConfig, message: str, gate: str | None = None) -> str:
    return rf"{gate or _gate(config)}\,{message}" if config.rejection else message


def _blend(config: ModelConfig, own: str, message: str, gate: str | None = None) -> str:
    """As `Gates.blend`."""
    total = f"{own} + {_gated(config, message, gate)}"
    if not RECIPES[config.recipe].holds_scale:
        return f"({total})"
    divisor = f"1 + {gate or _gate(config)}" if config.rejection else "2"
    return rf"\dfrac{{{total}}}{{{divisor}}}"


def _around(config: ModelConfig, own: str, aggregate: str) -> str:
    """As `Gates.around`."""
    return _blend(config, own, aggregate) if config.rejection else aggregate
