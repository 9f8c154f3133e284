"""The verifier, given translations that are right, and translations that are wrong in each way."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

import pyr_ch6 as pr
from pyr_ch6.cli import run
from pyr_ch6.translator.translation import Step, Translation
from pyr_ch6.translator.verification.run import Verifier
from tests.support.r import run_r

pytestmark = pytest.mark.r

IMPORTS = "import os; import numpy as np, pandas as pd, pyr_ch6 as pr; from pyr_ch6 import rbase as r"


def side_by_side(*pairs, path=None):
    """A translation written by the test: one statement of R and one line of Python for each pair."""
    steps = tuple(Step(r_code, k, slice(k, k + 1)) for k, (r_code, _) in enumerate(pairs, 1))
    code = "\n".join([IMPORTS, *(python for _, python in pairs)])
    return Translation(code, (), (), {}, steps, {name: name for name in ("x", "y", "d", "fit")}, path)


def tree_of(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


FIT = "fit <- rpart::rpart(Species ~ ., iris)"
WRONG = {
    "number": ("x <- c(1, 2.5)", "x = np.array([1, 2.5000001])", "position 1: ours is 2.5000001, R's is 2.5"),
    "NA": ("x <- c(1, NA)", "x = np.array([1, 0])", "position 1: ours is 0, R's is nan"),
    "length": ("x <- 1:3", "x = np.arange(1, 3)", "ours is numbers [2] 1, 2, R's is numbers [3] 1, 2, 3"),
    "shape": ("x <- matrix(1, 2, 3)", "x = np.ones((3, 2))", "[3 x 2]"),
    "cell": ("x <- matrix(1:4, 2)", "x = np.array([[1, 2], [3, 4]])", "position 0, column 1"),
    "one column": ("x <- matrix(1:2)", "x = np.array([1, 2])", "[2 x 1]"),
    "logicals": ("x <- c(TRUE, FALSE)", "x = np.array([1, 0])", "R's is logicals"),
    "text": ("x <- c('a', NA)", "x = np.array(['a', 'NA'])", "ours is 'NA', R's is None"),
    "not a factor": ("x <- factor('a')", "x = 'a'", "R's is a factor"),
    "level order": ("x <- factor(c('a', 'b'))", "x = r.factor(['a', 'b'], ['b', 'a'])", "levels, position 0"),
    "unused level": ("x <- factor('a', c('a', 'b'))", "x = r.factor(['a'])", "levels"),
    "class": ("x <- factor(c('a', 'b'))", "x = r.factor(['b', 'a'])", "ours is 'b', R's is 'a'"),
    "ordered": ("x <- ordered(1:2)", "x = r.factor([1, 2])", "ordered"),
    "lost names": ("x <- c(a = 1, b = 2)", "x = np.array([1, 2])", "names, ours has none"),
    "other names": ("x <- c(a = 1)", "x = r.c(b=1)", "ours is 'b', R's is 'a'"),
    "table's labels": ("x <- table(c(1, 2))", "x = pr.table([0, 1])", "names, position 0"),
    "matrix's names": ("x <- cbind(a = 1:2)", "x = r.cbind(b=[1, 2])", "column names"),
    "NULL": ("x <- NULL", "x = 0", "R's is NULL"),
    "date": ("x <- as.Date('2020-01-02')", "x = r.as_date('2020-02-01')", "2020-02-01"),
    "rows": ("d <- iris[-1, ]", "d = pr.data('iris')", "150 rows"),
    "row order": ("d <- iris[2:1, ]", "d = pr.data('iris')[:2]", "column Sepal.Length, position 0"),
    "column names": ("d <- data.frame(a = 1)", "d = pd.DataFrame({'b': [1]})", "column names"),
    "frame for matrix": ("d <- cbind(a = 1)", "d = pd.DataFrame({'a': [1]})", "ours is a data frame"),
    "list": ("x <- list(a = 1, b = list(2))", "x = {'a': 1, 'b': (3,)}", "item b, item 0, position 0"),
    "formula": ("x <- a ~ b", "x = 'a ~ c'", "a ~ c"),
    "model": (FIT, "fit = pr.rpart('Species ~ .', pr.data('iris'), maxdepth=1)", "fit: "),
    "no model": (FIT, "fit = None", "NULL"),
    "fields": ("x <- pROC::roc(c(0, 0, 1, 1), 1:4)", "x = r.roc([0, 1, 0, 1], [1, 2, 3, 4])", "sensitivities"),
    "printed value": ("1 / 3", "r.show(0.33333334)", "printed output"),
    "not printed": ("1", "pass", "ours has ended"),
    "printed twice": ("x <- 1", "r.show(x := 1)", "R's has ended"),
    "printed in a loop": ("for (i in 1:2) print(i)", "[r.show(i) for i in (1, 3)]", "ours is 3, R's is 2"),
    "printed late": ("for (i in 1:150) print(i)", "[r.show(min(i, 149)) for i in range(1, 151)]", "'150'"),
    "cat": ("cat('n =', 2, '\\n')", "r.cat('n =', 3, '\\n')", "'n = 3'"),
    "printed model": ("rpart::rpart(mpg ~ wt, mtcars)", "print(pr.rpart('mpg ~ hp', pr.data('mtcars')))", "printed"),
    "file": ("writeLines('1,2', 'a.csv')", "r.write_lines('1,3', 'a.csv')", "file a.csv: text line 1"),
    "file's name": ("writeLines('1', 'a.csv')", "r.write_lines('1', 'b.csv')", "only R wrote it"),
    "draws": ("invisible(runif(2))", "pr.runif(5)", "ours made 3 more random draws"),
    "seed": ("set.seed(2)", "pr.set_seed(3)", "random state"),
    "error in Python": ("x <- 1", "x = 1 / 0", "Python failed: ZeroDivisionError: division by zero. R did not."),
    "error in R": ("stop('no')", "pass", "R failed: no. Python did not."),
    "error in both": ("stop('no')", "r.stop('no')", "R failed: no."),
    "Python calls R": ("x <- 1", "x = pr.data('Boston', package='MASS')", "must run without R"),
    "Python starts R": ("x <- 1", "import subprocess; subprocess.run(['Rscript', '--version'])", "must run without R"),
    "Python ends": ("x <- 1", "os._exit(3)", "The Python process ended"),
}


@pytest.mark.parametrize(("r_code", "python", "words"), WRONG.values(), ids=WRONG)
def test_a_wrong_translation_is_caught_at_its_line(verifier, r_code, python, words):
    report = verifier.verify(side_by_side(("y <- 1", "y = 1"), (r_code, python), ("y <- 2", "y = 2")))

    assert not report.agrees
    assert report.first_difference().line == 2
    assert words in str(report.first_difference())


def test_what_only_looks_different_agrees(verifier):
    report = verifier.verify(
        side_by_side(
            ("x <- 1:3", "x = np.array([1.0, 2.0, 3.0])"),
            ("x <- 0.1 + 0.2", "x = 0.3"),
            ("d <- iris[3:4, ]", "d = pr.data('iris')[2:4].reset_index(drop=True)"),
            ("d", "r.show(d)"),
            ("x <- c(`3` = 1, `4` = 2)", "x = np.array([1, 2])"),
            ("str(1:2)", "r.structure_of(np.array([1.0, 2.0]))"),
            ("plot(1)", "pass"),
            ("x <- function() 1", "x = lambda: 1"),
            ("c <- function(...) stop('the verifier called this')", "pass"),
            ("x <- 'a'", "x = 'a'"),
        )
    )

    assert report.agrees, report
    assert [step.verdict for step in report.steps[:2]] == ["identical", "within tolerance"]
    assert len(report.statements) == 10
    assert not report.not_compared


@pytest.mark.parametrize("size", [3, 3_000_000])
def test_a_change_through_another_name_is_caught(verifier, size):
    pairs = (f"x <- numeric({size})", f"x = np.zeros({size})"), ("y <- x", "y = x"), ("y[2] <- 1", "y[1] = 1")
    report = verifier.verify(side_by_side(*pairs, ("1", "r.show(1)")))

    assert str(report.first_difference()) == "line 3, x: position 1: ours is 1, R's is 0"
    assert [(step.line, step.name) for step in report.steps] == [(1, "x"), (2, "y"), (3, "x"), (3, "y")]


def test_a_change_that_python_leaves_out_is_caught(verifier):
    assert verifier.verify(side_by_side(("x <- 1", "x = 1"), ("x <- 2", "pass"))).first_difference().line == 2


def test_what_cannot_be_compared_is_said_and_not_counted(verifier):
    report = verifier.verify(side_by_side(("x <- new.env()", "x = object()"), ("y <- 1", "pass")))

    assert not report.steps
    assert [what.partition(":")[0] for what in report.not_compared] == ["line 1, x", "line 2, y"]
    assert "2 more could not be made" in report.verdict


def test_timings_are_no_differences_but_what_is_timed_is_compared(verifier):
    pairs = [("x <- as.numeric(Sys.time())", "x = 0"), ("y <- x + 1", "y = 1"), ("cat(y)", "r.cat(y)")]
    timed = verifier.verify(side_by_side(*pairs, ("y <- system.time(d <- 1)[[3]]", "y, d = 9, 2")))
    reused = verifier.verify(side_by_side(*pairs, ("x <- 1", "x = 2")))

    assert [(report.first_difference().line, report.first_difference().name) for report in (timed, reused)] == [
        (4, "d"),
        (4, "x"),
    ]
    assert len(reused.not_compared) == 3


def test_both_sides_start_from_the_seed(verifier):
    expected = float(run_r("set.seed(42); runif(1)")[0])
    translation = side_by_side(("x <- runif(1)", f"x = pr.runif(1) * 0 + {expected!r}"))

    assert verifier.verify(translation, seed=42).agrees
    assert not verifier.verify(translation).agrees


def test_a_known_defect_of_r_is_named(verifier):
    fits = "fit <- e1071::naiveBayes(y ~ x, d)", "fit = pr.naive_bayes('y ~ x', d)"
    data = "d <- data.frame(y = factor(c(1, 2, 2)), x = 1:3)", "d = r.data_frame(y=r.factor([1, 2, 2]), x=[1, 2, 3])"
    report = verifier.verify(side_by_side(data, fits, ("predict(fit, d, 'raw')", "r.show(r.predict(fit, d, 'raw'))")))

    assert report.first_difference().verdict == "known R defect", report
    assert report.explained
    assert not report.agrees


def test_a_defect_that_the_statement_does_not_meet_excuses_nothing(verifier):
    data = (
        "d <- data.frame(y = factor(c(1, 1, 2, 2)), x = 1:4)",
        "d = r.data_frame(y=r.factor([1, 1, 2, 2]), x=[1, 2, 3, 4])",
    )
    fits = "fit <- e1071::naiveBayes(y ~ log(x), d)", "fit = pr.naive_bayes('y ~ log(x)', d)"
    wrong = verifier.verify(side_by_side(data, fits, ("x <- length(fit$levels)", "x = len(fit.levels) + 1")))
    known = verifier.verify(side_by_side(data, fits, ("x <- predict(fit, d)", "x = r.predict(fit, d)")))

    assert (wrong.first_difference().verdict, known.first_difference().verdict) == ("differs", "known R defect")


def test_nothing_is_installed_or_viewed_and_a_missing_plotting_package_is_a_remark(verifier):
    script = """install.packages("noSuchPlots")
