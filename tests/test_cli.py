"""The command line. Most tests call it in this process, to save the start-up."""

import io
import os
import signal
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import pyr_ch6 as pr
from pyr_ch6 import cli
from pyr_ch6.bridge import locate
from pyr_ch6.core.settings import settings_of
from pyr_ch6.frames.files import columnar, delimited, new_rows
from pyr_ch6.models import MODELS
from pyr_ch6.models.rpart.model import RpartModel
from tests.support.contract import FORMULA, settings_for, two_species

pytestmark = pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning")

PROGRAM = [sys.executable, "-m", "pyr_ch6"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def frame(self):
        assert self.status == 0, self.err
        return pd.read_csv(io.StringIO(self.out), float_precision="round_trip")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: Result(cli.run(arguments), *capsys.readouterr())


@pytest.fixture
def files(run, iris):
    iris.to_csv("iris.csv", index=False)
    pr.save(pr.fit(FORMULA, iris), "m.pyr")


@pytest.fixture
def _small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "HEAD_ROWS", 3)
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 900)
    monkeypatch.setattr(columnar, "_BATCH_CELLS", 200)
    monkeypatch.setattr(new_rows, "BLOCK_CELLS", 60)


@pytest.mark.usefixtures("_small_blocks")
@pytest.mark.parametrize("name", MODELS)
def test_fit_save_and_predict_in_blocks_equal_python(name, run):
    frame = two_species().reset_index(drop=True)
    frame.to_csv("train.csv", index=False)
    options = [f"--{setting}={value}" for setting, value in settings_for(name).items()]
    fitted = run("fit", FORMULA, "train.csv", "--model", name, "--seed", "1", "--save", "m.pyr", *options)
    model = pr.fit(FORMULA, pr.read_csv("train.csv"), name, seed=1, **settings_for(name))
    assert (fitted.status, fitted.out) == (0, f"{model}\n")
    predicted = run("predict", "m.pyr", "train.csv", "--proba").frame
    assert predicted["prediction"].tolist() == model.predict(frame).tolist()
    np.testing.assert_allclose(predicted[["prob.versicolor", "prob.virginica"]], model.predict_proba(frame), rtol=1e-12)


@pytest.mark.usefixtures("_small_blocks")
@pytest.mark.parametrize("name", MODELS)
def test_ties_fall_in_blocks_as_in_one_piece(name, run):
    rng = np.random.default_rng(0)
    # Both classes have all but the same rows, so that many predictions are ties.
    x = pd.DataFrame(rng.normal(size=(20, 2)), columns=["a", "b"])
    settings = settings_for(name) | {
        key: 2 for key in ("ntree", "nbagg", "mfinal", "k") if key in settings_of(MODELS[name])
    }
    model = pr.fit("y ~ .", pd.concat([x.assign(y="u"), (x + 1e-3).assign(y="v")]), name, seed=1, **settings)
    new = pd.DataFrame(rng.normal(size=(150, 2)), columns=["a", "b"])
    pr.save(model, "m.pyr")
    new.to_csv("new.csv", index=False)
    assert run("predict", "m.pyr", "new.csv").frame["prediction"].tolist() == model.predict(new).tolist()


@pytest.mark.parametrize("name", MODELS)
def test_help_lists_a_models_settings_and_none_hides_an_option(name, run):
    shown = run("fit", "--model", name, "--help")
    flags = {f"--{setting.replace('_', '-')}" for setting in settings_of(MODELS[name])}
    assert shown.status == 0
    assert [flag for flag in flags if flag not in shown.out.partition(f"Settings of {name}")[2]] == []
    assert not flags & {flag for command in (cli.fit, cli.crosscheck) for each in command.params for flag in each.opts}


def test_settings_of_every_shape(run, kyphosis):
    expected = pr.rpart("Kyphosis ~ .", kyphosis, prior=[0.6, 0.4], loss=[[0, 2], [2, 0]], cost={"Age": 3}, seed=2)
    options = ["--prior", "0.6,0.4", "--loss", "0,2;2,0", "--cost", "Age=3", "--seed", "2", "--summary"]
    assert run("fit", "Kyphosis ~ .", "kyphosis", *options).out == f"{expected.summary()}\n"


