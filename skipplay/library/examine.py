"""What a worker does with one file."""

import bisect
import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from av.container import InputContainer

from skipplay.analysis import identity
from skipplay.analysis.container import is_video, open_audio, tags_of
from skipplay.analysis.decode import decode
from skipplay.analysis.features import PATCH_SAMPLES, PATCHES, extract
from skipplay.analysis.formats import MAY_BE_VIDEO, VIDEO, Unusable
from skipplay.analysis.former_identity import former_digest
from skipplay.analysis.sound import RATE, Sound
from skipplay.library import arrival, embedded, layouts, scan, tag_files
from skipplay.library.jobs import A_DAY_S, Analysed, Arriving, Failed, Job, Result, Split
from skipplay.library.tags import read_tags
from skipplay.library.track import Tags, TrackId


@dataclass(frozen=True)
class Examiner:
    kinds: Sequence[str]
    excerpts: int
    excerpt_seconds: float
    known: Sequence[int] = ()  # the sorted ids in the index
    complete: Sequence[int] = ()  # those that need no analysis, so a move or a retag costs none
    guess_from_paths: bool = True
    wait_for_the_rest: bool = False  # of a new file that ends early
    tag_encoding: str | None = None

    def __call__(self, job: Job) -> Result:
        try:
            may_grow = not job.is_seed and job.track is None and arrival.changed_lately(job.place.path)
            if may_grow and arrival.is_open_for_writing(job.place.path):
                return Arriving()
            result = _listen(job) if job.slow else self._examine(job, may_grow)
            if not job.stamp.startswith(scan.stamp(os.stat(job.place.path))):
                return Arriving()
        except Unusable as error:
            return Failed(str(error))
        except OSError as error:
            return Failed(f"cannot be read: {error.strerror}", retry_in_s=0)
        except Exception as error:  # per file: whatever one does to a decoder, the others go on
            return Failed(f"cannot be decoded: {error}", retry_in_s=A_DAY_S)
        return result

    def _examine(self, job: Job, may_grow: bool) -> Analysed | Arriving | Split:
        path, start_s, end_s = job.place
        if tag_files.would_fill_the_memory(path):
            raise Unusable("its pictures or tags are far too large; take them out with a tag editor")
        with open_audio(path) as container:
            if path.lower().endswith(MAY_BE_VIDEO) and not job.is_seed and is_video(container):
                raise Unusable(VIDEO)
            is_cut = bool(start_s or end_s)
            if not is_cut and not job.is_seed and (parts := embedded.parts(path)):
                return Split(parts)
            track, former_id = self._identify(job, container)
            tags = read_tags(path, tags_of(container), self.tag_encoding, job.cue_tags, lent=not is_cut)
            if self.guess_from_paths:
                tags = layouts.filled(tags, job.relative)
            if _holds(self.complete, track):
                return Analysed(track, tags)
            if may_grow and self.wait_for_the_rest and arrival.ends_early(container, path):
                return Arriving()
            sound, seconds = decode(
                container, excerpts=self.excerpts, excerpt_seconds=self.excerpt_seconds, start_s=start_s, end_s=end_s
            )
        return Analysed(track, tags, seconds, {kind: _feature(sound, kind) for kind in self.kinds}, former_id)

    def _identify(self, job: Job, container: InputContainer) -> tuple[TrackId, TrackId | None]:
        """The id, and for a new track also the one that release 0.1.0 gives it."""
        if job.track is not None:
            return job.track, None
        path, start_s, end_s = job.place
        track = TrackId(identity.track_id(identity.digest(container, path), start_s, end_s))
        if _holds(self.known, track):
            return track, None
        former_id = TrackId(identity.track_id(former_digest(container, path), start_s, end_s))
        return (former_id, None) if _holds(self.known, former_id) else (track, former_id)


def _listen(job: Job) -> Analysed:
    assert job.track is not None
    path, start_s, end_s = job.place
    with open_audio(path) as container:
        sound, _ = decode(
            container, excerpts=PATCHES, excerpt_seconds=PATCH_SAMPLES / RATE, start_s=start_s, end_s=end_s
        )
    return Analysed(job.track, Tags(), features={"network": _feature(sound, "network")})


def _holds(ordered: Sequence[int], track: int) -> bool:
    at = bisect.bisect_left(ordered, track)
    return track in ordered[at : at + 1]


def _feature(sound: Sound, kind: str) -> bytes | Failed:
    try:
        values = extract(sound, [kind])[kind]
    except Exception as error:  # per feature: the measures that do not need it keep the track
        return Failed(f"its {kind} feature cannot be computed: {error}")
    return values.tobytes() if np.isfinite(values).all() else Failed(f"its sound gives no usable {kind} feature")
