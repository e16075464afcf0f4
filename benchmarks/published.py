"""Our GCN, SGC and GCNII with their papers' settings, beside the papers' figures.

python benchmarks/published.py
"""

import numpy as np

from drej_core import Config, load_graph
from drej_core.paper.report import markdown_table
from drej_core.paper.verdicts import points
from drej_core.sweeps.statistics import mean_interval
from drej_core.sweeps.sweep import Sweep

PLANETOID = Config(split="given", recipe="paper", feature_scaling="rows")
GCN = PLANETOID.but(model="gcn", layers=2, classifier=False, dropout=0.5, weight_decay=5e-4)
GCN = GCN.but(max_epochs=200, patience=200)
SGC = PLANETOID.but(model="sgc", layers=2, dropout=0, learning_rate=0.2)
SGC = SGC.but(max_epochs=100, patience=100)
SGC_DECAYS = [SGC.but(weight_decay=it) for it in np.geomspace(1e-6, 1e-4, 9).round(8)]
GCNII = PLANETOID.but(model="gcnii", weight_decay=5e-4, layer_decay=0.01)
GCNII = GCNII.but(max_epochs=1500, patience=100)
# The graph, the published figure, the seeds, and the configs among which validation chooses.
CASES = [
    ("cora", 81.5, 10, [GCN]),
    ("citeseer", 70.3, 10, [GCN]),
    ("cora", 81.0, 10, SGC_DECAYS),
    ("citeseer", 71.9, 10, SGC_DECAYS),
    ("cora", 85.5, 3, [GCNII.but(layers=64, hidden=64, dropout=0.6)]),
    ("citeseer", 73.4, 3, [GCNII.but(layers=32, hidden=256, dropout=0.7, gcnii_lambda=0.6)]),
]


def main():
    rows = [("Model", "Graph", "Seeds", "Ours", "Published", "Difference")]
    for name, published, seeds, configs in CASES:
        sweep = Sweep(load_graph(name), configs, seeds).start().wait()
        test = mean_interval([run.test_score for run in sweep.cell(sweep.best).runs])
        gap = f"{100 * test.mean - published:+z.1f}".replace("-", "−")
        rows.append((sweep.best.entry.label, name.title(), seeds, points(test), published, gap))
        print(*rows[-1], repr(sweep.best), flush=True)
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