@pytest.mark.usefixtures("files", "_small_blocks")
@pytest.mark.parametrize("name", ["a.parquet", "a.arrow", "a.xlsx", "a.tsv", "a.csv.gz"])
def test_every_format_is_written_and_read(name, run, iris):
    keep = [f"--keep={column}" for column in iris.columns]
    assert run("predict", "m.pyr", "iris", "-o", name, *keep) == (0, "", "")
    assert run("predict", "m.pyr", name, "--proba") == run("predict", "m.pyr", "iris.csv", "--proba")
    assert run("fit", "Species ~ . - prediction", name) == run("fit", FORMULA, "iris")
    assert run("fit", "Species ~ prediction", name, "--nrows", "120").out.startswith("n= 120")


def test_a_pandas_index_in_parquet_is_not_a_predictor(run, iris):
    iris.set_axis(np.arange(150) ** 2).to_parquet("a.parquet")
    assert run("fit", FORMULA, "a.parquet") == run("fit", FORMULA, "iris")


def test_only_columns_in_use_must_be_clean(run, iris):
    iris.assign(age=["old", *range(149)]).to_csv("a.csv", index=False)
    assert run("fit", "Species ~ . - age", "a.csv") == run("fit", FORMULA, "iris")
    for arguments in ([FORMULA], ["Species ~ . - age", "--subset", "age > 3"]):
        failed = run("fit", arguments[0], "a.csv", *arguments[1:])
        assert failed.status == 2
        assert "'old' in line 2" in failed.err
    assert run("fit", FORMULA, "a.csv", "--na-strings", "NA,old").status == 0


def test_new_data_is_read_with_the_types_of_training(run, tmp_path):
    train = pd.DataFrame({"post code": ["007", "7", "NA", " x"] * 10, "sex": ["F"] * 20 + ["M"] * 20})
    train = train.assign(ok=np.arange(40) % 3 == 0, day=pd.date_range("2020-01-01", periods=40).date)
    train = train.assign(gear=pd.Categorical([1.0, 2.5] * 20), y=np.random.default_rng(0).normal(size=40))
    model = pr.rpart("y ~ .", train, minsplit=2, cp=0)
    pr.save(model, "m.pyr")
    train.iloc[:8, ::-1].rename(columns=str.upper).to_csv("new.csv", index=False, sep=";", decimal=",")
    assert run("predict", "m.pyr", "new.csv").frame["prediction"].tolist() == model.predict(train[:8]).tolist()


@pytest.mark.usefixtures("_small_blocks")
def test_one_output_row_per_input_row(run, tmp_path, iris):
    pr.save(pr.lda("Species ~ Petal.Width + Petal.Length", iris), "m.pyr")
    header = "Petal.Width,Petal.Length\n"
    (tmp_path / "new.csv").write_text(header + "0.2,1\n" + ",\n" * 999 + "\n2,6\n,\n,\n")
    assert run("predict", "m.pyr", "new.csv").out.split() == ["prediction", "setosa", *["NA"] * 999, "virginica"]
    (tmp_path / "new.csv").write_text(header)
    assert run("predict", "m.pyr", "new.csv") == (0, "prediction\n", "")


def test_labels_stay_text_in_spreadsheets(run):
    labels = ["=1+1", "@SUM(A1)", "-2+3", "-1", "+", "<script>"]
    frame = pd.DataFrame({"x": range(6), "=id": labels, "y": labels})
    frame.to_csv("a.csv", index=False)
    pr.save(pr.rpart("y ~ x", frame, minsplit=2), "m.pyr")
    command = ["predict", "m.pyr", "a.csv", "--keep", "=id"]
    safe = ["'=1+1", "'@SUM(A1)", "'-2+3", "-1", "+", "<script>"]
    assert run(*command).frame.to_dict("list") == {"'=id": safe, "prediction": safe}
    assert run(*command, "--verbatim").frame["prediction"].tolist() == labels
    run(*command, "-o", "out.xlsx")
    rows = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [["=id", "prediction"], *([label, label] for label in labels)]
    run(*command, "-o", "out.parquet")
    assert pl.read_parquet("out.parquet")["prediction"].to_list() == labels


