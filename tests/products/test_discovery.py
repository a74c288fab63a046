import json

import pytest

from pincite import Pincite
from pincite.text.tokens import estimated_tokens
from tests.support.catalogues import laid_out_pdf

NAMES = ["Luna", "Fjord 200", "Côte Sauvage", "Vega", "Orion Plus", "Tundra"]
FIRST_PAGES = [4, 6, 8, 10, 12, 14]
EXPECTED = [(name, [page, page + 1]) for name, page in zip(NAMES, FIRST_PAGES, strict=True)]
PROSE = "and so the committee met again to weigh what had been said by each of those who spoke"


def body(*lines, top=200):
    return [(72, top + 30 * row, 10, line) for row, line in enumerate(lines)]


def prose(title):
    return [(72, 120, 20, title), *((72, 160 + 13 * row, 10, PROSE) for row in range(25))]


def catalogue(contents=(), title_size=20):
    """Finnish, which the word lists do not know: a cover, two more pages, six products and a last page."""
    pages = [[(72, 300, 40, "Kuvasto")], [(72, 90, 20, "Sisällys"), *contents], prose("Tarinamme")]
    for place, name in enumerate(NAMES):
        pages.append([(72, 120, title_size, name), *body("Materiaali: tammi", f"Paino: {place + 4} kg")])
        pages.append(body(f"Leveys: {80 + 7 * place} cm", f"Korkeus: {40 + 3 * place} cm", top=300))
    return [*pages, prose("Toimitusehdot")]


def discovered(library, write, pdf):
    library.add(write("catalogue.pdf", pdf), discover_products=True)
    return [(product.name, product.pages) for product in library.products.list()]


