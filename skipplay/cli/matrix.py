"""skipplay matrix"""

import os
import shutil
import zipfile
from argparse import Namespace

import numpy as np

from skipplay.cli.common import open_library, replacing, settings_from
from skipplay.errors import SkipplayError
from skipplay.library.index import index_folder, reading
from skipplay.similarity.distances import batches

LARGEST = 32_000  # 4 GB


def run(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    with reading(index_folder(settings)) as index:
        _check_size(index.counts().analysed, arguments.output)
    snapshot, _ = open_library(settings)
    with reading(snapshot.folder) as index:
        tracks = index.all_tracks()
    slots = snapshot.slots(track.id for track in tracks)
    paths = np.array([track.place.path for track, slot in zip(tracks, slots, strict=True) if slot >= 0])
    slots = slots[slots >= 0]
    _check_size(len(slots), arguments.output)
    # Row by row, so that the matrix is never in memory.
    with replacing(arguments.output) as out, zipfile.ZipFile(out, "w") as archive:
        with archive.open("paths.npy", "w", force_zip64=True) as member:
            np.save(member, paths)
        with archive.open("distances.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array_header_1_0(
                member, {"descr": "<f4", "fortran_order": False, "shape": (len(slots),) * 2}
            )
            for batch in batches(slots, len(snapshot)):
                member.write(snapshot.distances.rows(batch).take(slots, axis=1).astype("<f4", copy=False).data)
    print(f"wrote {len(slots)} x {len(slots)} {snapshot.measure.name} distances")


def _check_size(tracks: int, output: str) -> None:
    size, folder = 4 * tracks**2, os.path.dirname(os.path.abspath(output))
    if tracks > LARGEST:
        raise SkipplayError(
            f"a matrix of {tracks:,} tracks takes {size / 1e9:.0f} GB and the limit is {LARGEST:,} tracks; "
            "use skipplay similar"
        )
    if size > shutil.disk_usage(folder).free:
        raise SkipplayError(
            f"the matrix takes {size / 1e6:,.0f} MB, more than is free in {folder}; choose another place"
        )
