import pytest

from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.paging.sizes import larger_page
from tests.results.pages import ROW, books, each, page, table

HERE = "https://books.example/search?q=x&page=3"
TABLE = table(each(ROW, books(5)))


def numbers(*pages, current=None, link='<a href="?q=x&page={0}">{0}</a>', mark="<b>{0}</b>"):
    return " ".join((mark if n == current else link).format(n) for n in pages)


def chosen(find, html, url=HERE):
    """The control that is found, as its `data-want` attribute marks it or by its address."""
    document = page(f"{TABLE}<div>{html}</div>", url)
    step = find(document)
    if step is None:
        return None
    (element,) = document.root.xpath(step.xpath)
    assert element.get("href") == step.href
    return step.url.rpartition("/")[2] if step.url else f"click {step.text}"


@pytest.mark.parametrize(
    "caption",
    [
        "Next", "Next page »", "next 25 results", "Next 20 Books", "Older changes", "Xyzzy",
        "Next page (Zebra crossings of the northern counties)", "<i>chevron_right</i>",
        "Weiter", "Page suivante", "Siguiente ›",
        "Próxima", "Следующая", "次のページ",
        "下一页", "다음", "التالي", "← Older posts", "Load more",
        '<img src="/i/r.gif" alt="Next">', '<img src="/i/btn_next.gif">',
        '<i class="fa fa-chevron-right"></i><span class="sr-only">Next</span>',
    ],
)  # fmt: skip
def test_words_and_images(caption):
    html = f'<a href="?q=x&page=2">Previous</a> <a href="?q=x&page=4">{caption}</a>'
    assert chosen(next_step, html) == "search?q=x&page=4"


@pytest.mark.parametrize(
    "html",
    [
        '<a href="?q=x&page=4" rel="next">…</a>',
        '<link rel="next" href="?q=x&page=4">',
        '<a href="?q=x&page=4"><img src="a.gif"></a> <a href="?q=x&page=4&sort=up">Up</a>',
        "<form><select name=page><option>1<option>2<option selected>3<option>4</select></form>",
        '<a href="?q=x&page=4" aria-label="Go to next page"><svg></svg></a>',
        '<a href="?q=x&page=2">‹</a> <a href="?q=x&page=4">›</a> <a href="?q=x&page=9">»</a>',
        numbers(1, 2, 3, 4, 5, current=3),
        numbers(1, 2, 3, 4, 5, current=3, mark="[{0}]"),
        numbers(1, 2, 3, 4, 5, current=3, mark='<a class="active" href="#">{0}</a>'),
        numbers(1, 2, 3, 4, 5),
        numbers(2, 3, 4, current=3, link='<a class="inactive" href="?q=x&page={0}">{0}</a>'),
        numbers(1, 2, 3, 4, current=3)
        + ' … <a href="?q=x&page=90">90</a> <a href="?q=x&page=90">»</a>',
        numbers(1, 2, 3, current=3)
        + ' <a href="?q=x&page=4">...</a> <a href="?q=x&page=9">Last</a>',
        numbers(1, 2, 3, 4, current=3) + ' <a href="?q=x&page=11">Next 10 pages</a>',
        '<a href="?q=x&page=2">11-20</a> 21-30 <a href="?q=x&page=4">31-40</a>',
        '<a href="?day=2027-01-06">Next day</a>' + numbers(1, 2, 3, 4, current=3),
    ],
)
def test_pagers(html):
    assert chosen(next_step, html) == "search?q=x&page=4"


POSTBACK = "<a href=\"javascript:__doPostBack('grid','Page${0}')\">{0}</a>"


