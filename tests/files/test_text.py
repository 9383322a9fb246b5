"""Text tables: the same dataset however it is written, and an error wherever there is doubt."""

import io
import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from prtoolbox import PRWarning, nmc, prload
from tests.support import ROOT

CLEAN = "length,mass,species\n5.25,1250.5,fig\n-0.5,980,pear\n7,2300.25,fig\n1.5,12,pear\n"
X = [[5.25, 1250.5], [-0.5, 980], [7, 2300.25], [1.5, 12]]
LABELS = ["fig", "pear", "fig", "pear"]
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(text, form):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


def numbered(name, values):
    return "".join(f"{n},{line}\n" for n, line in zip([name, *values], CLEAN.split(), strict=True))


SPELLINGS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": each_line(CLEAN.replace(",", "  \t "), "  {} "),
    "blank after comma": CLEAN.replace(",", ", "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and blanks": GERMAN.replace(";", " "),
    "decimal commas in quotes": each_line(GERMAN.replace(";", '","'), '"{}"'),
    "thousands points": GERMAN.replace("1250", "1.250").replace("2300", "2.300"),
    "thousands spaces": GERMAN.replace("1250", "1\u00a0250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"'),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "quotes after blanks": CLEAN.replace(",fig", ', "fig"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n  \n,,\n"),
    "title": "Fruit, as weighed in 2024\n" + CLEAN,
    "padded titles": "Fruit,,\nRows,4,\n,,\n" + CLEAN,
    "title of full width": "Fruit, weighed, by Ann\n\n" + CLEAN,
    "title above blanks": "Fruit as weighed\n" + CLEAN.replace(",", " "),
    "Excel's hint": "sep=;\n" + GERMAN,
    "comments": "# weighed\n" + CLEAN.replace("pear\n7", "pear\n# next day\n7"),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "header in capitals": " length , mass , SPECIES \n" + BODY,
    "header with a line break": 'length,mass,"class\nlabel"\n' + BODY,
    "trailing separators": each_line(CLEAN, "{},,"),
    "trailing separators below": HEADER + "\n" + each_line(BODY, "{},"),
    "trailing separator above": HEADER + ",\n" + BODY,
    "leading separators": each_line(CLEAN, ",{}"),
    "pandas' index": numbered("", [3, 0, 9, 4]),
    "pandas' index, read back": numbered("Unnamed: 0", range(4)),
    "R's row names": HEADER + "\n" + numbered("", ['"1"', '"2"', '"5"', '"6"']).split("\n", 1)[1],
    "pandas' index, reset": numbered("index", [3, 0, 9, 4]),
    "R's write.table with decimal commas": '"length" "mass" "species"\n'
    + '"1" 5,25 1250,5 "fig"\n"2" -0,5 980 "pear"\n"3" 7 2300,25 "fig"\n"4" 1,5 12 "pear"\n',
    "ids": numbered("Id", [11, 12, 13, 14]),
    "ids as text": numbered("sample_id", "wxyz"),
    "row numbers": numbered("No.", [1, 2, 3, 4]),
    "a counter of any name and start": numbered("...1", range(1990, 1994)),
    "comment above the header": "#weighed,by,Ann\n" + CLEAN,
    "Excel's CSV UTF-8": "\ufeff" + GERMAN.replace("\n", "\r\n") + ";;\r\n",
    "unknown label name": CLEAN.replace("species", "fruit"),
}


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_give_the_same_dataset(load, text):
    A = load(text)
    assert (A.data.tolist(), A.labels.tolist()) == (X, LABELS)
    assert A.featlab.tolist() == ["length", "mass"]


@pytest.mark.parametrize("title", ["", "Fruit\n", "Fruit,,\n", "# weighed in 2024\n"])
def test_without_a_header_no_row_is_lost(load, title):
    A = load(title + BODY)
    assert (A.data.tolist(), A.labels.tolist(), A.featlab) == (X, LABELS, None)


def test_random_tables_are_read_exactly(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "table.txt"
    marks = [(",", "."), (",", ","), (";", "."), (";", ","), ("\t", ","), (" ", "."), (" ", ",")]
    kinds = [["a", "b c"], [-1, 1], [True, False], ["target", "outlier"], ["07", "A, 2"]]
    for (sep, mark), kind, header, first in itertools.product(marks, kinds, *[[True, False]] * 2):
        m, k = rng.integers(4, 60), rng.choice([1, 2, 5, 30])
        data = rng.normal(size=(m, k)) * 10.0 ** rng.integers(-6, 6, k)
        frame = pd.DataFrame(data).add_prefix("f")
        frame.insert(0 if first else int(k), "Class", np.resize(kind, m))
        frame.to_csv(path, sep=sep, decimal=mark, header=header, index=False)
        unclear = {"sep": " "} if (sep, mark, k) == (" ", ",", 1) else {}
        A = prload(path, labels=None if header else 0 if first else -1, **unclear)
        np.testing.assert_array_equal(A.data, data, err_msg=path.read_text()[:300])
        assert A.labels.tolist() == frame["Class"].tolist()


@pytest.mark.parametrize("sep", ",;\t|")
@pytest.mark.parametrize("labels", [["class 1", "class 2"], ["A, 2", "B;3"], ["target", "outlier"]])
@pytest.mark.parametrize("header", [["a", "b", "target"], False])
def test_labels_that_look_like_structure(load, sep, labels, header):
    frame = pd.DataFrame([[*row, label] for row, label in zip(X, labels * 2, strict=True)])
    A = load("Run 3, 2024-01-02\n\n" + frame.to_csv(sep=sep, header=header, index=False))
    assert (A.data.tolist(), A.labels.tolist()) == (X, labels * 2)


def test_long_tables_with_late_surprises(load):
    rows = [f"{i}.5,{i % 7}.25,{'ab'[i % 2]}" for i in range(400_000)]
    rows[250_001] = "1.5,,c"
    A = load("\n".join(rows), missing=-1)
    assert A.data[250_000:250_002].tolist() == [[250_000.5, 2.25], [1.5, -1]]
    assert A.class_sizes.tolist() == [200_000, 199_999, 1]
    assert A.labels[[0, 250_001, -1]].tolist() == ["a", "c", "b"]


@pytest.mark.parametrize("name", ["class", "Label", "TARGET", " species "])
def test_numeric_labels_are_found_by_name(load, name):
    A = load(f"u,v,{name}\n0.5,1.5,2\n2.5,3.5,1\n4.5,5.5,2\n")
    assert (A.shape, A.labels.tolist()) == ((3, 2), [2, 1, 2])


def test_labels_stay_as_they_are_written(load):
    labels = ["<b>", "$x_1$", "=1+1", "NA", "None", "#3", "1_000", "侗", 'say "a, b"']
    frame = pd.DataFrame({"label": labels, "x": np.arange(9) / 2})
    A = load(frame.to_csv(index=False))
    assert A.labels.tolist() == labels and "<b>" not in A._repr_html_()
    big = load(f"x,label\n0.5,{2**53}\n1.5,{2**53 + 1}\n")
    assert big.lablist.tolist() == [str(2**53), str(2**53 + 1)]
    assert len(load("0.5,caf\u00e9\n1.5,cafe\u0301\n").lablist) == 1


def test_a_table_without_a_possible_label_column_is_unlabelled(load):
    A = load("0.5 1.5\n2.5 3.5\n")
    assert (A.shape, len(A.lablist)) == ((2, 2), 0)


def test_missing_labels_are_unlabelled_and_reported(load):
    with pytest.warns(PRWarning, match="row 3 .*'species'"):
        assert load(CLEAN.replace("980,pear", "980,")).nlab.tolist() == [0, -1, 0, 1]
    with pytest.warns(PRWarning, match="4 objects are unlabelled"):
        load(CLEAN.replace("fig", "").replace("pear", ""))


@pytest.mark.filterwarnings("ignore:1 objects are unlabelled")
@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (['"EU"', "NA", '"AS"'], ["AS", "EU"]),
        (['"EU"', '"NA"'], ["EU", "NA"]),
        (["TRUE", "NA"], [True]),
    ],
)
def test_labels_as_r_writes_them(load, cells, classes):
    A = load('"x","class"\n' + "".join(f"0.5,{cell}\n" for cell in cells))
    assert A.lablist.tolist() == classes


