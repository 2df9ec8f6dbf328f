"""Opening a store, and its secret key."""

import stat
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from msgspec.structs import replace

from layerdiff.errors import Refusal
from layerdiff.portal.portal import Portal
from layerdiff.portal.settings import read_settings
from layerdiff.store.database import Store
from layerdiff.store.keys import Keys
from layerdiff.store.tables import all_tables


@pytest.fixture
def address(settings):
    settings.data.mkdir()
    return settings.store_address


def test_the_migrations_make_exactly_the_tables(address):
    with closing(Store(address)) as store, store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def start(address):
    with closing(Store(address)) as store, store.engine.connect() as connection:
        return MigrationContext.configure(connection).get_current_revision()


def test_processes_that_start_together_migrate_once(address):
    with ProcessPoolExecutor(3, get_context("fork")) as processes:
        (revision,) = set(processes.map(start, [address] * 3))
    assert revision is not None


def test_a_store_from_a_later_release_is_refused_and_left_alone(address):
    with closing(Store(address)) as store:
        with store.engine.begin() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        with pytest.raises(Refusal, match="format 9999, which needs a newer Layerdiff"):
            Store(address)
        with store.engine.connect() as connection:
            assert MigrationContext.configure(connection).get_current_revision() == "9999"


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    file = tmp_path / "layerdiff.db"
    file.write_text("notes\n" * 100)
    with pytest.raises(Refusal, match="not a database"):
        Store(f"sqlite:///{file}")
    assert file.read_text() == "notes\n" * 100


def test_a_data_folder_may_have_any_name(tmp_path):
    settings = read_settings(data=tmp_path / "100%25 données?x=1#a")
    settings.data.mkdir()
    Store(settings.store_address).close()
    assert (settings.data / "layerdiff.db").exists()


@pytest.mark.parametrize(
    "url", ["mysql://a:hunter2@localhost/b", "a:hunter2", "postgres://a:hunter2@h:x"]
)
def test_a_bad_database_url_is_not_repeated(url):
    with pytest.raises(Refusal, match="postgresql://") as refusal:
        Store(url)
    assert "hunter2" not in str(refusal.value)


def test_a_process_with_another_key_is_warned(settings, pool, caplog):
    def warnings(key):
        caplog.clear()
        Portal(replace(settings, secret_key=key * 32), pool).store.close()
        return caplog.text.count("another secret key")

    assert [warnings(key) for key in "aabb"] == [0, 0, 1, 0]


def test_a_key_file_that_is_too_short_is_named(tmp_path):
    (tmp_path / "secret.key").write_text("short")
    with pytest.raises(Refusal, match=r"secret\.key is not valid: .* 32 characters"):
        Keys.kept_in(tmp_path / "secret.key")


def test_the_key_is_made_once_and_kept_private(tmp_path):
    sealed = Keys.kept_in(tmp_path / "secret.key").seal("token")
    assert Keys.kept_in(tmp_path / "secret.key").unseal(sealed) == "token"
    assert stat.S_IMODE((tmp_path / "secret.key").stat().st_mode) == 0o600
    with pytest.raises(Refusal, match="another secret key"):
        Keys.kept_in(tmp_path / "other.key").unseal(sealed)


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("LAYERDIFF_POLL_SECONDS", "0", "LAYERDIFF_POLL_SECONDS"),
        ("LAYERDIFF_TEAM", "perhaps", "LAYERDIFF_TEAM"),
        ("LAYERDIFF_PUBLIC_URL", "portal.example", "https://"),
        ("LAYERDIFF_PUBLIC_URL", "https://portal.example/layerdiff", "no path"),
    ],
)
def test_a_bad_setting_is_refused_by_name(monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(Refusal, match=cause):
        read_settings()