@pytest.mark.usefixtures("files", "_small_blocks")
@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_late_failure_leaves_the_old_output(name, run, tmp_path):
    (tmp_path / name).write_text("old")
    with (tmp_path / "iris.csv").open("a") as file:
        file.write("5,3,wide,1,setosa\n")
    failed = run("predict", "m.pyr", "iris.csv", "-o", name)
    assert failed.status == 2
    assert "'Petal.Length' has 'wide' in line 152, but the model was fitted on numbers" in failed.err
    assert (tmp_path / name).read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["iris.csv", "m.pyr", name]


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", FORMULA, "none.csv"], "no file 'none.csv'"),
        (["fit", FORMULA, "."], "Is a directory"),
        (["fit", FORMULA, "m.pyr"], "Cannot read 'm.pyr'"),
        (["fit", "Specie ~ .", "iris.csv"], "Did you mean 'Species'"),
        (["fit", FORMULA, "iris", "--model", "rpatr"], "Did you mean 'rpart'"),
        (["fit", FORMULA, "iris", "--cp", "low"], "cp must be a number"),
        (["fit", FORMULA, "iris", "--minsplt", "3"], "--minsplit"),
        (["fit", FORMULA, "iris", "--sep", ";"], "not a file"),
        (["fit", FORMULA, "iris.csv", "--col-classes", "Species=word"], "col_classes must be"),
        (["fit", FORMULA, "iris.csv", "--save", "./iris.csv"], "would be overwritten"),
        (["fit", FORMULA, "iris", "--save", "none/m.pyr"], "folder that exists"),
        (["fit", FORMULA, "iris", "--save-rds", "m.rds"], "needs --engine r"),
        (["predict", "iris.csv", "m.pyr"], "not a model"),
        (["predict", "m.pyr", "mtcars"], "lacks 'Sepal.Length'"),
        (["predict", "m.pyr", "iris.csv", "--keep", "id"], "lacks 'id'"),
        (["predict", "m.pyr", "iris.csv", "--type", "link"], "no prediction type 'link'"),
        (["predict", "m.pyr", "iris.csv", "-o", "m.pyr"], "would be overwritten"),
        (["predict", "m.pyr", "iris.csv", "-o", "out.pdf"], "which format"),
        (["fot"], "No such command"),
    ],
    ids=range(19),
)
def test_bad_input_exits_with_2_and_the_cause(arguments, message, run):
    failed = run(*arguments)
    assert (failed.status, failed.out) == (2, "")
    assert message in failed.err


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (MemoryError, 2), (ZeroDivisionError, 4)])
def test_other_endings_show_no_traceback(error, status, run, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.delenv("PYR_CH6_DEBUG", raising=False)
    monkeypatch.setattr(RpartModel, "_text", fail)
    assert run("fit", FORMULA, "iris").status == status


@pytest.mark.usefixtures("files")
def test_the_program_streams_a_pipe_and_leaves_nothing_when_stopped(tmp_path):
    header, _, rows = (tmp_path / "iris.csv").read_bytes().partition(b"\n")
    before, command = set(tmp_path.iterdir()), [*PROGRAM, "predict", "m.pyr", "-", "-o", "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(header + b"\n" + rows * (delimited.BLOCK_CHARACTERS // len(rows) + 50))
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while not any(path.stat().st_size for path in set(tmp_path.iterdir()) - before):
            assert time.monotonic() < deadline, "nothing was written before the input ended"
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert (process.wait(60), process.stderr.read()) == (143, b"")
    assert set(tmp_path.iterdir()) == before


@pytest.mark.usefixtures("files")
def test_the_program_is_silent_when_its_reader_leaves():
    with subprocess.Popen([*PROGRAM, "predict", "m.pyr", "iris.csv"], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@pytest.mark.r
def test_crosscheck_on_files(run, tmp_path, monkeypatch, iris):
    frame = iris.assign(sex=["F", "M", "M"] * 50, Species=iris["Species"].cat.rename_categories({"setosa": "<script>"}))
    frame.to_csv("train.csv", index=False, sep=";", decimal=",")
    frame[frame["sex"] == "F"].drop(columns="Species").to_csv("new.csv", index=False)
    command = ["crosscheck", FORMULA, "train.csv", "--newdata", "new.csv", "--html", "report.html"]
    assert run(*command).status == 0
    monkeypatch.setattr(RpartModel, "_text", lambda *_, **__: ["<script>"])
    assert run(*command).status == 1
    assert "<script>" not in (tmp_path / "report.html").read_text()


@pytest.mark.r
def test_r_fits_and_r_data(run, tmp_path):
    fitted = run("fit", "type ~ .", "MASS::Pima.tr", "--engine", "r", "--save", "m.pyr", "--save-rds", "m.rds")
    assert fitted == run("fit", "type ~ .", "MASS::Pima.tr")
    assert len(run("predict", "m.pyr", "MASS::Pima.te").frame) == 332
    assert "holds no data frame" in run("fit", "type ~ .", "m.rds").err


@pytest.mark.r
def test_doctor_finds_everything(run):
    report = run("doctor")
    assert report.status == 0, report.out
    assert all(model.twin.package in report.out for model in MODELS.values() if model.twin)


def test_doctor_without_r(run, monkeypatch):
    def missing():
        raise pr.RUnavailableError("R was not found.")

    monkeypatch.setattr(locate, "find_installation", missing)
    report = run("doctor")
    assert report.status == 3
    assert "MISSING R bridge      R was not found." in report.out


@pytest.mark.usefixtures("_small_blocks")
def test_levels_that_differ_only_in_spaces_stay_apart(run):
    frame = pd.DataFrame({"x": ["a", " a", "a "] * 200, "y": list("uvw") * 200})
    pr.save(pr.fit("y ~ x", frame), "m.pyr")
    frame.to_csv("new.csv", index=False)
    assert run("predict", "m.pyr", "new.csv").frame["prediction"].tolist() == frame["y"].tolist()


@pytest.mark.parametrize("levels", [["Z\u00fcrich", "Gene\u0300ve"], ["Z\u00fcrich", "Zu\u0308rich"]])
def test_accents_are_found_in_either_spelling_unless_the_model_has_both(levels, run):
    pr.save(pr.fit("y ~ x", pd.DataFrame({"x": levels * 20, "y": ["u", "v"] * 20})), "m.pyr")
    has_both = levels[1].startswith("Z")
    pd.DataFrame({"x": levels if has_both else ["Zu\u0308rich", "Gen\u00e8ve"]}).to_csv("new.csv", index=False)
    assert run("predict", "m.pyr", "new.csv").frame["prediction"].tolist() == ["u", "v"]


def test_a_switch_stands_alone_or_takes_a_value(run):
    command = ["--model", "lda", FORMULA, "iris"]
    assert run("fit", "--CV", *command) == run("fit", *command, "--CV", "TRUE") == run("fit", *command, "--CV")
    assert run("fit", *command, "--CV", "false") == run("fit", *command) != run("fit", *command, "--CV")


@pytest.mark.usefixtures("_small_blocks")
@pytest.mark.parametrize("writer", ["pandas", "polars", "stream", "no rows"])
@pytest.mark.parametrize("output", ["out.arrow", "out.parquet"])
def test_arrow_files_with_missing_categories(writer, output, run, iris):
    model = pr.fit("Sepal.Length ~ .", iris)
    pr.save(model, "m.pyr")
    iris.loc[::7, "Species"] = None
    iris = iris[:0] if writer == "no rows" else iris
    write = {"polars": pl.from_pandas(iris).write_ipc, "stream": pl.from_pandas(iris).write_ipc_stream}
    write.get(writer, iris.to_feather)("new.arrow")
    assert run("predict", "m.pyr", "new.arrow", "--keep", "Species", "-o", output) == (0, "", "")
    written = (pl.read_ipc if "arrow" in output else pl.read_parquet)(output)
    assert written["prediction"].to_list() == model.predict(iris).tolist()
    assert written["Species"].equals(pl.from_pandas(iris)["Species"].cast(pl.String))


def test_a_setting_is_abbreviated_as_in_python(run):
    result = run("fit", FORMULA, "iris", "--model", "svm", "--type", "C", "--kernel", "lin")
    assert "SVM-Kernel:  linear" in result.out
    assert "type must be" in run("fit", FORMULA, "iris", "--model", "svm", "--type", "nu").err
