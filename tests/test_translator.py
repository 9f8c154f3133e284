"""The translator as a tool: its output, its refusals, documents, hostile text and the command."""

import ast
import contextlib
import io
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyr_ch6 as pr
from pyr_ch6.cli import run
from pyr_ch6.rsyntax.nodes import Constant, Name
from pyr_ch6.rsyntax.printer import source_code
from tests.test_translated_language import SNIPPETS


def ran(code):
    variables = {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, variables)
    return variables, printed.getvalue()


def body(script):
    return pr.translate(script).code.split("\n\n", 2)[2]


def test_known_types_become_plain_pandas():
    script = """set.seed(1)
rows <- sample(1:nrow(iris), 100)
train <- iris[rows, ]
wide <- train[train$Sepal.Width > 3 & train$Species != "setosa", -5]
wide$area <- wide$Petal.Length * wide$Petal.Width
"""
    assert (
        body(script)
        == """pr.set_seed(1)
iris = pr.data("iris")
rows = pr.sample(len(iris), 100) + 1
train = iris.iloc[rows - 1]
wide = train[
    (train["Sepal.Width"] > 3) & (train["Species"] != "setosa")
].drop(columns="Species")
wide = wide.assign(area=wide["Petal.Length"] * wide["Petal.Width"])
"""
    )


def test_comments_keep_their_places():
    script = """# First
a <- 1  # beside

#second
for (i in 1:2) { # head
  # inside
  b <- c(1, # within
         2)
  # last inside
}
# The end"""
    lines = body(script).splitlines()
    assert lines[:4] == ["# First", "a = 1  # beside", "", "# second"]
    assert lines[5:] == [
        "    # head",
        "    # inside",
        "    # within",
        "    b = r.c(1, 2)",
        "    # last inside",
        "# The end",
    ]


@pytest.mark.r
def test_everything_untranslatable_is_listed_at_once_and_raises_there():
    translation = pr.translate("a <- 1\nb <- frob(a) + twiddle(\n  knit(2))\nprint(undefined_thing)\nc <- 2i\n")
    assert [problem[:2] for problem in translation.problems] == [(2, 6), (2, 16), (3, 3), (4, 7), (5, 6)]
    assert not translation.is_complete
    assert "# NOT TRANSLATED: frob(a)" in translation.code
    variables = {}
    with pytest.raises(NotImplementedError, match=r"line 2, column 6.*frob"):
        exec(translation.code, variables)
    assert variables["a"] == 1
    assert "b" not in variables


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("x <- sample(5)", "No seed"),
        ("mean(c(1, NA), rm.na = TRUE)", "ignores the argument 'rm.na'"),
        ("set.seed(1); f <- function(a) runif(1) + a; f(runif(1))", "when the function first uses it"),
        ("iris$Sepal", "no column 'Sepal'"),
    ],
)
def test_silent_mistakes_get_a_note(script, words):
    translation = pr.translate(script)
    assert translation.is_complete
    assert words in translation.notes[0].message
    assert "# NOTE: " in translation.code


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("f <- function(x, k = x * 2) { x <- 10; k }", "'x' may have changed"),
        ("iris[sample(150, 5), sample(4, 2)]", "columns before its rows"),
    ],
)
def test_an_order_of_evaluation_that_python_lacks_is_refused(script, words):
    assert words in pr.translate(script).problems[0].message


def test_translating_runs_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = 'install.packages("x"); write.csv(iris, "a.csv"); system("touch b"); read.csv("http://localhost:9/c.csv")'
    assert len(pr.translate(script).problems) == 1
    assert not list(tmp_path.iterdir())


