"""Milliseconds an epoch, side by side with PyTorch Geometric on one thread.

python benchmarks/epoch.py cora citeseer dblp.npz     GCN and GraphDRej at three depths
python benchmarks/epoch.py --others cora              every other model, at 3 layers
python benchmarks/epoch.py --wide cora                GCN and GraphDRej at width 256
python benchmarks/epoch.py --memory cora              peak memory, each in a new process
"""

import argparse
import resource
import statistics
import time

import loky
import torch
from twins import MODELS, SETUPS, TwinTrainer

from drej_core import Config, Trainer, load_graph

TURNS = 10


def trainer_for(graph, config, setup):
    if setup == "ours":
        return Trainer(graph, config.but(max_ring_size=None))  # whole rings, as the twins have
    return TwinTrainer(graph, config, setup.removesuffix(" dense"), setup.endswith("dense"))


def milliseconds(trainers):
    """The set-ups take turns, so that a change in the machine's speed touches them all alike."""
    laps = {setup: [] for setup in trainers}
    for turn in range(TURNS + 1):
        for setup, trainer in trainers.items():
            if len(laps[setup]) >= 3 and sum(laps[setup]) > 3:
                continue  # a slow set-up needs no more turns
            torch.set_flush_denormal(True)  # as our trainer does, which then turns it off
            timed = []
            while sum(timed) < 0.1:
                start = time.perf_counter()
                trainer.step()
                timed.append(time.perf_counter() - start)
            laps[setup] += timed if turn else []  # the first turn warms up
    return {setup: 1000 * statistics.median(it) for setup, it in laps.items()}


def peak_megabytes(dataset, config, setup):
    torch.set_num_threads(1)
    trainer = trainer_for(load_graph(dataset), config, setup)
    for _ in range(3):
        trainer.step()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("datasets", nargs="+")
    parser.add_argument("--others", action="store_true")
    parser.add_argument("--wide", action="store_true")
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    configs = [Config(model=model, layers=k) for model in MODELS[:2] for k in (2, 10, 64)]
    if options.wide:
        configs = [Config(model=m, layers=k, hidden=256) for m in MODELS[:2] for k in (2, 10)]
    if options.others:
        configs = [Config(model=model) for model in MODELS[2:]]

    for dataset in options.datasets:
        graph = load_graph(dataset)
        for config in configs:
            case = f"| {graph.name} | {config.model} | {config.layers} |"
            if options.memory:
                peaks = {}
                for setup in ("ours", "csr", "sorted"):
                    with loky.ProcessPoolExecutor(1) as fresh:
                        peaks[setup] = fresh.submit(peak_megabytes, dataset, config, setup).result()
                print(case, ", ".join(f"{name} {peak:.0f} MB" for name, peak in peaks.items()))
                continue
            setups = ["ours", *SETUPS]
            if config.layers < 10:
                setups.append("csr dense")
            ms = milliseconds({setup: trainer_for(graph, config, setup) for setup in setups})
            ours, examples, by_hand = ms.pop("ours"), ms.pop("examples"), ms.pop("sorted")
            peers = (examples, min(ms.values()), by_hand)
            cells = " | ".join(f"{peer:.1f} ({peer / ours:.2f}×)" for peer in peers)
            print(f"{case} {ours:.1f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
