"""Parsing on a Dask cluster. Only `link`, `remote` and what imports them need Dask.

```
pool -> parcels.pack_file -> dispatch -> link -> remote.run_bunch -> parcels.parse_parcel
        (a local slot)       (the daemon)        (a Dask worker)     (its slot)
```
"""

from typing import NamedTuple


class ClusterError(Exception):
    """Files wait for a cluster that takes no work."""


class Status(NamedTuple):
    connected: bool = False
    workers: int = 0  # that take work
    refused: int = 0
    threads: int = 0  # of the workers that take work
    files: int = 0  # on the workers now
    bytes: int = 0
    trouble: str | None = None  # why no file can be parsed there
