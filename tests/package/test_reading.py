import re
import subprocess
import sys
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading_helpers import assert_holds, dated, read, yearly

from trendbook.reading import cells, read_series

# A file that needs no assumption must raise no warning.
pytestmark = pytest.mark.filterwarnings("error")

NAN = np.nan
MONTHS = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"


SAME_SERIES = {
    "fred": "observation_date,X\n1999-12-01,1.5\n2000-01-01,\n2000-02-01,-2\n",
    "older fred": "DATE,X\n1999-12-01,1.5\n2000-01-01,.\n2000-02-01,-2",
    "glance": "Ohio, Rain\nPeriod: 1901-2000\nMissing: -7\nDate,Value,Anomaly\n"
    "199912,1.5,1\n200001,-7,-7\n200002,-2,1\n",
    "glance with #": "# Ohio, 1999\n# Missing: -99\nDate,Value\n199912,1.5\n200001,-99\n200002,-2",
    "glance resaved": "Missing: -9,9;\n;\nDate;Value\n199912;1,5\n200001;-9,9\n200002;-2\n;\n",
    "year and month": "year,month,value\n1999,12,1.5\n2000,1,NA\n2000,2,-2\n",
    "month names": "YEAR,MONTH,X\n1999,December,1.5\n2000,January,\n2000,February,-2\n",
    "decimal date": "year,month,decimal date,x\n1999,12,1999.96,1.5\n"
    "2000,1,2000.04,\n2000,2,2000.1,-2",
    "year, month, day": "Yr,Mo,Day,x\n1999.0,12.0,1,1.5\n2000.0,1.0,1,\n2000.0,2.0,1,-2\n",
    "newest first": "\ufeffdate\tx\r\n2/1/2000\t-2\r\n\r\n1/1/2000\t#N/A\r\n12/1/1999\t1.5\r\n",
    "excel's hint": "sep=;\nDatum;Wert\n01.12.1999;1,5\n01.01.2000;\n01.02.2000;−2\n",
    "empty margins": ",,,\n,date,,x,\n,1999-12,,1.5,\n,,,\n,2000-01,,,\n,2000-02,,-2,\n",
    "value first": 'x, "date"\n, "2000-01"\n1.5, "1999-12"\n-2, "2000-02"\n',
    "no header": "1999-12,1.5\n2000-01\n2000-02,-2\n",
    "title, no header": "Rain\n199912,1.5\n200001,\n200002,-2\n",
    "header in a comment": "# date,x\n1999-12,1.5\n# moved\n2000-01,nan\n2000-02,-2e0\n",
    "export details": "Date,2024-01-31\nRows,3\n\nwhen,x\n1999-12,1.5\n2000-01,\n2000-02,-2\n",
    "units": "Date,x\nYYYY-MM,mm\n1999-12,1.5\n2000-01,\n2000-02,-2\n",
    "no units": "Date,x\n,-\n1999-12,1.5\n2000-01,\n2000-02,-2\n",
    "footer": "date,x\n1999-12,1.5\n2000-01,\n2000-02,-2\nTotal,-0.5\n\nSource: us, 2001\n1) note",
    "labels": "place,date,x,note\nA1,1999-12,1.5,\nA1,2000-01,,lost\nA1,2000-02,-2\n",
    "spaces": "Rain in Ohio\n\n  date     x\n1999-12   1.5\n2000-01    NA\n2000-02  -2\n",
    "spaces, decimal commas": "year month x\n1999 12 1,5\n2000 1 NA\n2000 2 -2,0\n",
    "% comments": "% Rain, 1999 to 2000\n%  1 2 3 4\n% Year, Month, Rain\n \n"
    " 1999 12 1.500\n 2000  1 NaN\n 2000  2 -2.000\n",
    "prose, no header": "# Rain, as measured\n1999,12,1.5\n2000,1,\n2000,2,-2\n",
    "pandas' unnamed series": ",0\n1999-12-01,1.5\n2000-01-01,\n2000-02-01,-2\n",
    "pandas' named index": "when,0\n1999-12-01,1.5\n2000-01-01,\n2000-02-01,-2\n",
    "a long declaration": "The value for missing data in this file: -999 \n"
    "date,x\n1999-12,1.5\n2000-01,-999.0\n2000-02,-2\n",
    "pandas' row numbers": ",date,x\n0,1999-12,1.5\n1,2000-01,\n2,2000-02,-2\n",
    "pandas' unnamed index": ",x\n1999-12-01,1.5\n2000-01-01,\n2000-02-01,-2\n",
}


