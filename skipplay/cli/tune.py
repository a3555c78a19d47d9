"""skipplay tune"""

import json
from argparse import Namespace
from collections.abc import Mapping

from skipplay.cli.common import progress_bar
from skipplay.config import file
from skipplay.errors import SkipplayError
from skipplay.evaluation import collection, labels, weights
from skipplay.similarity.measures import COMPONENTS, G1C


def run(arguments: Namespace) -> None:
    settings = collection.defaults_with_analysis_of(file.load())
    names = (
        arguments.components.split(",")
        if arguments.components
        else [name for name, each in COMPONENTS.items() if not each.extra]
    )
    components = list(settings.changed({"weights": dict.fromkeys(names, 1)}).weights)
    entries = [labels.read(path) for path in (arguments.tune_on, arguments.report_on)]
    if shared := {entry.path for entry in entries[0]} & {entry.path for entry in entries[1]}:
        raise SkipplayError(f"both collections hold {min(shared)}; a fair report needs other music than the tuning")
    with collection.workspace(None) as folder, progress_bar() as report:
        tuning, held_out = (weights.prepare(each, components, settings, folder, report) for each in entries)
    found = weights.search(tuning)
    recipes: dict[str, Mapping[str, float]] = {"found": found, "g1 alone": {"g1": 1}, "g1c's weights": G1C.weights}
    scores = {
        name: {"tuning": round(tuning.accuracy(recipe), 4), "report": round(held_out.accuracy(recipe), 4)}
        for name, recipe in recipes.items()
        if set(recipe) <= set(components)
    }
    if arguments.json:
        print(json.dumps({"weights": found, "accuracy": scores}))
        return
    print(f"# {'1-NN accuracy':16} tuning  report")
    for name, score in scores.items():
        print(f"# {name:16} {score['tuning']:6.1%}  {score['report']:6.1%}")
    print('measure = "custom"', "[weights]", *(f"{name} = {weight}" for name, weight in found.items()), sep="\n")