@pytest.mark.parametrize(
    ("html", "step"),
    [
        ('<a href="?after=Zm9v">Next</a>', "search?after=Zm9v"),
        ('<a href="?start=50">next 50 issues</a>', "search?start=50"),
        ('<a href="?start=50">More books »</a>', "search?start=50"),
        ("<form><input type=submit value='Next 20 Books'></form>", "click Next 20 Books"),
        (
            "<form method=post><button>Back</button><button name=p value=4>Next</button></form>",
            "click Next",
        ),
        (
            '<form>Page 3 of 9 <input type=submit name=go value="&gt;"></form>',
            "click >",
        ),
        (numbers(1, 2, 3, 4, current=3, link=POSTBACK), "click 4"),
        (
            numbers(8, 9, 10, current=10, link=POSTBACK)
            + POSTBACK.format(11).replace(">11<", ">...<"),
            "click ...",
        ),
        (
            numbers(
                1,
                2,
                3,
                current=2,
                link="<input type=submit value={0}>",
                mark="<input type=submit value={0} disabled>",
            ),
            "click 3",
        ),
        (
            '<ul class="pagination"><li>Previous<li><a href="#" data-page=4>Next</a></ul>',
            "click Next",
        ),
        ('<a href="#" onclick="go(4)">Next</a>', "click Next"),
        ('<span role="button" aria-label="Next page">›</span>', "click ›"),
        ('<a href="?day=2027-01-06&s=50">Next</a>', "search?day=2027-01-06&s=50"),
        ("<button>Load more</button>", "click Load more"),
        ("<button>Show more</button>", "click Show more"),
    ],
)
def test_cursors_buttons_and_postbacks(html, step):
    assert chosen(next_step, html) == step


@pytest.mark.parametrize(
    "html",
    [
        "",
        numbers(1, 2, 3, current=3),
        numbers(1, 2, 3, current=3) + " <span>Next</span>",
        numbers(1, 2, 3, current=3) + ' <a href="?q=x&page=3">Next</a>',
        '<a href="?page=3&q=x#top">Next</a>',
        '<ul><li class="page-item disabled"><a href="?page=4">Next</a></ul>',
        '<a href="?page=4" aria-disabled="true">Next</a>',
        "<button disabled>Next</button>",
        '<button style="display: none">Load more</button>',
        "<a>Next</a>",
        '<a href="/shop">More books</a>',
        '<a href="?id=9&page=3">Next generation</a>',
        '<a href="/book/9">Next 10 Years</a>',
        "<form><select name=page><option>1<option>2<option selected>3</select></form>",
        "<form><select name=adults><option selected>1<option>2</select></form>",
        'Page 3 of 3 <a href="?page=4">Next</a>',
        '<a href="?date=2027-01-06">Next day ›</a>',
        '<a href="?date=2027-01-06" rel="next">Next</a>',
        '<a href="/post/9" rel="next">Next post</a>',
        '<a href="/book/9">The Next Big Thing</a>',
        '<div class="carousel"><button class="next">Next</button></div>',
        '<a href="/logout?next=/">Next</a>',
        '<form action="/account/ForgotPassword" method=post><button>Next</button></form>',
        '<div class="registration"><div><button>Weiter</button></div></div>',
        '<ul class="menu"><li><a href="/next/soccer/">Next matches</a></ul>',
        '<link rel="next" href="?page_id=200">',
        '<a href="?action=delete&page=4">Next</a>',
        '<form action="/checkout" method=post><button>Next</button></form>',
        '<form action="/book" method=post>Name <input name=n> <button>Next</button></form>',
        "<p>Rate it: " + numbers(1, 2, 3, 4, 5, link='<a href="/vote?stars={0}">{0}</a>'),
        "<table>"
        + "".join(f'<tr><td><a href="/row/{n}">{n}</a><td>x' for n in (1, 2, 3))
        + "</table>",
        "<table><tr><td>1<td><a href=/d/2>2</a><td><a href=/d/3>3</a><tr><td>4<td>5<td>6</table>",
    ],
)
def test_the_end_and_what_is_no_pager(html):
    assert chosen(next_step, html) is None


CARDS = "<div>" + "<div><b>Part</b> <i>$4</i></div>" * 5 + "</div>"