def test_a_gap_does_not_rename_the_levels_of_whole_numbers(load):
    frame = pd.DataFrame({"doors": [2, None, 4], "class": list("aba")})
    A = load(frame.to_csv(index=False), categorical="doors")
    assert A.featlab.tolist() == ["doors=2", "doors=4"]


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("names", [[1, 2, 3, 4], [1, 2, 51, 52], None])
def test_distances_between_points_on_a_line(load, names):
    D = abs(np.subtract.outer(*[range(4)] * 2))
    A = load(pd.DataFrame(D, names, names).to_csv(index=bool(names), header=bool(names)))
    assert (A.data.tolist(), A.colkeys.tolist()) == (D.tolist(), A.keys.tolist())


def test_columns_take_their_roles_from_keywords(load):
    text = "who,w,a,b,c,kind\nAnn,2,0.5,1.5,9,1\nBo,1,2.5,3.5,8,2\nAnn,3,4.5,5.5,7,1\n"
    A = load(text, labels="KIND", groups="who", weights=1, ignore=["c"])
    assert (A.featlab.tolist(), A.labels.tolist()) == (["a", "b"], [1, 2, 1])
    assert (A.groups.tolist(), A.weights.tolist()) == (["Ann", "Bo", "Ann"], [2, 1, 3])
    assert load(text, labels=-1, features=["b", 2]).data[0].tolist() == [1.5, 0.5]


