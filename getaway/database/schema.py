"""Which migrations a database has, compared with this release's."""

from enum import Enum, auto

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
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


def create_tables(
    database: BaseDatabaseWrapper, *, like: BaseDatabaseWrapper | None = None
) -> None:
    """Give an empty database this release's tables, or those that `like` has.

    It makes each table in its final form and records the migrations as applied. Running them one
    by one would give the same tables, and take several times as long.
    """
    loader, recorder = MigrationLoader(like), MigrationRecorder(database)
    migrations = list(loader.applied_migrations if like else loader.graph.nodes)
    recorder.ensure_schema()
    with database.schema_editor() as editor:
        for model in loader.project_state(migrations).apps.get_models():
            if model._meta.can_migrate(database):
                editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in migrations
        )


def migrate_quietly(database: BaseDatabaseWrapper) -> None:
    """Apply the migrations that it lacks. It sends no `post_migrate` signal."""
    executor = MigrationExecutor(database)
    executor.migrate(executor.loader.graph.leaf_nodes())