library(noSuchPlots)
View(iris)
?mean
corrplot(cor(mtcars))
x <- 1
"""
    report = verifier.verify(pr.translate(script))

    assert report.agrees, report
    assert [step.name for step in report.steps] == ["x"]
    assert "noSuchPlots is not installed" in report.notes[0]
    assert "corrplot" in report.notes[1]


def test_a_forgotten_library_call_is_made_with_a_note(verifier):
    report = verifier.verify(pr.translate("m <- svm(Species ~ ., iris)\nn <- predict(m, iris) %>% table()"))

    assert report.agrees, report
    assert "line 1: R needs library(e1071)" in str(report.notes)
    assert "line 2: R needs library(magrittr)" in str(report.notes)


def test_attached_columns_and_roundabout_loading_work_as_in_r(verifier):
    script = """d <- data.frame(view = 1:3)
attach(d)
if (!require("MASS")) install.packages("MASS")
invisible(lapply(c("rpart", "e1071"), library, character.only = TRUE))
sum(view)
detach(d)
attach(d)
detach()
fit <- svm(Species ~ ., iris)
say <- function(...) cat(..., "\\n")
say("levels", nlevels(iris$Species))
"""
    report = verifier.verify(pr.translate(script))

    assert report.agrees, report
    assert [step.line for step in report.steps if step.name == "printed output"] == [5, 11]


def test_a_missing_package_that_matters_says_what_to_install(verifier):
    report = verifier.verify(side_by_side(("library(noSuchModels)", "pass"), ("x <- its_function()", "x = 1")))

    assert 'install.packages(c("noSuchModels"))' in report.first_difference().detail


def test_r_does_not_run_what_was_not_translated(verifier, tmp_path):
    report = verifier.verify(pr.translate(f"x <- 1\nfile.symlink('a', '{tmp_path}/link')"))

    assert "not translated" in report.first_difference().detail
    assert not os.listdir(tmp_path)  # noqa: PTH208


def test_inputs_are_found_and_the_users_files_stay_as_they_were(verifier, tmp_path):
    for name, content in {"code/a.csv": "x\n1\n", "data/b 1.csv": "x\n2\n", "data/b 2.csv": "x\n3\n"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    script = tmp_path / "code" / "script.R"
    script.write_text(f"""a <- read.csv("a.csv")