@pytest.mark.parametrize("layout", SAME_SERIES)
def test_layouts_give_the_same_series(layout):
    assert_holds(read(SAME_SERIES[layout]), "1999-12 2000-01 2000-02", [1.5, NAN, -2])


def test_a_column_for_each_month():
    text = (
        f"Global means\nYear,{MONTHS},J-D,DJF\n"
        f"1990,***,{'-.25,' * 11}.5,***\n1991,.1,.2,{'***,' * 11}.3\n"
    )
    series = read(text)
    assert series.index.equals(pd.date_range("1990-01", "1991-02", freq="MS", unit="us"))
    np.testing.assert_array_equal(series, [NAN, *[-0.25] * 11, 0.1, 0.2])
    assert_holds(read(text, "J-D"), "1990 1991", [0.5, NAN])


@pytest.mark.parametrize("header", ["", "flow\n", "The river in 1990\n\nflow\n"])
def test_a_single_column_is_indexed_by_position(header):
    series = read(header + "NA\n1990\n1991.5\nNA\n")
    pd.testing.assert_index_equal(series.index, pd.RangeIndex(4), exact=True)
    np.testing.assert_array_equal(series, [NAN, 1990, 1991.5, NAN])


def test_choosing_a_column():
    text = "year,Low,High\n1990,1,2\n1991,3,4\n"
    assert read(text, "high").to_dict() == {pd.Timestamp("1990"): 2, pd.Timestamp("1991"): 4}
    assert read(text, "high").name == "High"
    for column in (None, "mid"):
        with pytest.raises(ValueError, match=r"\['Low', 'High'\]"):
            read(text, column)


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        (["1895", "1896"], "1895-01 1896-01"),
        (["189512", "189612"], "1895-12 1896-12"),
        (["18950131", "18950201"], "1895-01-31 1895-02-01"),
        (["2020Q1", "2020-q2", "Q4 2020"], "2020-01 2020-04 2020-10"),
        (["2020M01", "2020M12"], "2020-01 2020-12"),
        (["Jan 1895", "May 1895", "June 1895", "Sept. 1895"], "1895-01 1895-05 1895-06 1895-09"),
        (["01.2020", "02.2020"], "2020-01 2020-02"),
        (["2020/1/2", "2020/1/3"], "2020-01-02 2020-01-03"),
        (["2 Jan 2020", "Friday, January 3, 2020"], "2020-01-02 2020-01-03"),
        (["1/2/2020", "13/2/2020"], "2020-02-01 2020-02-13"),
        (["1/2/2020", "1/13/2020"], "2020-01-02 2020-01-13"),
        (["1/1/2020", "1/1/2021"], "2020-01 2021-01"),
        (["1/13/2020 1:30 PM", "1/13/2020 14:00"], "2020-01-13T13:30 2020-01-13T14:00"),
        (["2020-03-01T00:00+01:00", "2020-04-01T00:00:00+02:00"], "2020-03 2020-04"),
        (["1899-12-01", "1/1/1900", "2/1/1900"], "1899-12 1900-01 1900-02"),
        (["1899-12-01", "1/1/00", "2/1/00"], "1899-12 1900-01 1900-02"),
    ],
)
def test_date_spellings(spelled, expected):
    assert_holds(read(dated(spelled)), expected, range(len(spelled)))


def test_dayfirst_decides_what_the_column_does_not():
    text = dated(["01/02/2024", "01/03/2024"])
    with pytest.raises(ValueError, match="line 2: '01/02/2024'.*dayfirst=True"):
        read(text)
    assert_holds(read(text, dayfirst=True), "2024-02-01 2024-03-01", [0, 1])
    assert_holds(read(text, dayfirst=False), "2024-01-02 2024-01-03", [0, 1])
    with pytest.raises(ValueError, match="line 3.*with dayfirst=True"):
        read(dated(["1/2/2024", "1/13/2024"]), dayfirst=True)