def test_true_and_false_are_numbers_among_the_features(load):
    A = load("x,ripe,class\n0.5,True,a\n1.5,FALSE,b\n")
    assert A.data.tolist() == [[0.5, 1], [1.5, 0]]


@pytest.mark.parametrize("index", [True, False])
def test_column_numbers_from_pandas_are_no_object(load, index):
    data = np.random.default_rng(0).normal(size=(6, 4))
    A = load(pd.DataFrame(data).to_csv(index=index))
    assert (A.data.tolist(), A.featlab) == (data.tolist(), None)


@pytest.mark.parametrize("names", [list("abcd"), ["x", "x", "y", "y"], [1, 1, 2, 2], None])
def test_tables_of_distances_are_recognised(load, names):
    D = abs(np.subtract.outer(*[[0, 1, 4, 9]] * 2))
    text = pd.DataFrame(D, names, names).to_csv(index=bool(names), header=bool(names))
    A = load(text, header=True if names == [1, 1, 2, 2] else None)
    assert (A.data.tolist(), A.colkeys.tolist()) == (D.tolist(), A.keys.tolist())
    assert not names or A.labels.tolist() == A.featlab.tolist() == names


POINTS = np.array([0, 1, 4, 9, 11.5])
D = abs(POINTS - POINTS[:, None])


@pytest.mark.parametrize("names", [list("abcde"), None])
@pytest.mark.parametrize("half", [np.tri(5), np.tri(5).T, np.tri(5, k=-1), np.tri(5, k=-1).T])
@pytest.mark.parametrize("missing", [None, 0])
def test_a_triangle_is_mirrored(load, names, half, missing):
    frame = pd.DataFrame(np.where(half, D, np.nan), names, names)
    text = frame.to_csv(index=bool(names), header=bool(names), na_rep="" if names else "NA")
    A = load(text, missing=missing)
    assert (A.data.tolist(), A.colkeys.tolist()) == (D.tolist(), A.keys.tolist())


@pytest.mark.parametrize("sep", ", \t")
@pytest.mark.parametrize(("named", "diagonal"), [(True, True), (True, False), (False, True)])
def test_a_triangle_may_have_short_rows(load, sep, named, diagonal):
    rows = [["abcde"[i]] * named + [*map(str, D[i, : i + diagonal])] for i in range(5)]
    assert load("\n".join(map(sep.join, rows))).data.tolist() == D.tolist()


def test_a_rounded_diagonal_still_marks_distances(load):
    rounded = D + np.diag([0, 2e-16, -1e-16, 3e-8, 0])
    assert load(pd.DataFrame(rounded).to_csv(index=False, header=False)).colkeys is not None
    assert load(pd.DataFrame(D + 0.01).to_csv(index=False, header=False)).colkeys is None


SORTED = [f"{i % 7}.5,{'ab'[i > 14]}" for i in range(30)]


