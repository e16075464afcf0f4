"""Each model's layer k in LaTeX, as the settings make it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from drej_core.nn.recipes import RECIPES

if TYPE_CHECKING:
    from drej_core.nn.config import ModelConfig

_STATE = "h^{(k)} = "


def graphdrej(config: ModelConfig, gate: str | None = None) -> str:
    several = len(config.dilations) > 1
    gate = gate or _gate(config, r"g^{(k)}_\gamma" if several else "g^{(k)}")
    rate = r"\gamma" if several else str(config.dilations[0])
    over = r"\textstyle\sum" if config.aggregate == "sum" else rf"\mathrm{{{config.aggregate}}}"
    ring = rf"{over}_{{d(u,v)={rate}}}\,"
    if config.aggregate == "max":
        kernel = _blend(config, "Wh", f"{ring}Wh_u", gate)
    else:
        kernel = r"W\," + _blend(config, "h", f"{ring}h_u", gate)
    rates = ",".join(map(str, config.dilations))
    pool = rf"\underset{{\gamma \in \{{{rates}\}}}}{{\mathrm{{{config.pooling}}}}}\,"
    return _STATE + (pool if several else "") + _relu(f"{kernel} + b")


def graphdrej_gate(config: ModelConfig) -> str:
    if not config.learns_gates:
        return graphdrej(config)
    return graphdrej(config, "g_v") + r",\ g_v = \sigma(w \cdot m_v + u \cdot h_v + c)"


def mlp(config: ModelConfig) -> str:
    return _STATE + _relu("Wh + b")


def gcn(config: ModelConfig) -> str:
    return _STATE + _convolution(config)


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
    return _STATE + rf"\mathrm{{GRU}}\big({message},\ h\big)"


def highway(config: ModelConfig) -> str:
    carried = r"(1 - T) \odot h,\ T = \sigma(W_T h + b_T)"
    return _STATE + rf"T \odot {_convolution(config)} + {carried}"


def resgcn(config: ModelConfig) -> str:
    holds_scale = RECIPES[config.recipe].holds_scale
    total = r"\dfrac{h + sF}{1 + s},\ s = \min(1, 4/K)" if holds_scale else "h + F"
    return _STATE + rf"{total},\ F = {_convolution(config)}"


def densegcn(config: ModelConfig) -> str:
    return _STATE + rf"\big[h,\ {_convolution(config)}\big]"


def appnp(config: ModelConfig) -> str:
    return f"z^{{(k)}} = {_page_rank(config, 'z')}" + r",\ z^{(0)} = \mathrm{MLP}(x)"


def gcnii(config: ModelConfig) -> str:
    mapped = rf"((1 - \beta) I + \beta W)({_page_rank(config, 'h')})"
    return _STATE + _relu(mapped) + r",\ \beta = \ln(\tfrac{0.5}{k} + 1)"


def plugin(config: ModelConfig) -> str:
    mixed = _around(config, "h", r"\mathrm{layer}(h, \text{edges})")
    return _STATE + _relu(mixed) + r",\ h^{(0)} = Wx + b"


def _page_rank(config: ModelConfig, state: str) -> str:
    mixed = _around(config, state, rf"\hat A {state}")
    return rf"0.9\,{mixed} + 0.1\,{state}^{{(0)}}"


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
