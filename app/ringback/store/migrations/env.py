"""Alembic runs this file, on the connection that `ringback.store.migrate` hands it."""

from alembic import context

from ringback.store.migrate import version_table

connection = context.config.attributes["connection"]
context.configure(connection=connection, version_table=version_table(connection))
with context.begin_transaction():
    context.run_migrations()