@pytest.mark.parametrize(
    "counter",
    [
        range(30),
        range(101, 131),
        np.random.default_rng(0).permutation(30),
        np.r_[1:9, 14:36],
        np.sort(np.random.default_rng(0).choice(75, 30, replace=False)),
    ],
)
@pytest.mark.parametrize("header", ["", "rownames,x,kind\n"])
def test_a_counter_is_left_out_with_one_warning(load, counter, header):
    text = header + "".join(f"{n},{row}\n" for n, row in zip(counter, SORTED, strict=True))
    with pytest.warns(PRWarning, match="Left out column 0") as caught:
        assert load(text).shape == (30, 1)
    assert len(caught) == 1 and load(text, features=[0, 1]).data[:, 0].tolist() == list(counter)


@pytest.mark.filterwarnings("error")
def test_measurements_that_rise_are_kept(load):
    assert load("dose,week,class\n.5,0,a\n1.5,2,b\n2.5,4,a\n3.5,6,b\n").shape == (4, 2)
    incomes = np.random.default_rng(0).choice(5000, 30, replace=False)
    assert load("".join(map("{},{}\n".format, incomes, SORTED))).shape == (30, 2)


TREES = "soil,rain,class\nclay,1.5,ash\nsand,1.1,ash\nnone,4.5,oak\nclay,4.2,oak\nsand,1.3,ash\n"


def test_text_becomes_indicators(load):
    A = load(TREES + "NA,2.5,oak\n")
    expected = pd.get_dummies(["clay", "sand", "none", "clay", "sand"]).to_numpy(float)
    np.testing.assert_array_equal(A.data[:, :3], [*expected, [np.nan] * 3])
    assert A.featlab.tolist() == ["soil=clay", "soil=none", "soil=sand", "rain"]


@pytest.mark.parametrize("rows", [[0], [2], [1, 2], [3, 0]])
@pytest.mark.parametrize("order", [["id", "soil", "rain", "class"], ["class", "rain", "soil"]])
@pytest.mark.filterwarnings("ignore:Left out")
def test_a_tiny_test_file_fits_the_trained_mapping(load, rows, order):
    frame = pd.read_csv(io.StringIO(TREES), keep_default_na=False).assign(id=range(5))
    A = load(frame.to_csv(index=False))
    B = load(frame.loc[rows, order].to_csv(index=False))
    np.testing.assert_allclose((B * nmc(A)).data, (A[rows] * nmc(A)).data)


@pytest.mark.filterwarnings("ignore:Left out")
def test_words_beside_an_index(load):
    assert load(",soil,tree\n1,clay,ash\n2,sand,oak\n3,clay,oak\n", labels=-1).shape == (3, 2)


@pytest.mark.parametrize("header", ["soil,shade,class\n", "soil,shade,tree\n", ""])
def test_a_table_of_words_alone(load, header):
    A = load(header + "clay,yes,ash\nsand,no,ash\nloam,no,oak\nclay,yes,oak\n", labels=-1)
    assert (A.shape, A.class_sizes.tolist()) == ((4, 5), [2, 2])


def test_naming_a_column_shows_that_there_is_a_header(load):
    assert load("y,400,410\ny,.5,.7\nn,.2,.1\n", labels="y").shape == (2, 2)


@pytest.mark.parametrize("labels", [["007", "07"], ["2.1", "2.10"], ["007", "007"]])
def test_codes_stay_as_they_are_written(load, labels):
    text = "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels * 2))
    assert load("x,class\n" + text).labels.tolist() == labels * 2


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed_text(tmp_path, suffix):
    pd.read_csv(io.StringIO(CLEAN)).to_csv(path := tmp_path / f"a.csv.{suffix}", index=False)
    assert prload(path).data.tolist() == X
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match="damaged"):
        prload(path)


