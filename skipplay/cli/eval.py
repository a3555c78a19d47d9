"""skipplay eval"""

import json
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from skipplay.cli.common import progress_bar, replacing, tell
from skipplay.config import file
from skipplay.config.settings import Settings
from skipplay.evaluation import collection, labels, listeners, retrieval, returning
from skipplay.extras import require

Result = dict[str, Any]


def run(arguments: Namespace) -> None:
    if arguments.plot:
        require("plot", "eval --plot")
    given = {key: value for key in ("artist_gap", "variety") if (value := getattr(arguments, key)) is not None}
    base = collection.defaults_with_analysis_of(file.load()).changed(given)
    measures = [base.changed({"measure": name}) for name in _listed(arguments.measure) or [base.measure]]
    heuristics = [
        base.changed({"heuristic": name}).heuristic for name in _listed(arguments.heuristic) or [base.heuristic]
    ]
    entries = labels.read(arguments.labels)
    genres = [entry.genre for entry in entries]
    for note in listeners.check(genres, arguments.songs):
        tell(note)
    pairs = listeners.related(genres, arguments.pair)
    for settings in measures:
        settings.recipe.check_usable(len(entries))
        if settings.without_model:
            tell(settings.without_model)
    results: list[Result] = []
    with collection.workspace(arguments.cache) as folder:
        for settings in measures:
            with progress_bar() as report:
                analysed = collection.analyse(entries, settings, folder, report)
            for left_out in analysed.left_out:
                tell(f"left out {left_out}")
            results += _scores(analysed, settings, heuristics, pairs, arguments.songs)
    print(json.dumps({"tracks": len(analysed.genres), "results": results}) if arguments.json else table(results))
    if arguments.plot:
        from skipplay.evaluation.plots import draw

        with replacing(arguments.plot) as out:
            draw(results, out)


def table(results: list[Result]) -> str:
    rows = [["", *(f"{result['measure']} + {result['heuristic']}" for result in results)]]
    for listener in listeners.LISTENERS:
        runs = [result["skips"].get(listener) for result in results]
        rows.append(
            [
                f"{listener} skips, mean (median)",
                *(f"{each['mean']:.2f} ({each['median']:g})" if each else "-" for each in runs),
            ]
        )
    for listener in (returning.RETURNING, returning.CHANGING):
        pairs = (result.get("over_stations", {}).get(listener) for result in results)
        figures = (f"{each['with_memory']:.2f} / {each['without_memory']:.2f}" if each else "-" for each in pairs)
        rows.append([f"{listener} skips, memory on / off", *figures])
    rows.append(["hands off: tracks in the seed's genre", *(f"{result['hands_off']:.1%}" for result in results)])
    rows.append(["distinct artists per hour", *(f"{result['artists_per_hour']:.1f}" for result in results)])
    for key, about in (("accuracy", "with"), ("accuracy_unfiltered", "without")):
        for k in retrieval.NEIGHBOURS:
            rows.append(
                [f"{k}-NN accuracy, {about} artist filter", *(f"{result[key][str(k)]:.1%}" for result in results)]
            )
    for key, about in retrieval.SHARES.items():
        rows.append([about, *(f"{result[key]:.1%}" for result in results)])
    rows.append(["top tens that the largest hub is in", *(str(result["largest_hub"]) for result in results)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)


def _scores(
    analysed: collection.Collection, settings: Settings, heuristics: list[str], pairs: list[tuple[str, str]], songs: int
) -> Iterable[Result]:
    neighbours = retrieval.scores(analysed)
    for heuristic in heuristics:
        skips = listeners.simulate(analysed, heuristic, settings.rules, pairs, songs)
        if heuristic == "adaptive":  # the thesis's heuristics keep no taste
            skips["over_stations"] = returning.simulate(analysed, heuristic, settings.rules, songs)
        yield {"measure": settings.recipe.name, "heuristic": heuristic, **skips, **neighbours}


def _listed(options: list[str] | None) -> list[str]:
    return [name for option in options or [] for name in option.split(",")]
