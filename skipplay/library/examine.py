"""What a worker does with one file."""

import bisect
import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skipplay.analysis.container import open_audio
from skipplay.analysis.decode import decode
from skipplay.analysis.features import extract
from skipplay.analysis.formats import Unusable
from skipplay.analysis.identity import identify, track_id
from skipplay.library import names, scan
from skipplay.library.ledger import A_DAY_S, Analysed, Failed, Job
from skipplay.library.tags import read_tags


@dataclass(frozen=True)
class Examiner:
    kinds: Sequence[str]
    excerpts: int
    excerpt_seconds: float
    complete: Sequence[int]  # sorted ids that need no analysis, so a move or a retag costs none
    guess_from_paths: bool

    def __call__(self, job: Job) -> Analysed | Failed:
        try:
            result = self._examine(job)
            if not job.stamp.startswith(scan.stamp(os.stat(job.place.path))):
                return Failed("it changed while it was read; it will be read again", retry_in_s=0)
        except Unusable as error:
            return Failed(str(error))
        except OSError as error:
            return Failed(f"cannot be read: {error.strerror}", retry_in_s=0)
        except Exception as error:  # per file: whatever one does to a decoder, the others go on
            return Failed(f"cannot be decoded: {error}", retry_in_s=A_DAY_S)
        return result

    def _examine(self, job: Job) -> Analysed:
        path, start_s, end_s = job.place
        with open_audio(path) as container:
            track = track_id(identify(container, path), start_s, end_s)
            tags = read_tags(path, container.metadata | container.streams.audio[0].metadata)
            tags = names.tidied(job.cue_tags.over(tags))
            if self.guess_from_paths:
                tags = tags.over(names.from_path(job.relative))
            at = bisect.bisect_left(self.complete, track)
            if track in self.complete[at : at + 1]:
                return Analysed(track, tags, None, {})
            sound, seconds = decode(
                container, excerpts=self.excerpts, excerpt_seconds=self.excerpt_seconds, start_s=start_s, end_s=end_s
            )
        features = extract(sound, self.kinds)
        if not all(np.isfinite(values).all() for values in features.values()):
            raise Unusable("its sound gives no usable features")
        return Analysed(track, tags, seconds, {kind: values.tobytes() for kind, values in features.items()})
