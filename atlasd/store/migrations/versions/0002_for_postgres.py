"""What only PostgreSQL has: a view for SQL consumers, and samples that must hold no text."""

from alembic import op

revision = "0002"
down_revision = "0001"

# ANALYZE would keep samples of these in the catalog, out of a purge's reach.
_TEXTS = {
    "bodies": ["body"],
    "documents": ["head", "provenance", "quality", "history"],
    "facts": ["value"],
    "feed": ["head"],
    "files": ["detail", "key"],
}


def _without_nul(column: str) -> str:
    """One NUL would fail every query. Escaped backslashes go first, as `u0000` may follow one."""
    return rf"replace(replace({column}, '\\', '\u005c'), '\u0000', '\ufffd')"


_VIEW = f"""
CREATE VIEW served_documents WITH (security_barrier) AS
SELECT
    feed.id,
    feed.source,
    parsed.head ->> 'path' AS path,
    parsed.head ->> 'key' AS key,
    parsed.head ->> 'title' AS title,
    parsed.head ->> 'url' AS url,
    parsed.head ->> 'updated_at' AS updated_at,
    ARRAY(SELECT jsonb_array_elements_text(parsed.head -> 'acl_tags')) AS acl_tags,
    parsed.head -> 'metadata' AS metadata,
    parsed.body ->> 'text' AS text,
    (parsed.body -> 'blocks')::jsonb AS blocks,
    {_without_nul("documents.quality")}::jsonb AS quality,
    feed.text_hash
FROM feed
    LEFT JOIN documents ON documents.id = feed.id
    LEFT JOIN bodies ON bodies.id = feed.id,
    LATERAL (
        SELECT
            {_without_nul("feed.head")}::jsonb AS head,
            {_without_nul("bodies.body")}::json AS body
    ) AS parsed
WHERE feed.text_hash IS NOT NULL
"""


def upgrade() -> None:
    if op.get_bind().dialect.name != "postgresql":
        return
    op.execute(_VIEW)
    for table, columns in _TEXTS.items():
        for column in columns:
            op.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")
