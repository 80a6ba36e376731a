"""Keeps an embedded Qdrant in step with atlasd, and answers a question with citations.

    pip install '.[example]'
    make run    # in another terminal
    python examples/vector_store.py "how do I install it?"

Each run applies the changes since the last one. The model is downloaded on first use.
"""

import argparse
import os
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"

try:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from qdrant_client import QdrantClient, models
except ImportError as error:
    raise SystemExit(f"{error}; install atlasd with its [example] extra") from None

from atlasd.client import DEFAULT_URL, Change, Client, CursorRefused

MODEL, DIMENSIONS = "Xenova/all-MiniLM-L6-v2", 384
MAX_CHARS = 1000  # about what the model reads
CHUNKS = "chunks"


def load_model() -> TextEmbedding:
    TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS)
    return TextEmbedding(MODEL)


def apply(change: Change, db: QdrantClient, model: TextEmbedding) -> int:
    """Gives the number of chunks that had to be embedded. Safe to repeat after a crash."""
    chunks = change.document.chunks(MAX_CHARS) if change.document else []
    ids = [chunk.id for chunk in chunks]
    # A chunk keeps its id while its text stays the same, and so can keep its vector.
    vectors = {point.id: point.vector for point in db.retrieve(CHUNKS, ids, with_vectors=True)}
    new = [chunk for chunk in chunks if chunk.id not in vectors]
    for chunk, vector in zip(new, model.embed([chunk.text for chunk in new]), strict=True):
        vectors[chunk.id] = vector.tolist()
    points = [
        models.PointStruct(id=c.id, vector=vectors[c.id], payload=c._asdict()) for c in chunks
    ]
    if points:
        db.upsert(CHUNKS, points)
    own = models.FieldCondition(key="document_id", match=models.MatchValue(value=change.id))
    db.delete(CHUNKS, models.Filter(must=[own], must_not=[models.HasIdCondition(has_id=ids)]))
    return len(new)


def catch_up(atlasd: Client, db: QdrantClient, model: TextEmbedding, cursor: Path) -> None:
    if not cursor.exists():
        db.delete_collection(CHUNKS)
        db.create_collection(CHUNKS, models.VectorParams(size=DIMENSIONS, distance="Cosine"))
    try:
        for change in atlasd.changes(int(cursor.read_text()) if cursor.exists() else 0):
            print(f"{change.op} {change.id}: {apply(change, db, model)} embedded")
            cursor.with_suffix(".new").write_text(str(change.seq))
            cursor.with_suffix(".new").replace(cursor)
    except CursorRefused as error:
        print(error)
        cursor.unlink()
        catch_up(atlasd, db, model, cursor)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("question")
    parser.add_argument("--url", default=DEFAULT_URL)
    parser.add_argument("--token", type=Path, default=Path("state/token"))
    parser.add_argument("--index", type=Path, default=Path("state/vectors"))
    options = parser.parse_args()
    db, model = QdrantClient(path=str(options.index)), load_model()
    with Client(options.url, options.token) as atlasd:
        catch_up(atlasd, db, model, options.index / "cursor")
    (question,) = model.embed([options.question])
    for rank, hit in enumerate(db.query_points(CHUNKS, question, limit=3).points, 1):
        print(f"\n[{rank}] {hit.payload['link']} ({hit.score:.2f})\n{hit.payload['text']}")
    db.close()


if __name__ == "__main__":
    main()