def test_a_document_keeps_its_prose_and_line_numbers(tmp_path):
    document = tmp_path / "lab.Rmd"
    document.write_bytes(
        b"---\r\ntitle: A lab\r\n---\r\n```{r setup, include=FALSE}\r\nknitr::opts_chunk$set(echo = TRUE)\r\n```\r\n"
        b"Some prose, `r a`.\r\n```{r}\r\na <- 1\r\n```\r\n```{r, eval=FALSE}\r\na <- 2\r\n```\r\n"
        b"```{r}\r\n#| eval: false\r\na <- 3\r\n```\r\n```{python}\r\na = 4\r\n```\r\n"
        b"````\r\n```{r}\r\na <- 5\r\n```\r\n````\r\n  ```{R}\r\n  a + 1\r\n  frob()\r\n  ```\r\n"
    )
    translation = pr.translate(document)
    assert [problem[:2] for problem in translation.problems] == [(28, 3)]
    assert "# Some prose, `r a`." in translation.code
    assert ran(translation.code.partition("# NOT TRANSLATED")[0])[1] == "[1] 2\n"


NASTY = st.lists(
    st.sampled_from(
        [*"\"'\\\n\r\x0c\x1c\x85\u2028{}#;() .=", '"""', "__import__", "os", "lambda", "é", "ﬁ", "fi", "1"]
    ),
    min_size=1,
    max_size=8,
).map("".join)


@settings(max_examples=200)
@given(NASTY, NASTY, NASTY)
def test_strings_comments_and_names_stay_text(text, name, comment):
    string, variable = source_code(Constant(text, "character")), source_code(Name(name))
    comment = comment.replace("\n", "").replace("\r", "")
    script = (
        f"# coding: unicode_escape {comment}\n{variable} <- {string} # {comment}\n"
        f"f <- function({variable}) {variable}\nd <- data.frame(a = 1); d${variable} <- f({variable} = {variable})\n"
        f"kept <- d${variable}; titles <- names(c({variable} = 1))"
    )
    translation = pr.translate(script)
    if "\x85" in name or "\u2028" in name or translation.is_complete:
        variables, printed = ran(translation.code)
        assert not printed
        assert variables[translation.python_names[name]] == text
        assert list(variables["kept"]) == [text]
        assert list(variables["titles"]) == [name]
        assert len(ast.parse(translation.code).body) <= 10
    else:
        pytest.fail(str(translation.problems))


def mutated(rng):
    text = list(rng.choice(list(SNIPPETS.values())))
    pieces = [*"(){}[],;$=~\"'`\n#-!.1", "<-", "->", "[[", "%>%", "|>", "function", "if ", "else ", "...", "NULL", "()"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        text[at : at + rng.choice([0, 0, 1, 5])] = rng.choice([[], [rng.choice(pieces)], text[at - 9 : at]])
    return "".join(text)


def odd_call(rng):
    from pyr_ch6.rbase.core.registry import HELPERS
    from pyr_ch6.translator.rules import RULES, STATEMENTS

    values = [
        "",
        "1",
        "-1",
        "x",
        "NULL",
        "NA",
        "'a'",
        "iris",
        "1:3",
        "y ~ .",
        "...",
        "function(v) v",
        "c()",
        "iris$Species",
    ]
    arguments = [
        rng.choice(["", "", "", "x = ", "data = ", "n = "]) + rng.choice(values) for _ in range(rng.randint(0, 4))
    ]
    called = f"`{rng.choice(sorted({*HELPERS, *RULES, *STATEMENTS}))}`({', '.join(arguments)})"
    return "x <- c(1, 2)\n" + rng.choice(["{}", "y <- {}", "print({})", "{} <- 1", "f <- function(...) {}"]).format(
        called
    )


@pytest.mark.r
@pytest.mark.parametrize("make", [mutated, odd_call])
@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_python_or_a_syntax_error_with_its_place(make, seed, monkeypatch):
    monkeypatch.setenv("PYR_CH6_DEBUG", "1")
    rng = random.Random(seed)
    pr.translate("1")
    for _ in range(500):
        script = make(rng)
        try:
            code = pr.translate(script).code
        except pr.FormulaError as error:
            message = str(error)
            assert "column " in message, script
        except Exception as error:
            pytest.fail(f"{error!r} on {script!r}")
        else:
            compile(code, "translation", "exec")


@pytest.mark.parametrize(
    "script",
    [
        "x <- 1" + " + 1" * 5000,
        "x <- 1" + " && TRUE" * 5000,
        "x <- 1" + " |> c()" * 5000,
        "x <- 0\n" + "for (i in 1:2) " * 24 + "x <- c(x, i)",
        "x <- " + "function(a) " * 45 + "1",
        "x <- 1" + " -> x" * 5000,
    ],
    ids=range(6),
)
def test_extreme_nesting_is_translated_or_refused(script):
    translation = pr.translate(script)
    compile(translation.code, "translation", "exec")
    assert all("Split" in problem.message or "parts" in problem.message for problem in translation.problems)


def test_the_snippets_are_clean_under_ruff(tmp_path):
    pytest.importorskip("ruff")
    for number, script in enumerate(SNIPPETS.values()):
        pr.translate(script).save(tmp_path / f"script_{number}.py")
    checked = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", tmp_path], capture_output=True, text=True, cwd=tmp_path
    )
    assert checked.returncode == 0, checked.stdout