@pytest.mark.parametrize("order", [1, -1])
def test_two_digit_years_are_counted_back_from_the_latest(order):
    months = pd.date_range("1895-01", "2020-06", freq="MS", unit="us")
    text = "date,x\n" + "".join(f"{month:%b-%y},1\n" for month in months[::order])
    with pytest.warns(UserWarning, match="1895 to 2020"):
        assert read(text).index.equals(months)


@pytest.mark.parametrize(
    ("spelled", "separator", "expected"),
    [
        (["1.234", "2.345"], ",", [1.234, 2.345]),
        (['"1,234"', '"2,345.5"'], ",", [1234, 2345.5]),
        (['"1,234"', '"2,5"'], ",", [1.234, 2.5]),
        (["1.234", "2.345,5"], ";", [1234, 2345.5]),
        (["1.234", "1.234.567"], ";", [1234, 1234567]),
        (["1.234", "0.345"], "\t", [1.234, 0.345]),
        (["1\u00a0234,5", "−1 234"], ";", [1234.5, -1234]),
        (["1 234,567", "2 345,000"], ";", [1234.567, 2345]),
        (["1'234.5", "+1E3"], ";", [1234.5, 1000]),
        (["-0.99", "0.1", "0.2", "999"], ",", [-0.99, 0.1, 0.2, 999]),
        (["-99", "-120", "80", "-99"], ",", [-99, -120, 80, -99]),
    ],
)
def test_number_spellings(spelled, separator, expected):
    assert read(yearly(spelled, separator)).tolist() == expected


