"""A LangChain document loader."""

from collections.abc import Iterator
from typing import Any

from atlasd.client import Client
from atlasd.document import CHUNK_CHARS
from atlasd.loaders import passages

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
except ImportError as error:
    raise ImportError("this loader needs atlasd with its [langchain] extra") from error


class AtlasdLoader(BaseLoader):
    """Chunks or, with `max_chars=None`, whole documents. `filters` go to `Client.documents`."""

    def __init__(self, client: Client, max_chars: int | None = CHUNK_CHARS, **filters: Any) -> None:
        self._client, self._max_chars, self._filters = client, max_chars, filters

    def lazy_load(self) -> Iterator[Document]:
        for id_, text, metadata in passages(self._client, self._max_chars, self._filters):
            yield Document(id=id_, page_content=text, metadata=metadata)