def test_the_command_writes_reports_and_never_overwrites(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.R").write_text("x <- sample(3)\n")
    assert run(["translate", "a.R"]) == 0
    assert "a.R:1:6: note: No seed" in capsys.readouterr().err
    assert run(["translate", "a.R"]) == 0
    Path("a.py").write_text("my edits")
    assert run(["translate", "a.R"]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert run(["translate", "a.R", "-o", "a.R", "--overwrite"]) == 2
    assert (Path("a.py").read_text(), Path("a.R").read_text()) == ("my edits", "x <- sample(3)\n")
    Path("b.R").write_text("x <- 1\nfrob(x)\n")
    assert run(["translate", "b.R", "-o", "a.py", "--overwrite"]) == 1
    assert "b.R:2:1: not translated:" in capsys.readouterr().err
    Path("c.R").write_text("x <- (1\ny <- 2")
    assert run(["translate", "c.R"]) == 2
    assert "line 2, column 1" in capsys.readouterr().err
    assert not Path("c.py").exists()


def test_another_encoding_is_named(tmp_path):
    script = tmp_path / "a.R"
    script.write_bytes("x <- 1\ny <- 'é'".encode("cp1252"))
    with pytest.raises(pr.InputError, match=r"line 2.*cp1252"):
        pr.translate(script)
    assert ran(pr.translate(script, encoding="cp1252").code)[0]["y"] == "é"


def test_a_sourced_file_is_reported_at_the_line_that_sources_it(tmp_path):
    (tmp_path / "inner.R").write_text("one <- 1\n")
    (tmp_path / "outer.R").write_text('source("inner.R")\n\ntwo <- one + 1\nunheard_of()\n')
    (tmp_path / "main.R").write_text('# Start\nsource("outer.R")\nnor_this(two)\nsource("absent.R")\n')
    translation = pr.translate(tmp_path / "main.R")
    assert [(problem.line, problem.message[:28]) for problem in translation.problems] == [
        (2, "In outer.R: The function 'un"),
        (3, "The function 'nor_this' has "),
        (4, "source() is offered at the t"),
    ]
    assert [step.r_line for step in translation.steps] == [2, 3, 4]


@pytest.mark.parametrize(("text", "message"), [('source("a.R")', "source itself"), ("x <- )", r"In .*a\.R, which")])
def test_a_sourced_file_that_cannot_be_read_is_named(tmp_path, text, message):
    (tmp_path / "a.R").write_text(text)
    (tmp_path / "main.R").write_text('source("a.R")')
    with pytest.raises(pr.InputError, match=message):
        pr.translate(tmp_path / "main.R")


def test_a_method_that_would_be_passed_over_is_refused():
    script = 'x <- structure(list(), class = "mine"); head.mine <- function(x) 1; head(x)'
    assert "A method of head()" in pr.translate(script).problems[0].message


def test_an_argument_in_a_place_that_the_helper_lacks_is_refused():
    assert "by name only" in pr.translate("var.test(1:5, c(2, 9, 4), 0.5)").problems[0].message
