import hashlib

import pytest

from parity.datasets.benchmark import (
    data_folder,
    present_sets,
    read_partitions,
    read_set,
    results_path,
    set_names,
)
from parity.datasets.benchmark.folder import registry
from parity.errors import InputError, MissingDataError

ROWS = "\tf1\tf2\tclase\n1\t0.5\t-1\t0\n2\t1.5\t2\t1\n3\t2.5\t0\t0\n4\t3.5\t1e-3\t1\n"


@pytest.fixture
def folder(tmp_path):
    """Made-up rows under the names of an unsplit set and a split one."""
    for name, parts in {"iris": [""], "spect": ["_train", "_test"]}.items():
        home = tmp_path / "uci" / name
        home.mkdir(parents=True)
        (home / "conxuntos.dat").write_text("0 1 \n2 3 \n")
        (home / "conxuntos_kfold.dat").write_text("0 1 2 \n3 \n" * 4)
        for part in parts:
            (home / f"{name}{part}_R.dat").write_text(ROWS)
    return tmp_path


def test_the_option_beats_the_variable_which_beats_the_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("PARITY_DATA", str(tmp_path / "variable"))
    assert data_folder(str(tmp_path)) == tmp_path
    assert data_folder(None) == tmp_path / "variable"
    monkeypatch.setenv("PARITY_DATA", "")
    assert "r-parity" in data_folder(None).parts


def test_a_missing_file_names_the_command_that_gets_it(tmp_path):
    with pytest.raises(
        MissingDataError, match=r"lacks results\.txt. Run `parity fetch` with the same --data"
    ):
        results_path(str(tmp_path))
    with pytest.raises(MissingDataError, match="`parity fetch --all`"):
        read_set(str(tmp_path), "iris")


def test_a_set_is_read_without_its_row_numbers(folder):
    iris = read_set(str(folder), "iris")
    assert iris.x.tolist() == [[0.5, -1], [1.5, 2], [2.5, 0], [3.5, 0.001]]
    assert iris.y.tolist() == [0, 1, 0, 1]
    assert iris.partitions.tuning.test.tolist() == [2, 3]
    assert not iris.partitions.comes_split


def test_a_split_set_needs_both_files_and_stacks_them(folder):
    spect = read_set(str(folder), "spect")
    assert (len(spect.y), spect.partitions.rows, spect.partitions.comes_split) == (8, 4, True)
    assert present_sets(str(folder)) == ["iris", "spect"]
    (folder / "uci/spect/spect_train_R.dat").unlink()
    assert present_sets(str(folder)) == ["iris"]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("iris_R.dat", ROWS[: ROWS.rindex("4\t")], "3 rows and its partitions have 4"),
        ("iris_R.dat", ROWS.replace("2.5", "x"), "could not convert"),
        ("iris_R.dat", ROWS.replace("2.5", "NA"), "missing"),
        ("iris_R.dat", "", "No columns"),
        ("conxuntos.dat", "<html>\n", "html"),
        ("conxuntos_kfold.dat", "0 1 2\n3\n", "should have 8 lines"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(folder, file, content, cause):
    (folder / "uci/iris" / file).write_text(content)
    with pytest.raises(InputError, match=f"{file} is damaged: .*{cause}"):
        read_set(str(folder), "iris")


@pytest.mark.data
def test_the_published_partitions_are_121_of_which_19_come_split():
    assert len(set_names()) == 121
    assert sum(read_partitions(None, name).comes_split for name in set_names()) == 19


@pytest.mark.uci
def test_the_registry_holds_the_hashes_of_the_published_files():
    for name, digest in registry().items():
        assert hashlib.sha256((data_folder(None) / name).read_bytes()).hexdigest() == digest, name
