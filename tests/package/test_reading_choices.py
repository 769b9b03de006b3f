"""Files that hold several series, and the advice that comes with them."""

import ast
import re

import numpy as np
import pytest
from reading_helpers import assert_holds, read

pytestmark = pytest.mark.filterwarnings("error")

WIDE = (
    '"Source","Made up",\n\n"Updated","2001-02-03",\n\n"Country","Code","1990","1991","1992",\n'
    '"Chad","TCD","1","2","3",\n"India","IND","","5","6",\n"Peru","PER","","","",\n'
)
LONG = (
    "Entity,Code,Year,Rain\nChad,,1990,1\nChad,,1991,2\nChad,,1992,3\n"
    "India,IND,1990,\nIndia,IND,1991,5\nIndia,IND,1992,6\n"
)
GROUPED = ",,Rain,,\nCountry,Code,1990,1991,1992\nChad,TCD,1,2,3\nIndia,IND,,5,6\n"
LABELS_LAST = "1992,1991,1990,Code,Country\n3,2,1,TCD,Chad\n6,5,,IND,India\n"
DATES_ACROSS = "Land,Code,Lat,1/1/1990,1/1/1991,1/1/1992\nChad,TCD,15,1,2,3\nIndia,IND,21,,5,6\n"
TWO_COLUMNS = "Entity,Year,Low,High\nChad,1990,1,2\nIndia,1990,3,4\n"
TWO_LABELS = "Land,Kind,1990,1991\nChad,Rain,1,2\nIndia,Rain,3,4\nChad,Sun,5,6\n"
WEEKLY = "year,month,day,decimal,mean,n\n1980,1,6,1980.015,1.5,7\n1980,1,13,1980.034,2.5,6\n"


@pytest.mark.parametrize("text", [WIDE, LONG, GROUPED, LABELS_LAST, DATES_ACROSS])
@pytest.mark.parametrize("label", ["India", "india ", "IND"])
def test_a_label_picks_rows(text, label):
    assert_holds(read(text, label), "1990 1991 1992", [np.nan, 5, 6])
    with pytest.raises(ValueError, match=r"cannot find \['Indya'\]"):
        read(text, "Indya")


def test_labels_and_a_column_together():
    assert read(TWO_COLUMNS, ["India", "High"]).tolist() == [4]
    assert read(TWO_COLUMNS, [3, "India"]).tolist() == [4]
    assert read(TWO_LABELS, ["Chad", "Sun"]).tolist() == [5, 6]
    with pytest.warns(UserWarning, match=r"first was read.*column=\['India', 'High'\]"):
        assert read(TWO_COLUMNS, "India").tolist() == [3]
    with pytest.raises(ValueError, match="only one column"):
        read(TWO_COLUMNS, ["Low", "High"])


def test_the_time_is_never_read_as_the_values():
    for column in (None, "decimal", 3, "day"):
        with pytest.raises(ValueError, match=r"\['mean', 'n'\]"):
            read(WEEKLY, column)


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        (WIDE, None, [1, 2, 3]),
        (LONG, None, [1, 2, 3]),
        (TWO_COLUMNS, "High", [2]),
        (TWO_LABELS, "Chad", [1, 2]),
        (WEEKLY, None, [1.5, 2.5]),
        ("YEAR,DOY,T2M,WIND\n1990,1,3,4\n1990,2,5,6\n", None, [3, 5]),
        ("1990;01;1990.042;3.5;-1\n1990;02;1990.123;4.5;-1\n", None, [3.5, 4.5]),
        ("% Year, Month, Mean, Mean\n1990 1 3 4\n1990 2 5 6\n", None, [3, 5]),
        ("start,end,x\n1990-01,1990-02,1\n", None, [1]),
    ],
)
def test_advice_works_when_followed_to_the_letter(text, column, expected):
    with pytest.raises(ValueError) as refusal:
        read(text, column)
    argument, value = re.search(r"as in (\w+)=(.*)\.$", str(refusal.value)).groups()
    advised = {"column": column, argument: ast.literal_eval(value)}
    assert read(text, **advised).tolist() == expected


def test_repeats_are_not_to_be_averaged():
    text = "year,MM,x\n1990,1,3\n1990,2,4\n"
    with pytest.raises(ValueError, match=r"1990-01-01\. If the time is in .* time=\[\.\.\.\]\.$"):
        read(text)
    assert_holds(read(text, time=["year", "MM"]), "1990-01 1990-02", [3, 4])


def test_only_the_first_of_two_tables_is_read():
    first, second = "% Year Air\n1990 1\n1991 2\n\n", "% Year Sea\n1990 3\n1991 4\n"
    with pytest.warns(UserWarning, match="second table starts at line 6"):
        assert_holds(read(first + second), "1990 1991", [1, 2])
    assert_holds(read(second), "1990 1991", [3, 4])
    with pytest.raises(ValueError, match="same date"):
        read("year,x\n\n1990,1\n\n1991,2\n\n1990,3\n")
