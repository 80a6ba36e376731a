"""The first schema."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "bodies",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("body", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "dependencies",
        sa.Column("file_id", TEXT, nullable=False),
        sa.Column("path_digest", TEXT, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("stamp", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("file_id", "path_digest"),
    )
    op.create_index("dependencies_by_path", "dependencies", ["source", "path_digest"], unique=False)
    op.create_table(
        "documents",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("file_id", TEXT, nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("head", TEXT, nullable=False),
        sa.Column("provenance", TEXT, nullable=False),
        sa.Column("text_hash", TEXT, nullable=False),
        sa.Column("key_digest", TEXT, nullable=False),
        sa.Column("content_digest", TEXT, nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Column("duplicate_of", TEXT, nullable=True),
        sa.Column("quality", TEXT, nullable=False),
        sa.Column("fidelity", sa.Double(), nullable=True),
        sa.Column("pages", sa.Integer(), nullable=True),
        sa.Column("chars_per_page", sa.Double(), nullable=True),
        sa.Column("history", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "documents_by_content", "documents", ["content_digest", "duplicate_of"], unique=False
    )
    op.create_index("documents_by_file", "documents", ["file_id"], unique=False)
    op.create_index("documents_by_format", "documents", ["source", "rank"], unique=False)
    op.create_index("documents_by_key", "documents", ["key_digest"], unique=False)
    op.create_index(
        "documents_paged",
        "documents",
        ["source", "chars_per_page", "pages", "rank"],
        unique=False,
        sqlite_where=sa.text("pages > 0"),
        postgresql_where=sa.text("pages > 0"),
    )
    op.create_index(
        "documents_scored",
        "documents",
        ["source", "fidelity"],
        unique=False,
        sqlite_where=sa.text("fidelity IS NOT NULL"),
        postgresql_where=sa.text("fidelity IS NOT NULL"),
    )
    op.create_table(
        "facts",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("value", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "feed",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("text_seq", sa.BigInteger(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("head", TEXT, nullable=True),
        sa.Column("head_hash", TEXT, nullable=True),
        sa.Column("text_hash", TEXT, nullable=True),
        sa.Column("lenders", TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("feed_by_seq", "feed", ["seq"], unique=True)
    op.create_index(
        "feed_moved",
        "feed",
        ["text_seq", "seq"],
        unique=False,
        sqlite_where=sa.text("text_seq < seq"),
        postgresql_where=sa.text("text_seq < seq"),
    )
    op.create_table(
        "files",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("reason", TEXT, nullable=True),
        sa.Column("detail", TEXT, nullable=True),
        sa.Column("stamp", sa.BigInteger(), nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("digest", TEXT, nullable=True),
        sa.Column("recipe", TEXT, nullable=True),
        sa.Column("policy", TEXT, nullable=True),
        sa.Column("condition", TEXT, nullable=True),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.Column("key", TEXT, nullable=True),
        sa.Column("twin", TEXT, nullable=True),
        sa.Column("measured", TEXT, nullable=True),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.Column("guarded", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("files_by_state", "files", ["source", "state", "documents"], unique=False)
    op.create_index("files_listed", "files", ["state", "id"], unique=False)
    op.create_table(
        "marks",
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("document_id", "kind", "name"),
    )
    op.create_index("marks_by_source", "marks", ["kind", "source", "name", "amount"], unique=False)
    op.create_table(
        "requests",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("action", TEXT, nullable=False),
        sa.Column("arguments", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sources",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("configured", sa.Boolean(), nullable=False),
        sa.Column("plan", TEXT, nullable=True),
        sa.Column("dedup_group", TEXT, nullable=True),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("root_id", TEXT, nullable=True),
        sa.Column("down", TEXT, nullable=True),
        sa.Column("warning", TEXT, nullable=True),
        sa.Column("swept_at", sa.Double(), nullable=True),
        sa.Column("pending", sa.Integer(), nullable=False),
        sa.Column("held", sa.Integer(), nullable=False),
        sa.Column("held_of", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "timeline",
        sa.Column("source", TEXT, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("mean", sa.Double(), nullable=True),
        sa.Column("lowest", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("source", "at"),
    )
    op.create_table(
        "view_feed",
        sa.Column("view", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("text_seq", sa.BigInteger(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("head_hash", TEXT, nullable=True),
        sa.Column("text_hash", TEXT, nullable=True),
        sa.Column("unfilled", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("view", "id"),
    )
    op.create_index("view_feed_by_seq", "view_feed", ["view", "seq"], unique=True)
    op.create_index(
        "view_feed_moved",
        "view_feed",
        ["view", "text_seq", "seq"],
        unique=False,
        sqlite_where=sa.text("text_seq < seq"),
        postgresql_where=sa.text("text_seq < seq"),
    )
    op.create_table(
        "views",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("scope", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.execute(
        sa.text("INSERT INTO facts VALUES ('store_id', :id)").bindparams(id=uuid.uuid4().hex)
    )
