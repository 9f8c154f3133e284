"""read_csv, and the other formats of the command line."""

import csv
import datetime
import gzip
import io
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import pyr_ch6 as pr
from pyr_ch6.frames.files import delimited
from pyr_ch6.frames.files.formats import read_table
from pyr_ch6.frames.files.names import make_names
from pyr_ch6.frames.files.options import Reading
from tests.support.r import r_frame, run_r

pytestmark = pytest.mark.filterwarnings("error::pyr_ch6.ModelWarning")

HEADER = "size,count,kind,sold"
ROWS = [f"{1000 + 7.25 * k},{k - 5},{'abc'[k % 3]} x,{str(k % 2 == 0).upper()}" for k in range(12)]
CLEAN = "\n".join([HEADER, *ROWS, ""])
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    return pr.read_csv(io.BytesIO(text if isinstance(text, bytes) else text.encode()), **options)


def quietly(text, **options):
    with warnings.catch_warnings(action="ignore", category=pr.ModelWarning):
        return read(text, **options)


@pytest.fixture(params=["at once", "in blocks", "as if wide"])
def _either_way(request, monkeypatch):
    if request.param == "as if wide":
        monkeypatch.setattr(delimited, "_WIDE", 2)
    if request.param == "in blocks":
        monkeypatch.setattr(delimited, "HEAD_ROWS", 8)
        monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 60)


def test_a_clean_file():
    frame = read(CLEAN)
    assert frame.iloc[1].tolist() == [1007.25, -4, "b x", False]
    assert [dtype.kind for dtype in frame.dtypes] == ["f", "i", "O", "b"]
    assert read(CLEAN, library="polars").equals(pl.from_pandas(frame))


SAME = {
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("\n10", "\n1.0"),
    "thousands spaces": EUROPEAN.replace("\n10", "\n1\u00a00"),
    "thousands commas": "\n".join(
        [HEADER, *(f'"1,{row[1:]}'.replace(",", '",', 2).replace('",', ",", 1) for row in ROWS)]
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "empty lines": "\n" + CLEAN.replace("\n", "\n\n") + "  \n",
    "empty rows": CLEAN.replace(ROWS[9], ",,,\n" + ROWS[9]) + ",,,\n,,,\n",
    "last separators": CLEAN.replace("\n", ",\n"),
    "last separators below the header": "\n".join([HEADER, *(row + "," for row in ROWS)]),
    "quotes": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "spaces": CLEAN.replace(",", " , "),
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "true minus": CLEAN.replace("-", "−"),
}


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("variant", SAME)
def test_a_file_as_people_save_it_gives_the_clean_frame(variant):
    pd.testing.assert_frame_equal(read(SAME[variant]), read(CLEAN))


@pytest.mark.parametrize(
    "text",
    [
        "Sales, by kind\n" + CLEAN,
        "Sales,,,\n,,,\n" + CLEAN,
        "Exported,2024-01-01\nRows,12\n\n" + CLEAN,
        "Sales, 2024\n\n" + EUROPEAN,
    ],
    ids=range(4),
)
def test_a_title_is_skipped_with_a_warning(text):
    with pytest.warns(pr.ModelWarning, match="as a title"):
        pd.testing.assert_frame_equal(read(text), read(CLEAN))


def test_notes_above_a_narrow_table_but_not_a_gap_within_one():
    assert quietly("By,me\nOn,Monday\n\nx,y\n1,a\n2,b\n").columns.tolist() == ["x", "y"]
    assert read("x,y\na,b\n\nc,d\ne,f\n").shape == (3, 2)
    assert read("x,y\nNA,b\n\nNA,d\n1,f\n").shape == (3, 2)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1072.5", "about 1072"), "'size' holds numbers, but also 'about 1072' in line 12"),
        (CLEAN.replace(",5,", ",?,").replace(",6,", ",?,"), r"'count'.*'\?' in line 12 \(and 1 more\).*na_strings"),
        (CLEAN.replace("\n1", "\n$1"), r"'size' holds numbers, but also '\$1000.0' in line 2"),
        (CLEAN.replace(HEADER, HEADER + "\ncm,,,"), "'cm' in line 2"),
        (CLEAN + "Total,6,,\n", "'Total' in line 14, looks like totals.*nrows to 12"),
        (CLEAN.replace(ROWS[10], ROWS[10] + ",more"), "Line 12 has 5 fields, but the header has 4"),
        (CLEAN.replace(",4,a x,FALSE\n", ",4,a x\n").replace("TRUE\n1079", "TRUE,1\n1079"), "Line 12 has 5 fields"),
        (CLEAN.replace(",5,b x", ',5,"b x'), "line 12 has a double quote that is not closed"),
        ('x,y\n"1,234",a\n987,b\n', "'1,234' in line 2.*option dec"),
        ("x;y\n1.234;a\n987;b\n", "'1.234' in line 2.*option dec"),
        ("x\n1,5\n2,5\n", "decimal comma, or a row name"),
        ("x,y\na,1,2\na,3,4\n", "row names, but 'a' in line 3 is repeated"),
        (CLEAN.replace("a x", "é").encode("cp1252"), "option encoding"),
        (CLEAN.encode("utf-16"), "option encoding"),
        (CLEAN.encode("utf-16-le"), "option encoding"),
        ("\n", "holds no table"),
    ],
    ids=range(16),
)
def test_an_ambiguous_or_faulty_file_gets_its_cause(text, message):
    with pytest.raises(pr.InputError, match=message):
        read(text)