write.csv(a * 10, "a.csv", row.names = FALSE)
stopifnot(read.csv("a.csv")$x == 10)
b <- read.csv(paste0("../data/b ", 1, ".csv"))
found <- list.files("../data", full.names = TRUE)
all <- do.call(rbind, lapply(found, read.csv))
stopifnot(sum(all$x) == 5, file.exists("script.R"))
utils::write.csv(all, file = "{tmp_path}/data/b 1.csv")
cat("more\\n", file = "{tmp_path}/data/b 2.csv", append = TRUE)
setwd("{tmp_path}/data")
here <- getwd()
dir.create("new")
write.table(all, file.path(here, "new", "c.txt"))
readLines("b 2.csv")
""")
    before = tree_of(tmp_path)

    report = verifier.verify(pr.translate(script))

    assert report.agrees, report
    assert len(report.statements) == 14
    assert sum(step.name.startswith("file ") for step in report.steps) == 4
    assert tree_of(tmp_path) == before


def test_inputs_may_be_in_the_current_folder(verifier, tmp_path, monkeypatch):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "script.R").write_text('a <- read.csv("a.csv")')
    (tmp_path / "a.csv").write_text("x\n1\n")
    monkeypatch.chdir(tmp_path)

    assert verifier.verify(pr.translate("code/script.R")).agrees


def test_a_stale_output_does_not_stand_in_for_one_that_python_never_wrote(verifier, tmp_path):
    (tmp_path / "a.csv").write_text("1\n")
    pair = ("writeLines('1', 'a.csv')", "r.read_lines('a.csv')")

    assert "only R wrote it" in verifier.verify(side_by_side(pair, path=tmp_path / "s.R")).verdict


def test_python_cannot_write_outside_its_scratch_folder(verifier, tmp_path):
    report = verifier.verify(side_by_side(("x <- 1", f"pr.data('iris').to_csv({str(tmp_path / 'a.csv')!r})")))

    assert "cannot write" in report.first_difference().detail
    assert not tree_of(tmp_path)


def test_one_script_leaves_nothing_for_the_next(verifier):
    verifier.verify(pr.translate("library(MASS)\noptions(digits = 3)\nx <- 1"))
    pairs = [("c(exists('x'), exists('lda'))", "r.show(['x' in globals(), False])"), ("cat(pi)", "r.cat(np.pi)")]

    assert verifier.verify(side_by_side(*pairs)).agrees


def test_a_script_that_never_ends_runs_out_of_time():
    with Verifier(seconds=0) as hurried:
        report = hurried.verify(side_by_side(("repeat {}", "pass")))

    assert "ran out of time" in report.verdict


def test_cross_table_prints_what_gmodels_prints(verifier):
    if not run_r("nzchar(system.file(package = 'gmodels'))")[0]:
        pytest.skip("needs the R package gmodels")
    script = """library(gmodels)
