"""A layer's equation in LaTeX, as the settings make it.

In a catalogue formula, ‹a|b› combines the node's own term with a message, ‹a~b› does so for an
aggregate b that already holds the node, and ‹name› is one of the parts below.
"""

import re

from drej_core.nn.catalogue import MODELS
from drej_core.nn.config import ModelConfig
from drej_core.nn.recipes import RECIPES

_SLOT = re.compile("‹([^‹›]*)›")


def layer_formula(config: ModelConfig) -> str:
    holds_scale = RECIPES[config.recipe].holds_scale
    several = len(config.dilations) > 1
    learned = bool(config.rejection) and config.fixed_gate is None
    per_node = learned and config.model == "graphdrej-gate"
    rate = r"\gamma" if several else str(config.dilations[0])
    if not learned:
        gate = f"{config.gate_start:g}"
    else:
        gate = "g_v" if per_node else r"g^{(k)}_\gamma" if several else "g^{(k)}"
    factor = gate + r"\," if config.rejection else ""

    def combined(own: str, message: str) -> str:
        total = f"{own} + {factor}{message}"
        if not holds_scale:
            return f"({total})"
        return rf"\dfrac{{{total}}}{{{f'1 + {gate}' if config.rejection else 2}}}"

    aggregate = (
        r"\textstyle\sum" if config.aggregate == "sum" else rf"\mathrm{{{config.aggregate}}}"
    )
    ring = rf"{aggregate}_{{d(u,v)={rate}}}\,"
    rates = ",".join(map(str, config.dilations))
    parts = {
        "pool": rf"\underset{{\gamma \in \{{{rates}\}}}}{{\mathrm{{{config.pooling}}}}}\,"
        * several,
        "kernel": f"‹Wh|{ring}Wh_u›" if config.aggregate == "max" else rf"W\,‹h|{ring}h_u›",
        "node gate": r",\ g_v = \sigma(w \cdot m_v + u \cdot h_v + c)" * per_node,
        "convolution": (
            rf"\mathrm{{ReLU}}\big(Wh + {factor}W'\max_{{u \in \text{{k-NN}}}}(h_u - h) + b\big)"
            if config.neighbours == "knn"
            else r"\mathrm{ReLU}\big(W\,‹h~\hat A h› + b\big)"
        ),
        "gate": factor,
        "readout": rf"\mathrm{{{config.readout}}}",
        "residual": r"\dfrac{h + sF}{1 + s},\ s = \min(1, 4/K)" if holds_scale else "h + F",
        "lift": " + b_0" * RECIPES[config.recipe].identity_start,
    }

    def fill(slot: re.Match[str]) -> str:
        if "|" in slot[1]:
            return combined(*slot[1].split("|"))
        if "~" in slot[1]:
            own, fused = slot[1].split("~")
            return combined(own, fused) if config.rejection else fused
        return _SLOT.sub(fill, parts[slot[1]])

    return _SLOT.sub(fill, MODELS[config.model].formula)