def test_codes_with_digits_are_text():
    tickets = [*map(str, range(100, 140)), *(f"{prefix} 17{k}" for k, prefix in enumerate("ABCDEFGHIJ"))]
    frame = pd.DataFrame({"ticket": tickets, "children": ["0", "1", "2", "3+", "3+"] * 10})
    frame["day"] = [f"{1 + k % 28:02}.03.2021" for k in range(50)]
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False)), frame)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,a\n2,\n", "empty field among text is a level"),
        ("x,y\n1,left\n2,LEFT\n", "'LEFT' in line 3 and 'left' in line 2.*two levels"),
        ("x,y\n1,$4.99\n2,$12\n", r"'\$4.99' in line 2, so as in R it is text"),
        ("x;y\n0.5;2,5\n1.5;3\n0.25;3\n", "'2,5' in line 2, so as in R it is text"),
        (",y\n1,a\n2,b\n", "becomes 'X'.*row_names"),
        ("x,y\n1,2\n3\n", "Line 3 has fewer fields"),
        ("1.5,a\n2.5,b\n", "looks like data"),
    ],
)
def test_rs_traps_give_a_warning(text, message):
    with pytest.warns(pr.ModelWarning, match=message):
        read(text)


def test_options(tmp_path):
    assert read("x;y\n1.234;a\n", dec=",")["x"][0] == 1234
    assert read("x;y\n1.234;a\n", dec=".")["x"][0] == 1.234
    assert read("x y\n1  2\n", sep=" ").to_dict("list") == {"x": [1], "y": [2]}
    assert read("1,a\n", header=False).columns.tolist() == ["V1", "V2"]
    assert read("a,b\n" + CLEAN, skip=1, nrows=3).shape == (3, 4)
    assert read("x,y\n-99,NA\n-99.0,\n", na_strings=["-99", ""]).isna().to_numpy().tolist() == [[1, 0], [0, 1]]
    assert read("x,y\n1, a\n2,a\n", strip_white=False, col_classes={"y": "character"})["y"].tolist() == [" a", "a"]
    assert read("a b,id\n1,07\n", row_names="id", check_names=False).to_dict() == {"a b": {"07": 1}}
    assert read("x\né\n".encode("utf-16"), encoding="utf-16")["x"][0] == "é"
    assert read("x\nb\nA\nB\n", strings_as_factors=True)["x"].cat.categories.tolist() == ["A", "b", "B"]
    classes = {"a b": "character", "n": "integer", "sex": "factor", "day": "Date", "note": "NULL"}
    frame = read("a b,n,sex,day,note\n007,2.0,F,2020-02-29,x\n", col_classes=classes)
    assert frame.iloc[0].tolist() == ["007", 2, "F", datetime.date(2020, 2, 29)]
    (tmp_path / "a[1].csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    pd.testing.assert_frame_equal(pr.read_csv(tmp_path / "a[1].csv.gz"), read(CLEAN))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"na_string": "?"}, "Did you mean 'na_strings'"),
        ({"sep": "ab"}, "one character"),
        ({"skip": -1}, "at least 0"),
        ({"encoding": "hex"}, "no encoding"),
        ({"row_names": 4}, "from 0 to 3"),
        ({"col_classes": {"kinds": "factor"}}, "Did you mean 'kind'"),
        ({"col_classes": {"size": "integer"}}, "'1007.25' in line 3, but col_classes asks for whole numbers"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(pr.InputError, match=message):
        read(CLEAN, **options)


def test_large_whole_numbers_and_every_digit_are_kept():
    frame = pd.DataFrame({"id": 2**62 + np.arange(500), "x": np.random.default_rng(0).normal(size=500) ** 9})
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False)), frame, check_exact=True)