NAMES = "name,x,class\n" + "".join(f"tree {i},{i}.5,{'ab'[i % 2]}\n" for i in range(8))
DOUBTS = {
    "numbers last": ("0.5,1.5,1\n2.5,3.5,2\n4.5,5.5,1\n", "labels=", {"labels": -1}, (3, 2)),
    "numbers first": ("1,0.5,1.5\n2,2.5,3.5\n1,4.5,5.5\n", "labels=", {"labels": 0}, (3, 2)),
    "all whole": ("a,b\n1,5\n2,7\n1,5\n", "labels=", {"labels": False}, (3, 2)),
    "two names": ("x,class,label\n.5,1,2\n.7,2,1\n", "labels=", {"labels": "label"}, (2, 2)),
    "two texts": ("a,.5,u\nb,.7,v\n", "labels=", {"labels": 0, "ignore": 2}, (2, 1)),
    "regression": ("x,target\n.5,1.25\n.7,2.5\n.1,.3\n", "labels=", {"labels": False}, (3, 2)),
    "names": ("a,.5\nb,.7\nc,.1\nd,.2\n", "labels=", {"labels": 0}, (4, 1)),
    "a text feature": (
        "sex,x,survived\nm,.5,0\nf,.7,1\nm,.2,1\nf,.1,0\n",
        "labels='survived'",
        {"labels": "survived", "ignore": "sex"},
        (4, 1),
    ),
    "repeated ids": (numbered("patient id", [1, 1, 2, 2]), "groups=", {"groups": 0}, (4, 2)),
    "a number in the middle": (
        "sex,won,x\nm,0,.5\nf,1,.7\nm,1,.2\nf,0,.1\n",
        "'sex'.*'won'",
        {"labels": "won"},
        (4, 3),
    ),
    "no category": (NAMES, "ignore='name'", {"ignore": "name"}, (8, 1)),
    "mixed": ("doors,class\n2,a\n5more,b\n", "categorical='doors'", {"categorical": 0}, (2, 2)),
    "percentages": ("x,class\n5%,a\n5%,b\n", "'5%' in row 2", {"categorical": "x"}, (2, 1)),
    "dashes for units": (f"{HEADER}\n-,-,-\n{BODY}", r"skip=\[2\]", {"skip": [2]}, (4, 2)),
    "a padded footer": (
        "class,x,y\na,.5,.1\nb,.7,.2\nSource: Ann,,\n",
        r"skip=\[4\]",
        {"skip": [4]},
        (2, 2),
    ),
    "totals without a name": (CLEAN + "13.25,4542.75,\n", "totals", {"skip": [6]}, (4, 2)),
    "thousands or not": ("1.234;a\n950;b\n", "decimal=", {"decimal": ","}, (2, 1)),
    "decimals or not": ("1,234\ta\n950\tb\n", "decimal=", {"decimal": "."}, (2, 1)),
    "wavelengths": (
        "400,410,420,430\n.5,.1,.7,.2\n.3,.9,.4,.6\n",
        "header=",
        {"header": True},
        (2, 4),
    ),
    "pandas' numbers": ("0,1,kind\n5,3,a\n2,7,b\n1,1,a\n", "header=", {"labels": "kind"}, (3, 2)),
    "years": ("2001,2002,2003\n.5,.1,.7\n0,0,0\n", "header=", {"header": True}, (2, 3)),
    "R's distances": (
        '"1" "2" "3"\n"1" 0 2 5\n"2" 2 0 4\n"3" 5 4 0\n',
        "header=True",
        {"header": True, "ignore": 0},
        (3, 3),
    ),
    "many codes": (
        "x,class\n" + "".join(f".5,{i % 15}.1\n" for i in range(60)),
        "categorical='class'",
        {"labels": "class", "categorical": "class"},
        (60, 1),
    ),
    "units": (f"{HEADER}\ncm,g,\n{BODY}", r"skip=\[2\]", {"skip": [2]}, (4, 2)),
    "header again": (CLEAN + CLEAN, r"skip=\[6\]", {"skip": [6]}, (8, 2)),
    "y": ("x,y\n.5,1\n.7,2\n.9,1\n", "labels='y'", {"labels": "y"}, (3, 1)),
    "a footer": (CLEAN + "Source: Ann\n", r"skip=\[6\]", {"skip": [6]}, (4, 2)),
    "totals": (CLEAN + "13.25,4542.75,Total\n", r"skip=\[6\]", {"skip": [6]}, (4, 2)),
    "spellings": (CLEAN.replace("12,pear", "12,Pear"), "'Pear' in row 5", {"labels": 2}, (4, 2)),
    "Windows": (
        CLEAN.replace("a", "ä").encode("cp1252"),
        "encoding=",
        {"encoding": "cp1252"},
        (4, 2),
    ),
    "UTF-16": (CLEAN.encode("utf-16"), "encoding=", {"encoding": "utf-16"}, (4, 2)),
    "colons": (CLEAN.replace(",", ":"), "sep=", {"sep": ":"}, (4, 2)),
}


