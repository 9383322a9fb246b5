"""NumPy, LIBSVM and PHYLIP files, and files of formats that are not read."""

import pickle
import zipfile

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from prtoolbox import labeld, nmc, prload

X = np.array([[0.5, 0, 2], [0, 1.25, 0], [0, 0, 0], [-3, 4, 1e-9]])
Y = np.array([1, -1, 1, -1])


def test_numpy_files(tmp_path):
    np.save(tmp_path / "a.npy", X)
    np.savez_compressed(path := tmp_path / "a.npz", X=X, y=Y, who=list("aabb"))
    np.testing.assert_array_equal(prload(tmp_path / "a.npy"), X)
    assert set(prload(path)) == {"X", "y", "who"} and prload(path, "y").tolist() == Y.tolist()
    A = prload(path, labels="y", groups="who")
    np.testing.assert_equal((A.data, A.labels, A.groups), (X, Y, list("aabb")))
    with pytest.raises(ValueError, match="one of 'X', 'who'"):
        prload(path, labels="y")


def test_a_pickle_is_not_called_damaged(load):
    with pytest.raises(ValueError, match="prsave did not write"):
        load(pickle.dumps(X), "a.prt")


class Trap:
    def __reduce__(self):
        return pytest.fail, ("The file was unpickled.",)


def test_nothing_is_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.array([Trap()]))
    np.savez(tmp_path / "a.npz", X=X, trap=np.array([Trap()]))
    (tmp_path / "b.npy").write_bytes(pickle.dumps(Trap()))
    for name in ("a.npy", "a.npz", "b.npy"):
        with pytest.raises(ValueError, match="never unpickled"):
            prload(tmp_path / name)
    assert prload(tmp_path / "a.npz", "X").shape == X.shape


@pytest.mark.parametrize("name", ["a.libsvm", "a1a", "a.txt"])
@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm(tmp_path, name, zero_based):
    path = str(tmp_path / name)
    dump_svmlight_file(X, Y, path, zero_based=zero_based, comment="made", query_id=[1, 1, 2, 2])
    A = prload(path)
    np.testing.assert_equal((A.data, A.labels, A.groups), (X, Y, [1, 1, 2, 2]))


def test_features_give_a_libsvm_file_its_width(load):
    assert load("+1 2:5 9:1 # far\n", "a.t", features=range(1, 4)).data.tolist() == [[0, 5, 0]]


def test_libsvm_columns_are_found_by_their_indices(load):
    W = nmc(load("1 1:5\n2 2:5\n", "train"))
    assert (load("1 0:9 1:5 7:1\n2 2:5\n", "wider") * W * labeld).tolist() == [1, 2]
    narrower = load("1 1:5\n", "narrower")
    assert (narrower * W * labeld).tolist() == [1]
    with pytest.raises(ValueError, match="needs the columns 2"):
        load("1 1:5 2:1\n", "cut")[:, :1] * W
    with pytest.raises(ValueError, match="needs the columns 2"):
        load("1 0:9 1:5\n", "shifted") * W


POINTS = np.array([0, 1, 4, 9.5])
D = abs(POINTS - POINTS[:, None])
SHAPES = [np.ones((4, 4)), np.tri(4), np.tri(4).T, np.tri(4, k=-1), np.tri(4, k=-1).T]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("gap", [" ", "\n  "])
@pytest.mark.parametrize("names", ["abcd", ["Mouse", "Jpn Macaq", "Squir Monk", "Pan sp"]])
@pytest.mark.parametrize("filename", ["a.phy", "infile"])
def test_phylip(load, shape, gap, names, filename):
    rows = [f"{names[i]:10}" + gap.join(map(str, D[i, shape[i] > 0])) for i in range(4)]
    A = load("\n".join(["    4", *rows]), filename)
    assert (A.data.tolist(), A.labels.tolist()) == (D.tolist(), list(names))
    assert A.colkeys.tolist() == A.keys.tolist()


@pytest.mark.parametrize(
    ("text", "filename", "message"),
    [
        ("1 1:2\n1 3:x\n", "a.libsvm", "Row 2"),
        ("1 1:2 1:3\n", "a.libsvm", "twice"),
        ("1,2 1:2\n", "a.txt", "one label"),
        ("2 4\na ACGT\nb ACGA\n", "a.phy", "alignments"),
        ("2\na 0 1\nb 1\n", "a.phy", "neither a square nor a triangle"),
    ],
)
def test_faults_are_named(load, text, filename, message):
    with pytest.raises(ValueError, match=message):
        load(text, filename)


@pytest.mark.parametrize("suffix", ["csv", "xls", "xlsx", "ods", "npy", "npz", "arff"])
@pytest.mark.parametrize("is_zip", [True, False])
def test_what_is_not_understood_is_not_called_damaged(tmp_path, suffix, is_zip):
    (path := tmp_path / f"a.{suffix}").write_bytes(b"\xd0\xcf\x11\xe0" * 20)
    if is_zip:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("mimetype", "spreadsheet")
            archive.writestr("content.xml", "<table/>")
    with pytest.raises(ValueError) as caught:
        prload(path)
    assert "damaged" not in str(caught.value).replace(str(path), "")