@pytest.mark.parametrize(
    ("html", "loads"),
    [
        (f"{CARDS}<button>Load more</button>", True),
        (f"{CARDS}<button type=button>Show 20 more flights</button>", True),
        (f"{CARDS}<div role=button>Show more results</div>", True),
        (f"{TABLE}<button>Show more books</button>", True),
        ("<table><tr><td>a<tr><td><button hx-get='/s?page=2'>Load more parts</button>", True),
        (f"{TABLE}<button>Show more filters</button>", False),
        (f"{TABLE}<button>Load more comments</button>", False),
        (f"<div class=facets>{CARDS}<button>Show 12 more</button></div>", False),
        ("<p>A long story.</p><button>Show more</button>", False),
    ],
)
def test_a_button_that_has_only_its_words(html, loads):
    assert (next_step(page(html)) is not None) == loads


def sizes(*offered, name="n", current=None):
    return numbers(*offered, current=current, link=f'<a href="?{name}={{0}}">{{0}}</a>')


@pytest.mark.parametrize(
    ("html", "url", "step"),
    [
        ("Per page: " + sizes(10, 50, 100, current=10), HERE, "search?n=100"),
        (sizes(25, 1000, name="per_page"), HERE, "search?per_page=1000"),
        (
            "View (previous 20 | next 20) (" + sizes(20, 50, 500, name="limit") + ")",
            HERE,
            "search?limit=500",
        ),
        ("1-10 of 900. Show " + sizes(10, 50, current=10), HERE, "search?n=50"),
        (
            "Per page: " + sizes(10, 50, current=10) + ' <a href="?n=all">All</a>',
            HERE,
            "search?n=all",
        ),
        ("Per page: " + sizes(10, 50, 100, current=100), HERE, None),
        (sizes(25, 100, name="per_page"), HERE + "&per_page=100", None),
        ("Shoe size " + sizes(36, 40, 44, name="size"), HERE, None),
        (numbers(10, 20, 30), HERE, None),
        (
            "<select name=per_page><option>10<option>80</select>",
            "https://b.example/s?q=x",
            "s?q=x&per_page=80",
        ),
        (
            "<p>Per page <select><option value=?n=10>10<option value=?n=80>80</select>",
            HERE,
            "search?n=80",
        ),
        ("<select name=per_page><option>10<option selected>80</select>", HERE, None),
    ],
)
def test_larger_page(html, url, step):
    assert chosen(larger_page, html, url) == step


def test_a_link_that_tells_the_session_to_go_on_is_not_self_pointing():
    url = "https://books.example/list?go=next"
    assert chosen(next_step, '<a href="?go=next">Next</a>', url) == "list?go=next"


@pytest.mark.parametrize(
    "control",
    [
        '<a href="#" class="next">Next</a>',
        "<form method=post><input type=radio name=dept> Sales <button>Next</button></form>",
    ],
)
def test_a_bare_next_needs_a_list_or_a_count(control):
    assert next_step(page(f"<p>Welcome.</p><div>{control}</div>")) is None
    assert next_step(page(f"<p>1-5 of 80</p><div>{control}</div>")) is not None
    assert next_step(page(f"{TABLE}<div>{control}</div>")) is not None


@pytest.mark.parametrize(
    ("pager", "wanted"),
    [
        ('<a href="?q=x&page=4">Next</a>', "search?q=x&page=4"),
        ('<a href="?q=x&page=2">Previous</a> <a href="?q=x&page=4">Next</a>', "search?q=x&page=4"),
        ('<a href="?q=x&page=3">Next</a>', None),
        ('<a href="?q=x&page=4" class="disabled">Next</a>', None),
        ('Page 3 of 3 <a href="?q=x&page=4">Next</a>', None),
        ('<a href="?q=x&page=4" data-method="post">Next</a>', None),
        ('<a href="?q=x&page=1">First</a>', None),
    ],
)
def test_the_step_that_led_here_is_repeated_only_where_it_would_be_found(pager, wanted):
    before = f'{TABLE}<div><a href="?q=x&page=3">Next</a></div>'
    last = next_step(page(before, HERE.replace("page=3", "page=2")))
    assert last.url == HERE
    assert chosen(lambda document: next_step(document, last), pager) == wanted
    assert chosen(next_step, pager) == wanted
