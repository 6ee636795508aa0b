import pytest

from deepcrawl.navigation.urls import RecordLinks, without_secrets


@pytest.mark.parametrize(
    "pair",
    [
        "PHPSESSID=9f3ab27c10de4455",
        "sid=QwErTYuiOPasDFgh",
        "password=correct-horse-battery",
        "token=1234567890123",
    ],
)
def test_a_credential_is_taken_out(pair):
    assert without_secrets(f"http://x.test/a?no=1&{pair}") == "http://x.test/a?no=1"


@pytest.mark.parametrize("pair", ["session=2023-2024-Regular", "secretary=Jane+Smith-Jones"])
def test_words_and_years_stay(pair):
    assert without_secrets(f"http://x.test/a?{pair}") == f"http://x.test/a?{pair}"


def test_what_differs_between_rows_is_their_own():
    links, talk = RecordLinks(), "http://x.test/talk?sessionId=9f3ab27c10de445"
    assert links.cleaned([f"{talk}{n}&csrf=77ab3c10de4455aa" for n in (1, 2)]) == [
        f"{talk}1",
        f"{talk}2",
    ]
    assert links.cleaned([f"{talk}3"]) == [f"{talk}3"]