LAYOUTS = {
    "leaders": lambda row, name, page: [(72, 150 + 20 * row, 10, f"{name} {'.' * 60} {page}")],
    "ranges": lambda row, name, page: [
        (72, 150 + 20 * row, 10, f"{name}, pp. {page}-{page + (name in NAMES)}")
    ],
    "page first": lambda row, name, page: [
        (72, 150 + 20 * row, 10, f"{page}"),
        (110, 150 + 20 * row, 10, name),
    ],
    "page first, in one line": lambda row, name, page: [(72, 150 + 20 * row, 10, f"{page} {name}")],
    "numbered": lambda row, name, page: [
        (x, 150 + 20 * row, 10, text) for x, text in ((72, f"1.{row + 1}"), (150, name), (400, f"{page}"))
    ],
    "wrapped": lambda row, name, page: [
        *((72, 150 + 40 * row, 10, word) for word in name.split()[:-1] if not name[-1].isdigit()),
        (72, 162 + 40 * row, 10, f"{name if name[-1].isdigit() else name.split()[-1]} {'.' * 60} {page}"),
    ],
    "two columns": lambda row, name, page: [
        (72 + 250 * (row // 4), 150 + 20 * (row % 4), 10, name),
        (250 + 250 * (row // 4), 150 + 20 * (row % 4), 10, f"{page}"),
    ],
    "table": lambda row, name, page: [
        (x, 150 + 20 * row, 10, text)
        for x, text in ((72, "Tuoli"), (150, name), (300, f"{80 + row}"), (400, f"{page}"))
    ],
    "grid": lambda row, name, page: [
        (72 + 160 * (row % 3), 250 + 200 * (row // 3), 10, name),
        (72 + 160 * (row % 3), 264 + 200 * (row // 3), 10, f"s. {page}"),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_contents_page_gives_the_products_whatever_its_layout_and_numbering(library, write, layout):
    entries = zip(["Tarinamme", *NAMES, "Toimitusehdot"], [3, *FIRST_PAGES, 16], strict=True)
    contents = [
        line for row, (name, page) in enumerate(entries) for line in LAYOUTS[layout](row, name, page + 20)
    ]
    assert discovered(library, write, laid_out_pdf(catalogue(contents, title_size=10))) == EXPECTED


def test_contents_are_followed_into_spreads(library, write):
    contents = [
        line
        for row, name in enumerate(NAMES)
        for line in LAYOUTS["leaders"](row, name, 6 + 4 * row + row % 2)
    ]
    found = discovered(library, write, laid_out_pdf(catalogue(contents, title_size=10)))
    assert found == EXPECTED


def test_bookmarks_give_products_and_not_their_groups_parts_or_absent_names(library, write):
    marks = [(0, "Cover", 1), (0, "Tarinamme", 3)]
    for place, (name, page) in enumerate(zip(NAMES, FIRST_PAGES, strict=True)):
        marks += [(0, f"Ryhmä {place}", page)] if place % 3 == 0 else []
        marks += [(1, name.replace(" ", "_"), page), (2, "Materiaali", page), (2, "Leveys", page + 1)]
    marks += [(1, "Phantom", 16), (0, "Toimitusehdot", 16)]
    assert discovered(library, write, laid_out_pdf(catalogue(title_size=10), marks)) == EXPECTED


PRODUCTS = list(zip(NAMES, FIRST_PAGES, strict=True))
OUTLINES = {
    "numbered": [(0, f"{n} {name}", page) for n, (name, page) in enumerate(PRODUCTS, 1)],
    "under one word": [(0, "Cover", 1), (0, "Products", 4), *((1, *each) for each in PRODUCTS)],
    "with named parts": [
        mark for name, page in PRODUCTS for mark in ((0, name, page), (1, f"{name} dimensions", page + 1))
    ],
}


@pytest.mark.parametrize("outline", OUTLINES)
def test_bookmarks_give_the_bare_names_whatever_their_style(library, write, outline):
    pages = catalogue()
    for name, page in PRODUCTS:
        pages[page - 1][0] = (72, 170, 10, f"Tuote on {name}.")
        pages[page].append((72, 360, 10, f"These are the {name} dimensions."))
    assert discovered(library, write, laid_out_pdf(pages, OUTLINES[outline])) == EXPECTED


def test_headings_replace_bookmarks_that_name_only_categories(library, write):
    pages, marks = catalogue(), [(0, "Tuolit", 4), (0, "Sohvat", 10)]
    for _, category, page in marks:
        pages[page - 1].append((72, 400, 10, category))
    assert discovered(library, write, laid_out_pdf(pages, marks)) == EXPECTED


def test_a_name_that_is_only_a_running_header_gives_a_product(library, write):
    pages = [
        [
            (72, 30, 8, name),
            *body(f"{label}: {80 + 7 * place} cm", *(PROSE[n + row :][:18] for n in range(14))),
        ]
        for place, name in enumerate(NAMES[:3])
        for row, label in enumerate(("Leveys", "Korkeus", "Syvyys", "Paksuus"))
    ]
    assert [name for name, _ in discovered(library, write, laid_out_pdf(pages))] == NAMES[:3]


@pytest.mark.parametrize(("spell", "lines"), [(str.upper, 20), (str, 5)])
def test_a_brochure_without_measures_has_products_if_its_text_names_them(library, write, spell, lines):
    names = [spell(name) for name in ("Luna", "Vega", "Tundra")]
    pages = [[*prose(name)[: lines + 1], (72, 500, 10, f"We made {name} to last.")] for name in names]
    assert [name for name, _ in discovered(library, write, laid_out_pdf(pages))] == names


def test_headings_give_products_where_there_is_no_outline(library, write):
    assert discovered(library, write, laid_out_pdf(catalogue())) == EXPECTED
    assert library.products.show("luna").origin == "discovered"


def test_a_products_own_subheadings_are_not_products(library, write):
    slogans = iter(
        f"{quality} {thing}" for quality in ("Calm", "Deep", "Soft") for thing in ("days", "seats", "rooms")
    )
    pages = []
    for name in NAMES[:3]:
        pages.append([(72, 120, 30, name), *body(f"{name} is a sofa of oak and wool, 200 cm wide.")])
        for depth in (80, 90, 100):
            pages.append(
                [(72, 150, 16, next(slogans)), *body(f"Sit {depth} cm deep in {name}.", top=200 + depth)]
            )
    found = discovered(library, write, laid_out_pdf(pages))
    assert found == [
        (name, [4 * place + page for page in (1, 2, 3, 4)]) for place, name in enumerate(NAMES[:3])
    ]


def test_several_products_under_one_page_title_are_each_found(library, write):
    names, pages = iter(f"{a} {b}" for a in ("Alto", "Brio", "Coda") for b in ("Mini", "Midi", "Maxi")), []
    for title in ("Pendant lamps", "Floor lamps", "Wall lamps"):
        pages.append([(72, 100, 24, title)])
        for row in range(3):
            top = 200 + 180 * row
            pages[-1] += [(72, top, 14, next(names)), *body("Power: 9 W", "Shade: opal glass", top=top + 30)]
    found = discovered(library, write, laid_out_pdf(pages))
    assert (len(found), found[4]) == (9, ("Brio Midi", [2]))


def test_a_report_has_no_products(library, write):
    titles = ["Membership", "Budget", "Elections", "Outlook"]
    marks = [(0, title, page) for page, title in enumerate(titles, 1)]
    assert discovered(library, write, laid_out_pdf(map(prose, titles), marks)) == []


def test_discovery_waits_to_be_asked_and_a_given_list_wins(library, write):
    library.add(write("catalogue.pdf", laid_out_pdf(catalogue())))
    assert library.products.list() == []
    assert len(library.products.discover("catalogue.pdf")) == len(NAMES)

    library.add(write("catalogue.pdf", laid_out_pdf([[], *catalogue()])))
    assert library.products.show("Luna").pages == [5, 6]
    given = library.products.set("catalogue.pdf", [{"name": "Vega", "pages": "11"}])
    assert library.products.discover("catalogue.pdf") == given
    library.products.set("catalogue.pdf", [])
    assert len(library.products.discover("catalogue.pdf")) == len(NAMES)


def test_discovery_asked_at_add_holds_for_the_next_version(library, write):
    path = write("catalogue.pdf", laid_out_pdf(catalogue()))
    library.add(path)
    library.add(path, discover_products=True)
    assert library.products.show("Luna").pages == [4, 5]
    library.add(write("catalogue.pdf", laid_out_pdf([[], *catalogue()])))
    assert library.products.show("Luna").pages == [5, 6]


def test_the_tenant_setting_reaches_documents_already_there(library, write):
    library.add(write("catalogue.pdf", laid_out_pdf(catalogue())))
    with Pincite(library.services.settings.home, workers=1, ocr="off", discover_products=True) as tenant:
        tenant.sweep()
        assert len(tenant.products.list()) == len(NAMES)


@pytest.fixture
def with_model(tmp_path, server):
    with Pincite(
        tmp_path / "home", workers=1, ocr="off", model="openai:fake", openai_base_url=server.url
    ) as library:
        yield library


def test_a_models_proposal_counts_only_if_the_name_stands_on_its_pages(with_model, write, server):
    proposals = [
        ("Tammi", "4"),
        ("Phantom", "4-5"),
        ("Vega", "4"),
        ("Fjord", "6-7"),
        ("Luna", "4-999"),
        ("x", None),
    ]
    server.say("```json\n" + json.dumps([{"name": name, "pages": pages} for name, pages in proposals]))
    assert sorted(discovered(with_model, write, laid_out_pdf(catalogue()))) == sorted(
        [*EXPECTED, ("Tammi", [4])]
    )


def test_a_failing_model_leaves_the_other_products_and_a_warning(with_model, write, server):
    server.say("No such model", status=404)
    assert discovered(with_model, write, laid_out_pdf(catalogue())) == EXPECTED
    assert "did not finish" in with_model.show("catalogue.pdf").warnings[0]


def test_a_prompt_that_the_server_cut_leaves_a_warning(with_model, write, server):
    server.context = 200
    assert discovered(with_model, write, laid_out_pdf(catalogue())) == EXPECTED
    assert "read only 102" in with_model.show("catalogue.pdf").warnings[0]


def test_every_page_is_shown_in_prompts_that_keep_to_the_cap(library, write, server):
    settings = {"model": "openai:fake", "openai_base_url": server.url, "max_prompt_tokens": 500}
    with Pincite(library.settings.home, workers=1, ocr="off", **settings) as capped:
        discovered(capped, write, laid_out_pdf(catalogue()))

    prompts = [[message["content"] for message in each["messages"]] for each in server.requests]
    assert max(sum(map(estimated_tokens, prompt)) for prompt in prompts) <= 500
    assert max(each["max_tokens"] for each in server.requests) < 3000
    shown = [json.loads(line)["page"] for _, message in prompts for line in message.splitlines()]
    assert sorted(shown) == list(range(1, len(catalogue()) + 1))
