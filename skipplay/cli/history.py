"""skipplay history"""

import csv
import json
import os
import sys
import time
from argparse import Namespace
from collections import defaultdict
from typing import Any

from skipplay.radio.plays import Verdict
from skipplay.stations import directory, log
from skipplay.stations.commands import play_json
from skipplay.stations.log import Logged
from skipplay.stations.store import Store
from skipplay.text import MARKS, printable

_PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
_COLUMNS = ("play", "at", "station", "verdict", "seed", "heard_s", "artists", "title", "album", "path", "origin")


def run(arguments: Namespace) -> None:
    with Store() as store:
        only = directory.find(store, arguments.station).id if arguments.station else None
        labels = {station.id: station.label for station in directory.every(store)}
        plays = log.history(store, only)
    rates = skip_rates(plays, arguments.by)
    if last := arguments.n or (0 if arguments.json or arguments.csv else 20):
        plays, rates = plays[-last:], rates[-last:]
    rows = ({**play_json(play), "station": labels[play.station]} for play in plays)
    if arguments.json:
        print(json.dumps({"plays": list(rows), "periods": rates}))
    elif arguments.csv:
        writer = csv.writer(sys.stdout)
        writer.writerow(_COLUMNS)
        writer.writerows([_cell(row[column]) for column in _COLUMNS] for row in rows)
    elif not plays:
        print("nothing has been played yet")
    else:
        for play in plays:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(play.at))
            print(f"{play.number:>6}  {when}  {MARKS[play.verdict]} {play.track.name}")
        print(os.linesep + f"{arguments.by:10}  hours  skips  skips per hour")
        for rate in rates:
            per_hour = rate["skips_per_hour"]
            shown = "" if per_hour is None else f"{per_hour:5.1f} {'#' * min(40, round(per_hour))}"
            print(f"{rate['period']:10} {rate['hours']:6.1f} {rate['skips']:6}  {shown}")


def skip_rates(plays: list[Logged], by: str) -> list[dict[str, Any]]:
    periods = defaultdict(list)
    for play in plays:
        periods[time.strftime(_PERIODS[by], time.localtime(play.at))].append(play)
    rates = []
    for period, members in sorted(periods.items()):
        hours = sum(play.heard_s for play in members) / 3600
        skips = sum(play.verdict is Verdict.SKIPPED for play in members)
        per_hour = round(skips / hours, 2) if hours >= 1 / 60 else None
        rates.append({"period": period, "hours": round(hours, 3), "skips": skips, "skips_per_hour": per_hour})
    return rates


def _cell(value: object) -> object:
    """A spreadsheet must not run a tag as a formula."""
    if not isinstance(value, str | list):
        return value
    text = printable("; ".join(value) if isinstance(value, list) else value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