@given(
    st.lists(st.tuples(*[st.text('ab,;"\n é', max_size=4).map("<{}>".format)] * 2), min_size=1, max_size=12), st.data()
)
def test_any_text_survives_any_cut_into_blocks(rows, data):
    text = io.StringIO()
    csv.writer(text, quoting=data.draw(st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))).writerows(["xy", *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "HEAD_ROWS", 2)
        patch.setattr(delimited, "BLOCK_CHARACTERS", data.draw(st.integers(1, 40)))
        patch.setattr(delimited, "_WIDE", data.draw(st.sampled_from([2, 400])))
        assert quietly(text.getvalue(), sep=",", library="polars").rows() == rows


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ",")])
def test_a_wide_file_below_a_title(sep, decimal, quoting):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 600)).round(9)).add_prefix("x")
    frame = frame.mask(frame > 2).assign(x3=range(40), x4=['5" pipe', "a b"] * 20)
    text = "Expression levels\n\n" + frame.to_csv(index=False, sep=sep, decimal=decimal, quoting=quoting)
    pd.testing.assert_frame_equal(quietly(text), frame)
    with pytest.raises(pr.InputError, match="Line 44 has 601 fields"):
        quietly(text + sep.join("1" * 601))


@pytest.mark.usefixtures("_either_way")
def test_a_stray_quote_swallows_no_rows():
    assert read(CLEAN.replace("b x", '5" x'))["kind"].tolist() == ["a x", '5" x', "c x"] * 4


@pytest.mark.recorded
@pytest.mark.parametrize(
    "text",
    [
        'a,b,c,d,e,f,g,h\nT,007,1e3,true,NA,"NA",,x\nFALSE,+1,.5,false,NA,"b",2,\nNA,-3,-inf,true,,"q""r",3.,y\n',
        "1x,_y,.2z,%,if,TRUE,NA,T,a b,a.b,a,a,a.1,a,é\n" + ",".join("123456789012345") + "\n",
        '"x","y"\n"one",1,"a\nb"\n"two",2,"c,d"\n',
        '"","x"\n"1",1.5\n"2",NaN\n',
        "x,y,z\n1,a,2\n\n3\n",
    ],
    ids=range(5),
)
def test_names_types_and_missing_values_are_rs(text):
    expected = r_frame(
        f'read.csv(text = intToUtf8(c({",".join(str(ord(sign)) for sign in text)})), encoding = "UTF-8")'
    )
    pd.testing.assert_frame_equal(quietly(text), expected, check_exact=True, check_index_type=False)


@pytest.mark.recorded
def test_make_names_is_rs():
    header = ["", "", "X", "a b", "a.b", "a-b", "...", "..1", ".", "²", "٣", "in", "NA_real_", "名", "X.1", "a", "a"]
    assert make_names(header) == run_r("make.names(header, unique = TRUE)", header=header)


