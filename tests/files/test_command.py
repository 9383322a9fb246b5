"""`python -m prtoolbox` on users' files."""

import inspect
import re
import shlex
import sys

import numpy as np
import pandas as pd
import pytest

from prtoolbox import prload
from prtoolbox.__main__ import KEYWORDS, main

CLASSES = np.repeat([0, 1], 15)
X = np.random.default_rng(0).normal(size=(30, 3)) + 6 * CLASSES[:, None]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run the command, and give the errors that it prints."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["prtoolbox", *shlex.split(line)])
        main()
        return [*map(float, re.findall(r"([\d.]+)%$", capsys.readouterr().out, re.MULTILINE))][:-1]

    return command


def test_every_keyword_is_an_option():
    assert set(inspect.signature(prload).parameters) - set(KEYWORDS) == {"path"}


def test_its_own_advice_opens_a_table_with_gaps_and_categories(command, tmp_path):
    frame = pd.DataFrame(X, columns=list("xyz")).assign(soil=["clay", "sand", None] * 10)
    frame = frame.assign(name=[f"tree {i}" for i in range(30)], kind=CLASSES)
    frame.loc[3, "x"] = np.nan
    (tmp_path / "a.csv").write_text(frame.to_csv(index=False) + "Source: Ann\n")
    line = "a.csv"
    for option in ("skip", "labels", "ignore"):
        with pytest.raises(SystemExit) as caught:
            command(line)
        line += " " + re.search(rf"--{option} '.*?'", str(caught.value))[0]
    errors = command(line)
    assert len(errors) >= 2 and min(errors) < 10 and (tmp_path / "prtoolbox.png").exists()


def test_distances(command):
    D = np.linalg.norm(X - X[:, None], axis=2)
    pd.DataFrame(np.where(np.tri(30), D, np.nan)).assign(label=CLASSES).to_csv("d.csv", index=False)
    assert command("d.csv") == [0, 0]


def test_arrays(command):
    np.savez("a.npz", X=X, y=CLASSES)
    with pytest.raises(SystemExit, match=r"'X', 'y'.*--name.*--labels"):
        command("a.npz")
    assert min(command("a.npz --name X --labels y")) == 0


def test_a_folder_of_images(command, tmp_path):
    from matplotlib.image import imsave

    for i, label in enumerate(CLASSES):
        (folder := tmp_path / "images" / str(label)).mkdir(parents=True, exist_ok=True)
        pixels = np.random.default_rng(i).random((4, 4, 3)) / 3 + label / 2
        imsave(folder / f"{i}.png", pixels)
    assert min(command("images --kind images")) == 0


def test_options_without_a_file_are_refused(command):
    with pytest.raises(SystemExit, match="--ignore needs a file"):
        command("--ignore name a.csv")
