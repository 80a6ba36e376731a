"""The bearer tokens: where their secrets are kept, and what each may see."""

import hashlib
import hmac
import os
import re
import secrets
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from atlasd.config import Config
from atlasd.store.views import EVERYTHING, Scope

MAIN = "token"  # in `state_dir`, as is the next
FOLDER = "tokens"
_SENDABLE = re.compile(r"[!-~]+")


class Grant(NamedTuple):
    name: str | None  # None for the main token
    scope: Scope
    digest: bytes  # of its secret, which is not kept


class Tokens:
    """Safe to use from any thread."""

    def __init__(self, state_dir: Path) -> None:
        self._state_dir = state_dir
        self.grants: tuple[Grant, ...] = ()
        # Also of tokens that do not work just now, whose followers should keep their place.
        self.limited_scopes: frozenset[Scope] = frozenset()

    def load(self, config: Config) -> list[str]:
        """Makes the secrets that are missing. Gives the reasons why any token does not work."""
        folder = self._state_dir / FOLDER
        wanted: list[tuple[str | None, Scope, Path | None]] = [(None, EVERYTHING, None)]
        wanted += [(t.name, Scope.of(t.sources, t.acl_tags), t.file) for t in config.tokens]
        grants, problems = [], []
        for name, scope, given in wanted:
            path = given or (folder / name if name else self._state_dir / MAIN)
            try:
                if not given and not (path.exists() and path.stat().st_size):
                    _make_secret(path)
                grants.append(Grant(name, scope, _digest(read_secret(path))))
            except (OSError, ValueError) as error:
                problems.append(f"{path}: {getattr(error, 'strerror', error)}")
        uses = Counter(grant.digest for grant in grants)
        shared = [grant for grant in grants if grant.name and uses[grant.digest] > 1]
        problems += [f"{grant.name} has the same secret as another token" for grant in shared]
        self.grants = tuple(grant for grant in grants if grant not in shared)
        self.limited_scopes = frozenset(scope for _, scope, _ in wanted if scope.limited)
        # Or a later token of the same name would bring a revoked secret back to life.
        in_use = {os.path.realpath(token.file or folder / token.name) for token in config.tokens}
        for path in [each for each in folder.glob("*") if os.path.realpath(each) not in in_use]:
            try:
                path.unlink()
            except OSError as error:
                problems.append(f"{path} is revoked, but cannot be removed: {error.strerror}")
        return problems

    def grant(self, secret: str) -> Grant | None:
        """Takes the same time however much of a secret is right."""
        digest = _digest(secret)
        matches = [grant for grant in self.grants if hmac.compare_digest(grant.digest, digest)]
        return matches[0] if matches else None


def read_secret(path: Path) -> str:
    """Raises `OSError`, and a `ValueError` that does not quote the file."""
    secret = path.read_text("utf-8-sig", errors="replace").strip()
    if not _SENDABLE.fullmatch(secret):
        raise ValueError("expected one line of ASCII without spaces")
    return secret


def _make_secret(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Renamed into place, so that no reader ever finds half of it.
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(secrets.token_hex(32))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
