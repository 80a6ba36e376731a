"""A LlamaIndex reader."""

from collections.abc import Iterator
from typing import Any

from atlasd.client import Client
from atlasd.document import CHUNK_CHARS
from atlasd.loaders import passages

try:
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document
except ImportError as error:
    raise ImportError("this reader needs atlasd with its [llamaindex] extra") from error

# LlamaIndex puts all other metadata into what it embeds and prompts with, unless told not to.
_WORTH_READING = ("title", "section")


class AtlasdReader(BaseReader):
    """Chunks or, with `max_chars=None`, whole documents. `filters` go to `Client.documents`."""

    def __init__(self, client: Client, max_chars: int | None = CHUNK_CHARS) -> None:
        self._client, self._max_chars = client, max_chars

    def lazy_load_data(self, **filters: Any) -> Iterator[Document]:
        for id_, text, metadata in passages(self._client, self._max_chars, filters):
            hidden = [name for name in metadata if name not in _WORTH_READING]
            yield Document(
                id_=id_,
                text=text,
                metadata=metadata,
                excluded_embed_metadata_keys=hidden,
                excluded_llm_metadata_keys=[name for name in hidden if name != "link"],
            )
