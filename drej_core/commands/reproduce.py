"""`drej reproduce`: the paper's tables and Figure 5, with a verdict on each of its claims."""

import sys
from argparse import Namespace

from drej_core.commands import common
from drej_core.commands.outputs import check_outputs, then_write
from drej_core.data.graph import counted
from drej_core.errors import InputError
from drej_core.paper import report
from drej_core.paper.rerun import Rerun
from drej_core.workers.pool import Pool


def run(options: Namespace) -> None:
    rerun = Rerun(options.dataset, options.seeds, options.max_layers)
    check_outputs(options, "output")
    with Pool(options.workers, options.cluster) as pool:
        with common.progress_bar("B", unit_scale=True, desc="Downloading") as show:
            rerun.start(pool, download=lambda _, done, total: show(done, total))
        with common.progress_bar("run") as show:
            rerun.wait(lambda it: show(it.finished_runs, it.total_runs))
    results = rerun.results()
    if not results.datasets:
        raise InputError(f"Nothing was measured. {results.problems[0]}")

    for problem in results.problems:
        print(f"Note: {problem}", file=sys.stderr)
    reused = rerun.finished_runs - rerun.trained
    with then_write(options.output, lambda: results.to_json().encode()):
        if options.json:
            counts = {"trained": rerun.trained, "reused": reused}
            common.print_json(report.as_data(results) | counts)
        else:
            print(report.as_markdown(results))
            print(f"{counted(rerun.trained, 'run')} trained, {reused} reused.", file=sys.stderr)
