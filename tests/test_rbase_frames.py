"""Printing, strings, frames, tables, files and the tidyverse in translated scripts, against R's own text."""

import datetime
import functools
import gzip
import http.server
import random
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from pyr_ch6 import rbase as r
from pyr_ch6.runtime.errors import InputError
from tests.support import random_frames
from tests.support.printed_cases import ERROR, misprints, printed
from tests.support.r import run_r

SCRIPTS = sorted((Path(__file__).parent / "printed").glob("*.R"))


@pytest.mark.r
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_scripts_print_what_r_prints(script):
    """Each paragraph is a case, which runs after the first."""
    setup, *cases = script.read_text().strip().split("\n\n")
    found = misprints(cases, setup)
    assert not found, "\n".join(found)


@pytest.mark.r
@pytest.mark.parametrize("make", random_frames.KINDS, ids=lambda make: make.__name__)
def test_generated_scripts_print_what_r_prints(make):
    found = misprints([make(random.Random(seed)) for seed in range(20)])
    assert not found, "\n".join(found)


@pytest.mark.r
@pytest.mark.parametrize(("ours", "theirs"), [(r.write_csv, "write.csv"), (r.readr_write_csv, "readr::write_csv")])
def test_written_files_have_the_bytes_of_r(tmp_path, ours, theirs):
    rng = np.random.default_rng(1)
    numbers = rng.normal(size=300) * 10.0 ** rng.integers(-20, 20, 300)
    numbers[::2] = [float(f"{number:.1e}") for number in numbers[::2]]
    numbers[:4] = np.nan, np.inf, 0, 100_000
    texts = np.resize(np.array(["a,b", 'say "é"', "", None, "NA", " x\ny"], dtype=object), 300)
    frame = pd.DataFrame({"a b": numbers, "text": texts, "count": np.arange(300) * 1000, "odd": numbers > 0})

    ours(frame, str(tmp_path / "ours.csv"))
    run_r(f"{theirs}(d, path[[1]]); TRUE", {"d": frame}, path=[str(tmp_path / "theirs.csv")])

    lines = [(tmp_path / name).read_bytes().split(b"\n") for name in ("ours.csv", "theirs.csv")]
    for our_line, their_line in zip(*lines, strict=True):
        if our_line != their_line and theirs != "write.csv":
            # Where readr finds no shortest text of a number, it writes 17 digits.
            number, rest = our_line.split(b",", 1)
            our_line = b"%.17g,%s" % (float(number), rest)
        assert our_line == their_line


@pytest.mark.r
def test_files_are_found_and_read_as_in_r(tmp_path):
    (tmp_path / "bom.csv").write_bytes(b"\xef\xbb\xbfa,b\r\n1,\xc3\xa9\r\n2,y")
    (tmp_path / "Old.csv").write_bytes(b"a\n\xe9\n")
    (tmp_path / "packed.csv.gz").write_bytes(gzip.compress(b"a,b\n1,2\n"))
    cases = [
        'read.csv(file.path(folder, "bom.csv"))\nread.csv(file.path(folder, "packed.csv.gz"))',
        'read.csv(file.path(folder, "Old.csv"), fileEncoding = "latin1")',
        'list.files(folder)\nlist.files(folder, "*.csv$", full.names = TRUE)\nfile.exists(c(folder, "none"))',
        'out <- file.path(folder, "z")\nwriteLines("a", out)\ncat(1, file = out, append = TRUE)\nreadLines(out)',
    ]
    assert not misprints(cases[:3], f'folder <- "{tmp_path}"') + misprints(cases[3:], f'folder <- "{tmp_path}"')


def test_a_nul_in_a_file_is_refused_with_its_line(tmp_path):
    (tmp_path / "d.csv").write_bytes(b"a,b\n1,x\0\n")
    with pytest.raises(InputError, match="Line 2 holds a NUL"):
        r.read_csv(str(tmp_path / "d.csv"))


def test_a_url_is_fetched_when_the_script_runs(tmp_path):
    (tmp_path / "d.csv").write_text("a\n1\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            assert printed(f'read.csv(url("{url}/d.csv"))$a') == "[1] 1\n|"
            r.download_file(f"{url}/d.csv", str(tmp_path / "copy.csv"))
            with pytest.raises(InputError, match=r"none\.csv.*404"):
                r.read_csv(f"{url}/none.csv")
        finally:
            server.shutdown()
    assert (tmp_path / "copy.csv").read_text() == "a\n1\n"


def test_read_excel_keeps_names_and_guesses_types(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "d.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("notes").write(0, 0, "nothing")
        sheet = book.add_worksheet("data")
        day = datetime.date(2020, 1, 2)
        for k, row in enumerate([["a b", None, "t", "day"], [1, " x ", True, day], [None, 2, False, None]], 1):
            sheet.write_row(k, 1, row)

    frame = r.read_excel(str(tmp_path / "d.xlsx"), sheet=2)

    assert list(frame) == ["a b", "...2", "t", "day"]
    assert [r.class_of(frame[name]) for name in ("a b", "...2", "t")] == ["numeric", "character", "logical"]
    assert frame["...2"].tolist() == ["x", "2"]
    assert r.as_numeric(frame["day"])[0] == 18_263 * 86_400
    with pytest.raises(InputError, match="lacks that sheet"):
        r.read_excel(str(tmp_path / "d.xlsx"), sheet="other")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('options(contrasts = c("contr.sum", "contr.poly"))', "option contrasts"),
        ("options(stringsAsFactors = TRUE)", "option stringsAsFactors"),
        ('read.csv(text = "a,b\\n1,2\\n1,2\\n1,2\\n1,2\\n1,2\\n1,2,3")', "Row 6 has 3 fields"),
        ('read.csv(text = "a\\n5\\" pipe")', "line 2 is never closed"),
        ("library(dplyr); library(plyr); summarise(iris, n = 1)", "plyr's"),
        ("library(dplyr); library(car); recode(1, 2)", "car's"),
        ("lag(1:3)", "stats's"),
        ("library(dplyr); mutate(iris, k = n(), .keep = 'none')", "'.keep' is not offered"),
        ("library(dplyr); summarise(iris, q = range(Sepal.Width))", "q must have 1 value"),
        ("aggregate(mpg ~ am, mtcars, range)[, 2]", "A Printout"),
    ],
)
def test_what_is_not_reproduced_is_refused(script, message):
    text = printed(script)
    assert text.startswith(ERROR)
    assert message in text


def test_forcats_reorders_and_merges_levels():
    f = r.factor(["c", "b", "b", None, "a", "d", "d", "d"], list("abcde"))
    results = {
        "edcba": r.fct_rev(f),
        "abcd": r.fct_drop(f),
        "dbace": r.fct_infreq(f),
        "cbade": r.fct_inorder(f),
        "bcdea": r.fct_relevel(f, "a", after=np.inf),
        "xcye": r.fct_recode(f, r.named("x", "b"), y="d", x="a"),
        "bdOther": r.fct_lump(f, 2),
    }
    assert ["".join(one.cat.categories) for one in results.values()] == list(results)
    assert r.fct_collapse(f, z=["d", "b"]).dropna().tolist() == list("czzazzz")
