"""Times that are spread over several columns, or are not plain dates."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading_helpers import assert_holds, dated, read

pytestmark = pytest.mark.filterwarnings("error")

MONTHS = "1999-12 2000-01 2000-02"
DAYS = "1999-12-31 2000-01-01 2000-01-02"
HOURS = "2000-01-13T23:00 2000-01-14T00:00 2000-01-14T01:00"
QUARTERS = "2019-10 2020-01 2020-04"
WEEKS = "2019-12-30 2020-01-06 2020-01-13"


def table(header, times):
    """A file with these times, and the values 0.5, 1.5 and so on. A | parts the rows."""
    rows = [f"{time},{number}.5" for number, time in enumerate(times.split("|"))]
    return "\n".join([f"{header},x", *rows] if header else rows)


@pytest.mark.parametrize(
    ("header", "times", "expected"),
    [
        ("YEAR,DOY", "1999,365|2000,1|2000,2", DAYS),
        ("year,day", "1999,365|2000,1|2000,2", DAYS),
        ("Year,Month,Date", "1999,12,31|2000,1,1|2000,1,2", DAYS),
        ("year,month,day,decimal", "1999,12,31,1999.999|2000,1,1,2000.001|2000,1,2,2000.004", DAYS),
        ("", "1999,12,31|2000,1,1|2000,1,2", DAYS),
        ("", "1999,365|2000,1|2000,2", DAYS),
        ("time", "1999.9986|2000.0014|2000.0041", DAYS),
        ("Year,Period", "1999,M12|2000,M01|2000,M02", MONTHS),
        ("year,name", "1999,December|2000,January|2000,February", MONTHS),
        ("SEAS,YR", "NDJ,1999|DJF,2000|JFM,2000", MONTHS),
        ("", "1999,12,1999.958|2000,01,2000.042|2000,02,2000.123", MONTHS),
        ("", "1999,Dec|2000,Jan|2000,Feb", MONTHS),
        (',"Index"', '"1",1999.91666666667|"2",2000|"3",2000.08333333333', MONTHS),
        ("year", "1999.96|2000.04|2000.12", MONTHS),
        ("quarter", "1999-12|2000-01|2000-02", MONTHS),
        ("date,time", "2000-01-13,23:00|2000-01-14,00:00|2000-01-14,01:00", HOURS),
        ("Time,Date", "11:00 PM,1/13/2000|12:00 AM,1/14/2000|1:00 AM,1/14/2000", HOURS),
        ("date,hour", "20000113,23|20000114,0|20000114,1", HOURS),
        ("YEAR,MO,DY,HR", "2000,1,13,23|2000,1,14,0|2000,1,14,1", HOURS),
        ("date,hr,minute,second", "2000-01-13,23,0,0|2000-01-14,0,0,0|2000-01-14,1,0,0", HOURS),
        ("", "2019,4|2020,1|2020,2", QUARTERS),
        ("", "2000-01-13,23:00|2000-01-14,00:00|2000-01-14,01:00", HOURS),
        ("quarter", "2020-1|2020-2|2020-3", "2020-01 2020-04 2020-07"),
        ("year_quarter", "20194|20201|20202", QUARTERS),
        ("period", "2019-4|2020-1|2020-2", QUARTERS),
        ("year,quarter", "2019,Q4|2020,Q1|2020,Q2", QUARTERS),
        ("time", "2019.75|2020|2020.25", QUARTERS),
        ("week", "202001|202002|202003", WEEKS),
        ("year_week", "2020-01|2020-02|2020-03", WEEKS),
        ("when", "2020-W01|2020-W02|2020-W03", WEEKS),
        ("year,week", "2020,1|2020,2|2020,3", WEEKS),
    ],
)
@pytest.mark.parametrize("separator", ",;")
def test_ways_to_tell_the_time(header, times, expected, separator):
    assert_holds(read(table(header, times).replace(",", separator)), expected, [0.5, 1.5, 2.5])


def test_time_settles_what_cannot_be_told():
    text = table("Tag,Monat,Jahr", "31,12,1999|1,1,2000|2,1,2000")
    with pytest.raises(ValueError, match="time="):
        read(text)
    for time in (["Jahr", "monat", "Tag"], (2, 1, np.int64(0))):
        assert_holds(read(text, time=time), DAYS, [0.5, 1.5, 2.5])
    assert read("t,x\n5,1\n7.5,2\n", time="t").to_dict() == {5: 1, 7.5: 2}
    with pytest.raises(ValueError, match=r"cannot find \[9\]"):
        read(text, time=9)


def test_a_part_of_the_time_can_be_the_measurement():
    assert_holds(read("year,doy\n1990,95\n1991,102\n"), "1990 1991", [95, 102])
    assert_holds(read("date,sunrise,x\n2000-01-01,07:10,1\n", "x"), "2000", [1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("year,doy", "2021,365|2021,366"), "line 3"),
        (table("year,day", "2021,1|2021,2"), "no months.*DOY"),
        (table("year,month,week", "2021,2,1|2021,2,2"), "same date"),
        (table("week", "202152|202153"), "line 3"),
        (dated(["2020.01", "2020.02", "2020.03"]), "may be a month or a week"),
        (dated(["2020", "2021", "2021-02"]), "line 4"),
        (dated(["2019", "2020-01", "2020-02"]), "line"),
        (dated(["2020-01", "2020", "2020-03", "2020-04"]), "line 3"),
        (table("", "1990,1|1990,2|1991,1|1991,2"), "same date"),
    ],
)
def test_doubtful_times_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_the_finest_of_years_quarters_and_months_is_read():
    periods = ["1998", "1999", "1999 Q4", "1999 DEC", "2000 JAN", "2000 FEB", "2000 MAR"]
    rows = "".join(f'"{period}","{number}"\n' for number, period in enumerate(periods))
    text = '"Title","Prices"\n"Release date","16-02-2001"\n"Next","1 May 2001"\n"Notes",\n' + rows
    assert_holds(read(text), MONTHS + " 2000-03", [3, 4, 5, 6])
    assert_holds(read(dated(["2020", "2020 Q1", "2020 Q2"])), "2020-01 2020-04", [1, 2])


@pytest.mark.parametrize("zone", ["Europe/Paris", "Europe/London", "America/New_York"])
def test_the_autumn_clock_change_is_read_in_utc(zone):
    hours = pd.date_range("2021-10-30", "2021-11-08", freq="h", tz=zone)
    series = read(pd.Series(np.arange(len(hours)) / 2, hours).to_csv())
    assert str(series.index.tz) == "UTC"
    assert series.index.tolist() == hours.tz_convert("UTC").tolist()
    assert series.is_monotonic_increasing

    days = pd.date_range("2021-10-30", "2021-11-08", tz=zone)
    shuffled = pd.Series(1.5, days).sample(frac=1, random_state=0)
    assert read(shuffled.to_csv()).index.tolist() == days.tz_localize(None).tolist()


@given(
    year=st.integers(1700, 2090),
    month=st.integers(1, 12),
    spelling=st.sampled_from(["{y},{m}", "{y},M{m:02}", "{t:%b},{y}", "{d:.3f}", "{mid:.2f}"]),
    separator=st.sampled_from([",", ";", "\t", "  "]),
    newest_first=st.booleans(),
)
def test_months_with_no_header_are_read_back(year, month, spelling, separator, newest_first):
    months = pd.date_range(f"{year}-{month}", periods=30, freq="MS")
    rows = []
    for number, t in enumerate(months):
        start = t.year + (t.month - 1) / 12
        time = spelling.format(t=t, y=t.year, m=t.month, d=start, mid=start + 1 / 24)
        rows.append(f"{time},{number}".replace(",", separator))
    series = read("\n".join(rows[:: -1 if newest_first else 1]))
    assert series.to_dict() == dict(zip(months, range(30), strict=True))
