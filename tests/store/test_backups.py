"""`layerdiff backup` and `restore`. Under `./just test-postgres`, also between the databases."""

import gzip
import os
import stat
from contextlib import closing, nullcontext

import msgspec
import pytest
from sqlalchemy import select, update

from layerdiff.cli import run
from layerdiff.store.database import Store
from layerdiff.store.tables import all_tables
from layerdiff.store.tables.projects import ProjectRow
from tests.support.portal import new_database
from tests.support.stores import KEY, SAMPLES, fill


@pytest.fixture
def command(capsys):
    def invoke(name: str, file, address: str) -> tuple[int, str]:
        return run([name, str(file), "--database-url", address]), capsys.readouterr().err

    return invoke


@pytest.fixture
def address(settings) -> str:
    settings.data.mkdir()
    return settings.store_address


def rows_of(address: str) -> dict[str, list[str]]:
    with closing(Store(address)) as store, store.begin() as session:
        return {
            name: sorted(map(repr, session.execute(select(table))))
            for name, table in all_tables().tables.items()
        }


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda file: file.stem)
def test_a_store_of_any_format_comes_back_row_for_row(
    sample, address, command, tmp_path, monkeypatch
):
    fill(address, sample)
    file, embedded = tmp_path / "portal.backup", f"sqlite:///{tmp_path}/between.db"
    status, told = command("backup", file, address)
    assert (status, "Backed up 1 project, 1 account, 1 live graph" in told) == (0, True)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "secret key is not here" in command("restore", file, embedded)[1]

    assert command("backup", file, embedded)[0] == 0
    monkeypatch.setenv("LAYERDIFF_SECRET_KEY", KEY)
    server = os.environ.get("LAYERDIFF_TEST_POSTGRES")
    with new_database(server) if server else nullcontext(f"sqlite:///{tmp_path}/new.db") as copy:
        Store(copy).close()  # As a portal that was started and never used leaves it.
        status, told = command("restore", file, copy)
        assert (status, "secret key" in told) == (0, False)
        assert rows_of(copy) == rows_of(address)


def test_a_backup_is_of_one_moment(address, command, tmp_path, monkeypatch):
    fill(address, SAMPLES[-1])
    before, encode = rows_of(address), msgspec.json.encode

    def write_meanwhile(line: object) -> bytes:
        with store.begin() as session:
            session.execute(update(ProjectRow).values(problem="written meanwhile"))
        return encode(line)

    file, copy = tmp_path / "portal.backup", f"sqlite:///{tmp_path}/copy.db"
    with closing(Store(address)) as store, monkeypatch.context() as patch:
        patch.setattr(msgspec.json, "encode", write_meanwhile)
        assert command("backup", file, address)[0] == 0
    assert command("restore", file, copy)[0] == 0
    assert rows_of(copy) == before != rows_of(address)


def test_a_bad_backup_changes_nothing_and_a_good_one_replaces_nothing(address, command, tmp_path):
    file, original = tmp_path / "portal.backup", f"sqlite:///{tmp_path}/original.db"
    fill(original, SAMPLES[-1])
    command("backup", file, original)
    good = file.read_bytes()
    later = gzip.decompress(good).replace(b'"revision":"0', b'"revision":"9', 1)
    faults = {
        b"notes": "not a backup",
        good[:-20]: "cut short",
        good[:-8] + bytes(4) + good[-4:]: "damaged",
        gzip.compress(later): "newer Layerdiff",
    }
    for content, cause in faults.items():
        file.write_bytes(content)
        status, told = command("restore", file, address)
        assert (status, cause in told) == (2, True), told
    assert not any(rows_of(address).values())

    file.write_bytes(good)
    assert command("restore", file, address)[0] == 0
    assert "is not empty" in command("restore", file, address)[1]
    assert rows_of(address) == rows_of(original)


def test_a_failed_backup_keeps_the_file_that_was_there(address, command, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    for content, cause in (b"", "holds no store"), (b"notes", "is no backup"):
        (folder / "last").write_bytes(content)
        assert cause in command("backup", folder / "last", address)[1]
        assert [each.read_bytes() for each in folder.iterdir()] == [content]
