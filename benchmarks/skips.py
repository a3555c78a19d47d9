"""python -m benchmarks.skips LABELS.tsv...: the simulated listeners on our measures and on the peers'."""

import sys
from dataclasses import replace

from benchmarks import peers
from skipplay.analysis import model
from skipplay.cli.eval import table
from skipplay.config.settings import Settings
from skipplay.evaluation import collection, labels, listeners, retrieval

if trouble := model.trouble():
    sys.exit(trouble)
defaults = Settings(model_trouble=None)
for path in sys.argv[1:]:
    entries = labels.read(path)
    pairs, paths = listeners.related([entry.genre for entry in entries], []), [entry.path for entry in entries]
    with collection.workspace(None) as folder:
        ours = {
            name: collection.analyse(entries, defaults.changed({"measure": name}), folder, lambda _: None)
            for name in ("neural", "g1c+", "g1c")
        }
    if ours["g1c"].left_out:
        sys.exit(f"every file must be readable: {ours['g1c'].left_out[0]}")
    runs = [(name, each, ["D" if name == "g1c" else "adaptive"]) for name, each in ours.items()]
    # No peer learns from skips. A is their plain nearest-neighbour list, and D lends them the thesis's heuristic.
    for name, distances in (("musly", peers.musly_distances), ("bliss", peers.bliss_distances)):
        runs.append((name, replace(ours["g1c"], distances=distances(paths)), ["A", "D"]))
    results = [
        {
            "measure": name,
            "heuristic": heuristic,
            **listeners.simulate(each, heuristic, Settings().rules, pairs),
            **retrieval.scores(each),
        }
        for name, each, heuristics in runs
        for heuristic in heuristics
    ]
    print(path, *map(peers.label, ("bliss", "musly")), f"\n{table(results)}\n", flush=True)
