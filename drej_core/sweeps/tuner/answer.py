"""What a finished tuning has found, in numbers and in words. It judges on validation alone."""

from dataclasses import dataclass
from functools import cached_property

from drej_core.data.graph import counted
from drej_core.settings import as_text, is_schedule
from drej_core.sweeps.cells import Cell, Verdict, lead_of
from drej_core.sweeps.statistics import Interval
from drej_core.sweeps.tuner.search import Agreement, is_plain
from drej_core.training.config import Config


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    baselines: list[Cell]

    @cached_property
    def recommended(self) -> Cell:
        return self.verdict.recommended

    @cached_property
    def dilation_gain(self) -> Interval | None:
        """The lead of the best cell with dilation over the best without."""
        verdict = self.verdict
        order = sorted(verdict.finalists, key=lambda cell: verdict.gaps[cell].mean)
        plain = is_plain(verdict.winner.config)
        other = next((cell for cell in order if is_plain(cell.config) != plain), None)
        if other is None:
            return None
        return -verdict.gaps[other] if plain else verdict.gaps[other]

    @cached_property
    def leads(self) -> dict[Cell, Interval]:
        """How far the recommended cell is ahead of each baseline that could be trained."""
        found = {it: lead_of(self.verdict.graph, self.recommended, it) for it in self.baselines}
        return {cell: lead for cell, lead in found.items() if lead is not None}

    @property
    def dilation_sentence(self) -> str:
        if (lead := self.dilation_gain) is None:
            return "Whether dilation helps is not known: one of the two kinds could not be trained."
        against = f"{points(lead)} points against the best cell with γ = {{1}}"
        if lead.low > 0:
            return self._helping_sentence(lead, against)
        finding = "does not help" if lead.high < 0 else "makes no clear difference"
        return f"Dilation {finding} in the cells trained: its best has {against}."

    def _helping_sentence(self, gain: Interval, against: str) -> str:
        """The baselines have no dilation either, and may do far better than γ = {1}."""
        rival = min(self.leads, key=lambda cell: self.leads[cell].mean, default=None)
        if rival and self.leads[rival].low <= 0:
            return f"Dilation helps GraphDRej ({against}), but {_named(rival)} needs none."
        if rival and self.leads[rival].high < gain.mean:
            against += f", but only {points(self.leads[rival])} against {_named(rival)}"
        return f"Dilation helps on this graph: {against}."

    @property
    def beaten(self) -> bool:
        """A baseline is clearly better."""
        return any(lead.high < 0 for lead in self.leads.values())

    @property
    def baseline_sentence(self) -> str | None:
        """None if the recommended cell clearly beats them all."""
        rivals = [
            it for it, lead in self.leads.items() if (lead.high if self.beaten else lead.low) <= 0
        ]
        if not rivals:
            return None
        best = min(rivals, key=lambda cell: self.leads[cell].mean)
        lead = points(self.leads[best])
        if self.beaten:
            return f"It loses to {_named(best)} ({lead} points), so take that instead."
        return f"It is not clearly better than {_named(best)} ({lead} points)."

    @property
    def standing_sentence(self) -> str:
        verdict, trained = self.verdict, counted(len(self.verdict.gaps), "trained cell")
        if verdict.clear:
            return f"It is clearly the best of {trained}."
        if self.recommended is verdict.winner:
            return f"It leads {trained}, but by too little to call."
        leader = cell_name(verdict.winner.config)
        return f"It is cheaper than the leader of {trained} ({leader}), and as good."

    @property
    def sentences(self) -> list[str]:
        found = self.standing_sentence, self.baseline_sentence, self.dilation_sentence
        return [*filter(None, found)]


def _named(baseline: Cell) -> str:
    label = baseline.config.entry.label
    return label if label.isupper() else label.lower()


def agreement_sentence(agreement: Agreement, widened: bool) -> str:
    """The check that widens a search comes before the wider cells, which `agreement` includes."""
    verdict = "failed its first check, so the search went wider" if widened else "holds here"
    correlation = f"{agreement.correlation:z.2f}".replace("-", "−")
    return (
        f"The estimate {verdict}. Over {counted(agreement.cells, 'trained cell')} its rank "
        f"correlation is {correlation}, and on the first seed its best buy was "
        f"{100 * agreement.lost:.1f} points behind the best of them."
    )


def cell_name(config: Config, layers: int | None = None) -> str:
    in_turn = " in turn" if is_schedule(config.dilations) else ""
    parts = [f"γ = {{{as_text(config.dilations)}}}{in_turn}"]
    parts.append(counted(layers or config.layers, "layer"))
    if config.kernel_weights == "own":
        parts.append("own weights")
    if not config.rejection:
        parts.append("RM off")
    return ", ".join(parts)


def baseline_name(config: Config) -> str:
    return f"{config.entry.label}, {counted(config.layers, 'layer')}"


def points(difference: Interval) -> str:
    return f"{100 * difference.mean:+z.1f} ± {100 * difference.margin:.1f}".replace("-", "−")