@pytest.mark.r
@pytest.mark.parametrize("suffix", ["", "2"])
def test_real_data_gives_rs_tree(suffix, tmp_path):
    path, call = str(tmp_path / "titanic.csv"), "factor(Survived) ~ . - Name - Ticket - Cabin"
    printed = run_r(
        f"write.csv{suffix}(titanic::titanic_train, path, row.names = FALSE)\n"
        f"capture.output(rpart::rpart({call}, read.csv{suffix}(path)))",
        path=path,
    )
    with pytest.warns(pr.ModelWarning, match="empty field"):
        assert str(pr.rpart(call, pr.read_csv(path))) == "\n".join(printed)


def test_a_spreadsheet_with_notes_a_title_and_dates(tmp_path):
    clean = read(CLEAN).assign(day=[datetime.date(2020, 1, k + 1) for k in range(12)])
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "d/m/yy"}) as workbook:
        workbook.add_worksheet("Notes").write_column(0, 0, ["Read", "me"])
        sheet = workbook.add_worksheet("Data")
        sheet.write(1, 1, "Sales")
        for line, row in enumerate([clean.columns, *clean.itertuples(index=False)]):
            sheet.write_row(3 + line + (line > 5), 1, row)
    with pytest.warns(pr.ModelWarning, match="from line 4"):
        pd.testing.assert_frame_equal(pr.read_csv(tmp_path / "a.xlsx"), clean)
    pd.testing.assert_frame_equal(pr.read_csv(tmp_path / "a.xlsx", skip=3, sheet="Data"), clean)
    with pytest.raises(pr.InputError, match="Did you mean 'Data'"):
        pr.read_csv(tmp_path / "a.xlsx", sheet="data")


@pytest.mark.r
@pytest.mark.parametrize(
    "write", ["saveRDS(d, path)", "fit <- lm(s ~ 1, d); save(fit, d, file = path, compress = 'xz')"]
)
def test_r_data_files(write, tmp_path):
    frame = """data.frame(f = factor(c("b", NA, "a"), c("b", "a", "z")), o = ordered(c(1, 2, 2)), i = c(1L, NA, 3L),
        s = 1:3, l = c(TRUE, NA, FALSE), t = c("\\u00e9", NA, ""), x = c(1.5, NA, Inf),
        d = as.Date("2020-01-01") + 0:2)"""
    path = str(tmp_path / ("a.rds" if "RDS" in write else "a.RData"))
    run_r(f"d <- {frame}; {write}; 0", path=path)
    pd.testing.assert_frame_equal(read_table(path, Reading())[0], r_frame(frame))


@pytest.mark.parametrize("name", ["a.parquet", "a.arrow", "a.xlsx", "a.rds", "a.csv.gz", "a.csv.xz", "a.zip"])
@pytest.mark.parametrize("content", [b"", CLEAN.encode()], ids=["empty", "text"])
def test_a_file_that_is_not_what_its_name_says(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(pr.InputError, match=f"Cannot read .*{name}"):
        read_table(str(tmp_path / name), Reading())


def test_numbers_typed_as_text_in_a_spreadsheet(tmp_path):
    pd.DataFrame({"x": [1.234, "2,5"], "y": [1, "1.000"]}).to_excel(tmp_path / "a.xlsx", index=False)
    assert pr.read_csv(tmp_path / "a.xlsx", dec=",").to_dict("list") == {"x": [1.234, 2.5], "y": [1, 1000]}


@pytest.mark.parametrize("name", ["a.parquet", "a.feather"])
def test_categories_keep_their_order(name, tmp_path):
    path, size = tmp_path / name, pd.Categorical(["mid", None, "high", "low"], ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame({"size": size, "x": [1.5, 2, 3, 4], "day": datetime.date(2020, 1, 1)})
    getattr(frame, f"to_{path.suffix[1:]}")(path)
    pd.testing.assert_frame_equal(read_table(str(path), Reading(nrows=3))[0], frame[:3])


def test_a_polars_categorical_has_no_order(tmp_path):
    frame = pl.DataFrame({"x": ["b", "a"]}, schema={"x": pl.Categorical})
    frame.write_parquet(tmp_path / "a.parquet")
    assert read_table(str(tmp_path / "a.parquet"), Reading())[0].equals(frame)