@pytest.mark.parametrize(
    ("spelled", "separator", "warning", "expected"),
    [
        (['"1,234"', "999"], ",", "read as 1234", [1234, 999]),
        (["1,234", "2,345"], ";", "read as 1.234", [1.234, 2.345]),
        (["315", "-99.99", "430"], ",", "-99.99.*line 3", [315, NAN, 430]),
        (["-0.99", "-0.99", "0", "5"], ",", "2 in all", [NAN, NAN, 0, 5]),
    ],
)
def test_an_assumption_comes_with_a_warning(spelled, separator, warning, expected):
    with pytest.warns(UserWarning, match=warning):
        np.testing.assert_array_equal(read(yearly(spelled, separator)), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (yearly(["about 1", "2", "3"]), "line 2: 'about 1'"),
        (yearly(["1", "2", "3%"]), "line 4: '3%'"),
        (yearly(["1", "inf"]), "line 3: 'inf'"),
        (yearly(["1", "#DIV/0!"]), "line 3: '#DIV/0!'"),
        (yearly(["1,5", "2.5"]), "line 3: '2.5'"),
        (yearly(["1.234", "2.345"]), "line 2.*decimal or could separate thousands"),
        (yearly(["999", "1,234"], ","), "line 3 has more cells"),
        (yearly(["", "."]), "no values"),
        ('date,x,note\n1990,1,"two\nlines"\n\n1991,?,\n', r"line 5: '\?'"),
        ('date,x\n1990,"1\n1991,2\n', "quotation mark"),
        (dated(["2020-01-31", "2020-02-31"]), "line 3: '2020-02-31'"),
        (dated(["2020-01-3x", "2020-02-01", "2020-02-02"]), "line 2: '2020-01-3x'"),
        (dated(["2020-01-31", "2020"]), "line 3: '2020'"),
        (dated(["2020-01-31", "today"]), "line 3: 'today'"),
        (dated(["2020-01-31", "", "2020-02-02"]), "line 3: the date is empty"),
        (dated(["13/1/2020", "1/14/2020"]), "line 3"),
        (dated(["189501", "18952"]), "line 3"),
        (dated(["43831", "43832"]), "serial"),
        (dated(["1950.1", "1950.2"]), "decimal years"),
        (dated(["2001-02", "2002-03"]), "span of two years"),
        (dated(["Jan-30", "Jan-31", "Feb-01"]), "two-digit year"),
        (dated(["1990", "1991", "1990"]), "lines 2 and 4 have the same date"),
        ("year,month,x\n1990,12,1\n1990,13,1\n", "line 3: '1990-13'"),
        ("year,month,x\n90,1,1\n90,2,1\n", "line 2: '90' is not a four-digit year"),
        ("start,end,x\n1990-01,1990-02,1\n", "time='start'"),
        ("date\n1990-01\n1990-02\n", "no column of values"),
        ("year,x\n1990,1\n1991,2\n1992 (p),3 (p)\n", "line 4"),
        ("year,x\n1989*,0*\n1990,1\n1991,2\n", "line 2"),
        ("x\nabout 1\n2\n3\n", "line 2: 'about 1'"),
        ("x\n#DIV/0!\n2\n3\n", "line 2: '#DIV/0!'"),
        ("x\ninf\n2\n3\n", "line 2: 'inf'"),
        ("x\n\n2\n3\n", "line 2 is empty"),
        ("x\n-\n2\n3\n", "line 2: '-' could be a unit"),
        ("x\n1\n\n2\n", "line 3 is empty"),
        ("x\n1\n2\n3x\n", "line 4: '3x'"),
        ("height,weight\n170,60\n180,80\n", "no dates or years.*time="),
        ("x\n1,5\n2,5\n", "no dates or years"),
        ("id,x\n5,1\n3,2\n9,4\n", "no dates or years"),
        ("month rain\n12 315\n1 317\n2 300\n", "line 2: '12' is not a date"),
        ("1 315.7\n2 317.4\n", "no dates or years"),
        ("Total sales\n1 315.7\n2 317.4\n", "no dates or years"),
        ("day co2\n1 315.7\n2\n3 317.4\n", "line 3 has fewer cells"),
        ("year a b\n1990 1 2\n1991   2\n1992 1 2\n", "line 3 has fewer cells"),
        ("date,x\n", "no row has a date or a number"),
        (",,\n,,\n", "no row has a date or a number"),
        ("\n", "empty"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=f"series.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["°C", "é", "µg", "€", "débit µg €", "m³/s ‰"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings(encoding, name, newline):
    series = read(f"{name};year{newline}1\u00a0234,5;1990{newline}", encoding=encoding)
    assert (series.name, series.tolist()) == (name, [1234.5])


def test_what_is_not_text_is_refused_with_the_remedy():
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read("year,°F\n1990,1\n", encoding="utf-16-le")  # with no byte-order mark


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
def test_size_limits(monkeypatch, limit):
    monkeypatch.setattr(cells, limit, 5)
    with pytest.raises(ValueError, match="too large"):
        read(yearly([1, 2, 3]))


@pytest.mark.parametrize(
    "argument", [{"path": 3}, {"column": 1.5}, {"time": [None]}, {"dayfirst": "yes"}]
)
def test_arguments_of_the_wrong_type(argument):
    with pytest.raises(TypeError, match=next(iter(argument))):
        read_series(**{"path": "series.csv", **argument})


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def test_a_workbook_with_a_readme_and_date_cells(tmp_path):
    rows = [["DATE", "X"], ["1899-12-01", 1.234], [date(1900, 1, 1)], [datetime(1900, 3, 1), 2]]
    path = write_workbook(tmp_path / "x.XLSX", README=[["Updated", date(2020, 1, 1)]], Monthly=rows)
    assert_holds(read_series(path), "1899-12 1900-01 1900-03", [1.234, NAN, 2])


def test_faulty_workbooks(tmp_path):
    path, rows = tmp_path / "x.xlsx", [[], ["year", "x"], [1990, 1], [1991, "#DIV/0!"]]
    with pytest.raises(ValueError, match="line 4: '#"):
        read_series(write_workbook(path, A=rows))
    with pytest.raises(ValueError, match="several sheets.*sheet_name='A'"):
        read_series(write_workbook(path, A=rows, B=rows))
    with pytest.raises(ValueError, match="'1.234' could be decimal"):
        read_series(write_workbook(path, A=[["year", "x"], [1990, "1.234"], [1991, "2.345"]]))
    path.write_text("year,x\n1990,1\n")
    with pytest.raises(ValueError, match="not a readable .xlsx"):
        read_series(path)


def test_a_formula_needs_a_saved_value(tmp_path):
    rows = [["year", "x", "unused"], [1990, 1, "=0"], [1991, "=1+1"], [1992, "=2+2"]]
    path = write_workbook(tmp_path / "x.xlsx", A=rows)
    for column in ("x", "unused"):
        with pytest.raises(ValueError, match="line [23]: a formula has no saved value"):
            read_series(path, column)

    # What a spreadsheet saves: a number for one formula, and empty text for the other.
    with zipfile.ZipFile(path) as unsaved, zipfile.ZipFile(tmp_path / "y.xlsx", "w") as saved:
        for name in unsaved.namelist():
            xml = re.sub(rb"1\+1</f><v ?(/|></v)>", b"1+1</f><v>2</v>", unsaved.read(name))
            saved.writestr(name, xml.replace(b'<c r="B4"', b'<c r="B4" t="str"'))
    assert_holds(read_series(tmp_path / "y.xlsx", "x"), "1990 1991 1992", [1, 2, NAN])


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Note: missing 99 rows were dropped", 99),
        ("Missing: 99 days", 99),
        ("missing 99.0% of it", 99),
        ("Missing: 99", NAN),
        ("Missing value = 99 (no reading)", NAN),
    ],
)
def test_a_count_of_missing_rows_is_not_a_code(title, expected):
    np.testing.assert_array_equal(read(f"{title}\n" + yearly([98, 99], ",")), [98, expected])