@pytest.mark.parametrize(("text", "hint", "keywords", "shape"), DOUBTS.values(), ids=DOUBTS)
def test_doubt_names_the_keyword_that_settles_it(load, text, hint, keywords, shape):
    with pytest.raises(ValueError, match=hint):
        load(text)
    assert load(text, **keywords).shape == shape


@pytest.mark.parametrize("cell", ["", "NaN", "NA", "n/a", "?", "-"])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("old", ["5.25", "1250.5", "12"])
def test_gaps_are_nan(load, cell, header, old):
    A = load((CLEAN if header else BODY).replace(f"{old},", f"{cell},"))
    np.testing.assert_array_equal(A.data, np.where(np.equal(X, float(old)), np.nan, X))


@pytest.mark.parametrize("cell", ["#DIV/0!", "about 5", "5%", "1_0", "1.2.3"])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(("row", "old"), [(1, "1250.5"), (4, "12")])
def test_bad_cells_are_located(load, cell, header, row, old):
    text = (CLEAN if header else BODY).replace(f",{old},", f",{cell},")
    with pytest.raises(ValueError, match=rf"table.csv.*row {row + header} .*column 1"):
        load(text)


@pytest.mark.parametrize("row", ["<0.01,<5,plum", "(1.5),(2),plum", "1.5,#DIV/0!,plum"])
def test_a_spoilt_first_row_is_not_taken_for_the_header(load, row):
    with pytest.raises(ValueError, match=r"row 1 .*header=True"):
        load(f"{row}\n{BODY}")


def test_underscores_beside_gaps(load):
    assert load("x,class\n,a_1\n1.5,b_\n2.5,a_1\n").labels.tolist() == ["a_1", "b_", "a_1"]
    with pytest.raises(ValueError, match="'1_0' in row 3"):
        load("x,class\n,a\n1_0,b\n2.5,a\n")


def test_missing_fills_gaps_but_not_text(load):
    assert load(CLEAN.replace("980", ""), missing=-1).data[1].tolist() == [-0.5, -1]
    with pytest.raises(ValueError, match="'heavy' in row 3"):
        load(CLEAN.replace("980", "heavy"), missing=0)


@pytest.mark.parametrize("row", ["1.5,fig", "1.5,2.5,3.5,fig", "1.5", "fig,1.5"])
@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize("header", [True, False])
def test_ragged_rows_are_located(load, row, place, header):
    rows = BODY.split()
    rows.insert(place, row)
    with pytest.raises(ValueError, match=f"Row {place + 1 + header} has"):
        load("\n".join([HEADER] * header + rows))


@pytest.mark.parametrize(
    ("text", "keywords", "message"),
    [
        ("", {}, "no rows"),
        (HEADER, {}, "no rows"),
        (CLEAN.replace("980,pear", '980,"pear'), {}, "Row 3 opens a quotation"),
        (CLEAN, {"labels": "colour"}, "'length', 'mass', 'species'"),
        (CLEAN, {"labels": 3}, "count from 0"),
        (CLEAN, {"labels": 2, "features": [0, 2]}, "among the features"),
        (CLEAN, {"encoding": "klingon"}, "Unknown encoding"),
        ("x,y\n" + "".join(f"1,{i}.5\n" for i in range(9)), {"labels": "y"}, "measurements"),
        (CLEAN, {"header": 0}, "True or False"),
        (CLEAN, {"sep": r"\s+"}, "one character"),
        (CLEAN, {"name": "species"}, "name= has no meaning.*labels="),
    ],
)
def test_other_faults_are_named(load, text, keywords, message):
    with pytest.raises((ValueError, TypeError), match=message):
        load(text, **keywords)


def test_paths_that_are_no_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        prload(tmp_path / "absent.csv")
    with pytest.raises(IsADirectoryError, match="prdatafile"):
        prload(tmp_path)


def test_text_needs_numpy_alone(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    code = (
        "import sys, prtoolbox; prtoolbox.prload(sys.argv[1]);"
        "assert not {'pandas', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.csv"], cwd=ROOT, check=True)
