"""An `id:` that was printed once keeps working for a track that the store knows, whatever became of its file."""

from skipplay.library.index import Index
from skipplay.library.track import Place, Track, TrackId
from skipplay.similarity.measures import G1C_PLUS
from skipplay.stations import tracks
from skipplay.stations.store import Store


def by_old_id(index: Index, track_id: TrackId) -> Track | None:
    from skipplay.library import recordings, snapshot  # NumPy loads only for an id that no file has

    with Store() as store:
        ref = tracks.find(store, Track(Place(""), track_id))
        known = None if ref is None else tracks.get(store, ref)
    return recordings.find_again(snapshot.load(index, G1C_PLUS, or_best=True), index, known) if known else None
