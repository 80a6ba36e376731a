"""Keeps the tokens, and the feeds that the store holds for them, equal to the config."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from atlasd.config import Config, Setup, load_config
from atlasd.rules import ConfigError
from atlasd.rules.values import digest
from atlasd.store import facts
from atlasd.store.database import Store, StoreError
from atlasd.store.views import Scope
from atlasd.sync.entries import keep_views
from atlasd.web.news import News
from atlasd.web.tokens import FOLDER, MAIN, Tokens

_PRINTS = "token_prints"


class Access:
    def __init__(self, store: Store, path: Path, config: Config, log: Any) -> None:
        self._store, self._path, self._log = store, path, log
        self.tokens, self.news = Tokens(config.state_dir), News()
        self._kept: tuple[frozenset[Scope], dict[str, str]] | None = None
        self._unlike: list[str] = []
        self._commits = 0
        self._adopt(config)

    def reload(self, loaded: Setup | ConfigError) -> None:
        """On the reloader's thread, so that a busy writer does not put off a revocation."""
        with suppress(ConfigError):  # nor does a broken rule file
            self._adopt(loaded.config if isinstance(loaded, Setup) else load_config(self._path))

    def new_term(self) -> None:
        """Another writer may have kept other feeds."""
        self._kept = None

    def keep_up(self, commits: int) -> None:
        """On the writer's thread, after each of its turns."""
        scopes, prints = self.tokens.limited_scopes, self._prints()
        if (scopes, prints) != self._kept:
            with suppress(StoreError):  # tried again at the next turn
                with self._store.writing() as db:
                    keep_views(db, scopes)
                    facts.put(db, _PRINTS, json.dumps(prints))
                self._kept = scopes, prints
        if commits != self._commits:
            self._commits = commits
            self.news.tell()

    def compare_with_writer(self) -> None:
        """For a standby: on another host it makes secrets of its own, which no client has."""
        with suppress(StoreError), self._store.reading() as db:
            theirs, ours = json.loads(facts.get(db, _PRINTS) or "{}"), self._prints()
            unlike = sorted({name for name, _ in theirs.items() ^ ours.items()}) if theirs else []
            if unlike and unlike != self._unlike:
                advice = "copy them from its config and state_dir, and reload"
                self._log.warning(f"tokens differ from the writer's; {advice}", tokens=unlike)
            self._unlike = unlike

    def _prints(self) -> dict[str, str]:
        """Just enough to tell tokens apart."""
        return {
            f"{FOLDER}/{name}" if name else MAIN: digest(secret.hex() + scope.to_json())[:4]
            for name, scope, secret in self.tokens.grants
        }

    def _adopt(self, config: Config) -> None:
        for problem in self.tokens.load(config):
            self._log.error("a token cannot be used", problem=problem)
        self.news.tell()
