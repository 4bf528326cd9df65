import pytest

from parity.porting.trace.moments import moments_in, respell


@pytest.mark.parametrize(
    ("text", "moments"),
    [
        ("due on 2 April 2023.", ["2023-04-02"]),
        ("April 2, 2023 or 02-Apr-2023", ["2023-04-02", "2023-04-02"]),
        ("Best month: Apr 2023", ["2023-04"]),
        ("from 02/04/2023 to 04/15/2023", ["2023-04-02", "2023-04-15"]),
        ("2023-04-02T18:30:00Z", ["2023-04-02 18:30:00"]),
        ("2023-04-02 18:30:00-05:00", ["2023-04-02 18:30:00"]),
        ("2023-04-02 00:00:00", ["2023-04-02"]),
        ("from 12:05 AM to 9:30 PM", ["00:05:00", "21:30:00"]),
        ("open 09:00-17:30", ["09:00:00", "17:30:00"]),
        ("took 1:02:05, or 1h 2m 5s", ["01:02:05", "01:02:05"]),
    ],
)
def test_dates_and_times_get_one_spelling(text, moments):
    assert moments_in(respell(text, True, lambda _: False)) == moments


@pytest.mark.parametrize(
    "text",
    ["a ratio of 1:10", "May 2023.5", "March 1,250", "R 4.4.3", "2019-2023", "Apr: 2023", "1.5/2.2023"],
)
def test_other_numbers_stay_as_they_are(text):
    assert respell(text, True, lambda _: False) == text
    assert moments_in(text) == []


def test_the_month_comes_first_unless_the_script_says_otherwise():
    assert respell("02/04/2023", False, lambda _: False) == "2023-02-04"


def test_a_label_of_the_data_keeps_its_spelling():
    assert respell("Apr 2023 to May 2023", True, {"Apr 2023"}.__contains__) == "Apr 2023 to 2023-05"
