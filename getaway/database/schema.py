"""Which migrations a database has, compared with this release's."""

from enum import Enum, auto

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model


class SchemaStatus(Enum):
    EMPTY = auto()
    OLDER = auto()
    CURRENT = auto()
    NEWER = auto()


def status_of(database: BaseDatabaseWrapper) -> SchemaStatus:
    loader = MigrationLoader(database)
    applied, known = set(loader.applied_migrations), set(loader.graph.nodes)
    if applied - known:
        return SchemaStatus.NEWER
    if applied == known:
        return SchemaStatus.CURRENT
    return SchemaStatus.OLDER if applied else SchemaStatus.EMPTY


def models_in(database: BaseDatabaseWrapper) -> list[type[Model]]:
    """The historical models that match the migrations applied to this database."""
    loader = MigrationLoader(database)
    apps = loader.project_state(list(loader.applied_migrations)).apps
    return list(apps.get_models(include_auto_created=True))


def drop_tables(database: BaseDatabaseWrapper) -> None:
    """Drop only this project's tables, since a PostgreSQL database may hold others too."""
    tables = [*(model._meta.db_table for model in models_in(database)), "django_migrations"]
    listed = ", ".join(map(database.ops.quote_name, tables))
    with database.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {listed} CASCADE")


def migrate_quietly(
    database: BaseDatabaseWrapper, *, like: BaseDatabaseWrapper | None = None
) -> None:
    """Apply all migrations, or only those that `like` has. It sends no `post_migrate` signal."""
    executor = MigrationExecutor(database)
    graph = executor.loader.graph
    wanted = MigrationLoader(like).applied_migrations if like else graph.nodes
    in_order = dict.fromkeys(
        node for leaf in graph.leaf_nodes() for node in graph.forwards_plan(leaf)
    )
    done = executor.loader.applied_migrations
    plan = [(graph.nodes[node], False) for node in in_order if node in wanted and node not in done]
    executor.migrate(None, plan=plan)
