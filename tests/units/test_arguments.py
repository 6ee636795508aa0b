import pytest

from deepcrawl.errors import InputError
from deepcrawl.job import Job


def urls(**arguments):
    return [site.url for site in Job.parse(arguments).sites]


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.org", "https://example.org/"),
        (" WWW.Example.org/find?q=a b ", "https://www.example.org/find?q=a%20b"),
        ("HTTP://example.org", "http://example.org/"),
        ("example.org:8443/x", "https://example.org:8443/x"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.1:8000/#/search", "http://127.0.0.1:8000/#/search"),
        ("ann:pw@example.org", "https://example.org/"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
    ],
)
def test_addresses_as_people_type_them(typed, url):
    assert urls(url=typed) == [url]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"domain": "airlines"}, "Did you mean 'airline'"),
        ({"domain": "example.org"}, "use -a url="),
        ({"colour": "red"}, "The arguments are url, seeds"),
        ({"url": ""}, "has no value"),
        ({"url": "http://"}, "not a valid address"),
        ({"url": "two words"}, "not a valid address"),
        ({"url": "http://example.org:port/"}, "not a valid address"),
        ({"url": "http://[::1/"}, "not a valid address"),
        ({"url": "file:///notes.txt"}, "not an http or https address"),
        ({"url": "htps://example.org"}, "not an http or https address"),
        ({"seeds": "missing.txt"}, "missing.txt cannot be read"),
        ({"days": "0"}, "whole number"),
        ({"since": "03/04/2020"}, "a date such as"),
        ({"since": "2021-01-01", "until": "2020-01-01"}, "is after"),
        ({"plan": "maybe"}, "true or false"),
        ({"max_time": "long"}, "a time such as"),
        ({"ca": "ca.pem"}, "needs -a url="),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        Job.parse(arguments)


@pytest.mark.parametrize(
    "content",
    [
        b"a.example\nb.example/x?y=1,2\n",
        b"\xef\xbb\xbf# sites\r\n\r\n  a.example  # first\r\nb.example/x?y=1,2\r\na.example",
        "URL\ra.example\rb.example/x?y=1,2".encode("utf-16"),
        b'Sites to crawl\n"a.example",,\n"b.example/x?y=1,2";\n',
    ],
)
def test_seeds_files_as_people_save_them(tmp_path, content):
    (tmp_path / "seeds").write_bytes(content)
    assert urls(seeds=tmp_path / "seeds") == ["https://a.example/", "https://b.example/x?y=1,2"]


def test_a_bad_seed_is_named_by_its_line(tmp_path):
    (tmp_path / "seeds").write_text("a.example\n\nftp://b.example\n")
    with pytest.raises(InputError, match="Line 3"):
        urls(seeds=tmp_path / "seeds")


def test_a_profiles_seeds_take_the_place_of_the_samples(tmp_path):
    (tmp_path / "mine.toml").write_text('seeds = ["a.example"]')
    assert urls(domain=tmp_path / "mine.toml") == ["https://a.example/"]


def test_a_job_is_its_normalised_arguments():
    job = Job.parse({"url": "ann:pw@Example.org", "summary": "a.json"})
    assert job.id == Job.parse({"url": "https://example.org/"}).id
    assert job.id != Job.parse({"url": "https://example.org/", "days": "3"}).id
    assert "pw" not in repr(job)