def test_a_space_separates_thousands_only_in_a_single_column():
    assert read("day co2\n1 315.7\n2 317.4\n").to_dict() == {1: 315.7, 2: 317.4}
    assert read("sales\n1 315.7\n2 317.4\n").tolist() == [1315.7, 2317.4]
    assert read("Total sales\n1 234\n1 567\n890\n").tolist() == [1234, 1567, 890]
    assert read("sales\n1 315,7\n2 317,4\n").tolist() == [1315.7, 2317.4]


def test_the_zero_that_pandas_writes_for_a_name():
    series = pd.Series([1.5, NAN, 3.1])
    np.testing.assert_array_equal(read(series.to_csv()), series)
    with pytest.warns(UserWarning, match="read as the header"):
        np.testing.assert_array_equal(read(series.to_csv(index=False)), series)
    with pytest.warns(UserWarning, match="read as a value"):
        assert read("0\n3\n4\n").tolist() == [0, 3, 4]
    assert read("0\n1.5\n2\n").tolist() == read("x\n0\n1.5\n2\n").tolist() == [0, 1.5, 2]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    points=st.dictionaries(
        st.dates(date(1700, 1, 1), date(2200, 1, 1)), st.floats(-90, 900) | st.none(), max_size=12
    ),
    spelling=st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
    title=st.sampled_from(["", "# Rain, 1700-2200\n", "Rain\n\n"]),
)
def test_what_pandas_writes_is_read_back(points, spelling, marks, title):
    # One point that settles both the order of day and month, and the decimal mark.
    points = {**points, date(2000, 1, 31): 0.5}
    series = pd.Series(points, dtype=float, name="rain")
    series = series.mask(series.isin([-0.99, -9.9, -9.99]))
    series.index = pd.DatetimeIndex(series.index, name="date").as_unit("us")
    text = series.to_csv(sep=marks[0], decimal=marks[1], date_format=spelling)
    pd.testing.assert_series_equal(read(title + text), series.sort_index(), check_exact=True)


def test_importing_the_readers_does_not_load_openpyxl():
    check = "import sys, trendbook.reading; sys.exit('openpyxl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"Temp\n10,5\n12\n-3,25\n10,75\n", [10.5, 12, -3.25, 10.75]),
        ("Jahr;Wert (°C)\n2000;1,5\n2001;2,5\n".encode("cp1252"), [1.5, 2.5]),
        (b"year,price\n2000,999\n2001,999\n2002,1099\n2003,1149\n", [999, 999, 1099, 1149]),
        (b"2000,7\n2001,5\n2002,9\n", [7, 5, 9]),
    ],
    ids=[
        "one column of decimal commas",
        "saved on Windows",
        "999 is a price",
        "years and whole numbers",
    ],
)
def test_everyday_saves(tmp_path, content, expected):
    (tmp_path / "saved.csv").write_bytes(content)
    assert read_series(tmp_path / "saved.csv").tolist() == expected