gears <- factor(mtcars$gear, 2:5, c("none", "three", "the usual four", "five"))
shares <- CrossTable(mtcars$am, gears)
CrossTable(x = gears, y = mtcars$vs, prop.chisq = FALSE, prop.r = FALSE, dnn = c("predicted", "actual"))
CrossTable(table(mtcars$am, mtcars$vs), prop.c = FALSE, prop.t = FALSE, digits = 2, expected = TRUE)
CrossTable(gears, c(NA, mtcars$cyl[-1]), chisq = TRUE)
CrossTable(mtcars$carb)
"""
    report = verifier.verify(pr.translate(script))

    assert report.agrees, report
    assert sum(step.name == "printed output" for step in report.steps) == 5


def test_the_page_shows_both_scripts_as_text(verifier, tmp_path):
    translation = replace(side_by_side(("x <- '<b>'", "x = '<i>'")), path=tmp_path / "<u>.R")
    page = verifier.verify(translation).to_html(tmp_path / "proof.html")

    assert page == (tmp_path / "proof.html").read_text()
    assert not any(tag in page for tag in ("<b>", "<i>", "<u>"))
    assert "x &lt;- &#x27;&lt;b&gt;&#x27;" in page


@pytest.mark.parametrize(("code", "status"), [("sample(5)", 0), ("x <- iris[, 9]", 1)])
def test_the_command_reports_and_exits_with_1_on_a_difference(tmp_path, capsys, code, status):
    (tmp_path / "s.R").write_text(code)

    assert (
        run(["translate", str(tmp_path / "s.R"), "--verify", "--seed", "5", "--report", str(tmp_path / "p.html")])
        == status
    )
    assert ("DIFFERS" if status else "agrees with R in all 2 comparisons") in capsys.readouterr().out
    assert "<td>5 (Mersenne" in (tmp_path / "p.html").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ctrl_c_ends_both_sides_and_removes_the_scratch_folders(tmp_path):
    (tmp_path / "s.R").write_text('writeLines("1", "started")\nx <- 0\nwhile (TRUE) x <- x + 1')
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "pyr_ch6", "translate", str(tmp_path / "s.R"), "--verify"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, stdout=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + 120
        while len(list(scratch.rglob("started"))) < 2 and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        sides = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.send_signal(signal.SIGINT)

        assert process.wait(30) == 130
    assert len(sides) == 2
    assert not any(Path("/proc", side).exists() for side in sides)
    assert not tree_of(scratch)


@pytest.mark.r
def test_looking_at_a_variable_keeps_the_draws_of_a_forests_predictions(verifier):
    script = """
        set.seed(1); forest <- randomForest::randomForest(Species ~ Sepal.Width, iris, ntree = 2)
        first <- predict(forest, iris)
        second <- predict(forest, iris)
        stopifnot(any(first != second))
    """
    report = verifier.verify(pr.translate(script))
    assert report.agrees, report
