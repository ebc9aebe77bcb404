"""What a reader sees of the pages, in Chromium."""

import re

import pytest
from attrs import evolve

import rteframe
from rteframe import Data, System
from rteframe._analysis import mistakes
from rteframe._reports.board.page import sections
from rteframe._reports.runs.run import result_of
from tests.reports.made import imported, rows

HOSTILE = "</script><!--<script>window.hit=1</script><img src=x onerror='window.hit=1'> & \"\\ \x1b\x7f\u2028"
ARABIC = "وصلت السفينة إلى الميناء في الصباح."
CHINESE = "词汇重叠"
LONG = "The ferry left. " * 400 + "At last it reached Zanzibar."


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    """600 pairs, the even ones entailed. `best` is wrong on the first 10, the next on 12 from the fifth on."""
    folder = tmp_path_factory.mktemp("page")
    workspace = rteframe.Workspace(store=folder / "store")
    test = rows(600, group=lambda n: "news" if n < 200 else "law", genre=lambda n: "odd" if n % 3 else "third")
    test[0]["text"], test[1]["text"], test[2]["text"], test[399]["text"] = LONG, ARABIC, HOSTILE, "A lone walrus."
    for name, wrong in {"best": range(10), CHINESE: range(4, 16), "poor": range(400), HOSTILE: range(100)}.items():
        yes = [row["label"] != (n in wrong) for n, row in enumerate(test)]
        said = [{"id": f"p{n}", "predicted": each, "score": each / 2 + 0.4 - n / 2000} for n, each in enumerate(yes)]
        rteframe.import_run(said, name, Data(test=test), workspace=workspace)
    rteframe.leaderboard(by="genre", workspace=workspace).save(folder / "board.html")
    return folder / "board.html"


def panel(page, title):
    found = page.locator("details", has=page.locator("summary", has_text=title))
    if found.get_attribute("open") is None:
        found.locator("summary").click()
    found.locator("td, .chart, [role=status]:not(:empty)").first.wait_for()
    return found


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.locator(".confusion td").first.wait_for()


def start_printing(page):
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")


def cells(table):
    return table.locator("tr:visible").evaluate_all("all => all.map(r => [...r.cells].map(c => c.innerText.trim()))")


def column(page, heading):
    header, *body = cells(page.locator(".standings"))
    return [row[header.index(heading)] for row in body]


def ids(found):
    return found.locator(".facts > b").all_inner_texts()


def status(found):
    return found.get_by_role("status").inner_text()


def overflowing(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.filter(e => e.getBoundingClientRect().right > document.documentElement.clientWidth + 1)"
        ".map(e => e.outerHTML.slice(0, 80))"
    )


def test_the_top_says_who_leads_and_who_is_tied_with_p_values_intervals_and_a_key(show, usual):
    page = show(usual)
    assert page.locator(".verdict").inner_text() == (
        f"best leads, with accuracy 0.983; {CHINESE} is tied with it, as the test cannot tell them apart."
    )
    # 6 pairs against 4 in McNemar's test.
    assert column(page, "p") == ["-", "1.000", "<0.001", "<0.001", "-"]
    best, tied, worse, *_ = (bar.bounding_box() for bar in page.locator(".bar line").all())
    assert worse["x"] + worse["width"] < best["x"] < tied["x"] + tied["width"]
    key = dict(zip(*(page.locator(f".key {each}").all_inner_texts() for each in ("dt", "dd")), strict=True))
    assert key["AP"].startswith("Average precision")
    assert "significant" in key["*"]
    assert "range" in key["95%"]
    assert "holds test sentences and their labels" in page.locator("header").inner_text()


@pytest.mark.parametrize(
    ("wrong", "choices", "sentence"),
    [
        ([5], {}, "s0 is the only system, with accuracy 0.950."),
        ([0, 20, 30], {}, "s0 leads, with accuracy 1.000, significantly ahead of both others."),
        ([5, 5], {}, "s0 and s1 share the lead, with accuracy 0.950."),
        ([0, 20], {"sort": "name"}, "s0 leads, with accuracy 1.000, significantly ahead of the other."),
        ([60], {}, "s0 is the only system, with accuracy 0.400. Always giving one answer does at least as well."),
        (
            [0, 20, 21, 40],
            {"baseline": "s1"},
            "s0 leads, with accuracy 1.000; against the baseline s1, s0 is significantly better, s2 is tied, "
            "s3 is significantly worse.",
        ),
    ],
)
def test_the_sentence_fits_the_board(show, wrong, choices, sentence):
    for number, count in enumerate(wrong):
        imported(f"s{number}", rows(100), range(count))
    assert show(rteframe.leaderboard(**choices)).locator(".verdict").inner_text() == sentence


def test_every_error_is_found_and_can_be_narrowed(show, usual):
    errors = panel(show(usual), "Errors")
    errors.get_by_label("System").select_option(label="poor")
    assert (status(errors), len(ids(errors))) == ("400 errors", 25)
    errors.get_by_role("button", name="Show more").click()
    assert len(set(ids(errors))) == 50
    errors.get_by_label("Search").fill("WALRUS.")
    assert (status(errors), ids(errors)) == ("1 of 400 errors", ["p399"])
    assert errors.locator("mark").inner_text() == "walrus."
    errors.get_by_label("Search").fill("")
    errors.get_by_label("Group").select_option(label="news")
    assert status(errors) == "200 of 400 errors"
    errors.get_by_label("Kind").select_option(label="wrongly said yes")
    assert status(errors) == "100 of 400 errors"
    errors.get_by_label("Slice").select_option(label="genre: third")
    assert (status(errors), ids(errors)[:3]) == ("33 of 400 errors", ["p3", "p9", "p15"])
    assert not errors.locator(".partial").is_visible()


def test_past_its_size_the_page_gives_true_counts_and_says_how_to_get_the_rest(show, monkeypatch):
    monkeypatch.setattr(sections, "MOST_CHARACTERS", 2_000)
    monkeypatch.setattr(mistakes, "_MEMBERS_AT_ONCE", 64)
    run = imported("poor", rows(200), range(150))
    imported("worse", rows(200), range(40, 200))
    errors = panel(page := show(rteframe.leaderboard()), "Errors")
    assert status(errors) == "150 errors"
    said = f"It has (\\d+) of the 150 errors of poor; for all, run rteframe export {run.id} --output pairs.csv"
    held = int(re.search(said, errors.locator(".partial").inner_text())[1])
    assert 10 < held < 50
    errors.get_by_label("Search").fill("Claim 1.")
    assert status(errors) == f"1 of the {held} on this page. In all, 150 errors"
    differences = panel(page, "Where two systems differ")
    assert status(differences) == "90 pairs: poor alone is right on 50, and worse alone is right on 40"


def test_a_long_text_is_folded_and_whole_on_a_click(show, usual):
    errors = panel(show(usual), "Errors")
    text = errors.locator("li", has=errors.page.get_by_text("p0", exact=True)).locator("dd > span").first
    assert len(text.inner_text()) < 600
    errors.get_by_role("button", name="Show all 6,428 characters").click()
    assert text.inner_text() == LONG
    errors.get_by_label("Search").fill("zanzibar")
    assert text.inner_text().endswith("reached Zanzibar.")


def test_two_systems_show_the_pairs_that_each_alone_gets_right(show, usual):
    found = panel(show(usual), "Where two systems differ")
    assert status(found) == f"10 pairs: best alone is right on 6, and {CHINESE} alone is right on 4"
    found.get_by_label("Right").select_option(label="the second alone")
    assert sorted(ids(found)) == ["p0", "p1", "p2", "p3"]
    found.get_by_label("Second", exact=False).first.select_option(label="poor")
    assert ids(found) == []


def test_many_topics_have_names_for_headings_which_stay_in_view(show):
    test = rows(492, group=lambda n: f"topic {n // 4:03}")
    names = [f"a system with a rather long name {number}" for number in range(3)]
    for number, name in enumerate(names):
        imported(name, test, range(number * 50))
    groups = panel(show(rteframe.leaderboard(), width=375), "By group")
    header, *body = cells(groups)
    assert (header, len(body), body[20]) == (["group", *names], 124, ["topic 020", "1.000", "1.000", "0.000"])
    frame = groups.locator(".scroll")
    assert frame.evaluate("e => { e.scrollTo(999, 2000); return e.scrollTop }") == 2000
    assert groups.locator("thead th").last.bounding_box()["y"] == pytest.approx(frame.bounding_box()["y"], abs=1)
    assert groups.locator("tbody th").nth(70).bounding_box()["x"] == pytest.approx(frame.bounding_box()["x"], abs=1)


def test_tables_sort_and_filter_and_the_baseline_stays_below(show):
    for number in range(11):
        imported(f"s{10 - number}", rows(40), range(number))
    page = show(rteframe.leaderboard())
    page.get_by_role("button", name="system").click()
    assert column(page, "system") == [*(f"s{number}" for number in range(11)), "majority (yes)"]
    page.get_by_role("button", name="acc.").click()
    assert column(page, "system")[:2] == ["s10", "s9"]
    page.get_by_label("Filter systems").fill("S1")
    assert column(page, "system") == ["s10", "s1"]


def test_a_table_whose_order_matters_cannot_be_sorted(show):
    run = imported("r", rows(20), range(8))
    page = show(rteframe.explain(run))
    before = cells(page)
    for heading in page.locator("thead th").all():
        heading.click()
    assert cells(page) == before
    assert page.get_by_role("button").count() == 0


def test_another_order_says_what_follows_which_metric(show):
    imported("accurate", rows(40), [0, 2])
    imported("eager", rows(40), range(1, 30, 2))
    page = show(ranked := rteframe.leaderboard(sort="recall"))
    assert (column(page, "# by R")[:2], column(page, "system")[:2]) == (["1", "2"], ["eager", "accurate"])
    assert page.locator(".verdict").inner_text().startswith("accurate leads, with accuracy")
    for text in (page.locator("main").inner_text(), " ".join(str(ranked).split())):
        assert "Order and ranks follow recall; the interval and the test follow accuracy." in text


def test_a_phone_cuts_nothing_off(show, usual):
    page = show(usual, width=375)
    assert overflowing(page, ".standings td:nth-child(3)") == []
    open_everything(page)
    assert overflowing(page, "main *:not(.scroll *)") == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_print_is_light_and_has_every_figure_and_whole_tables(show, usual):
    page = show(usual, width=700, scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 29)"
    errors = panel(page, "Errors")
    start_printing(page)
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 33, 41)"
    assert page.locator(".chart:visible").count() == 2
    assert LONG in errors.inner_text()
    assert overflowing(page, "main *") == []
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".chart:visible").count() == 0


def test_a_printed_list_says_whose_it_is_and_what_it_leaves_out_and_has_no_controls(show, usual):
    errors = panel(page := show(usual, width=700), "Errors")
    errors.get_by_label("System").select_option(label="poor")
    errors.get_by_label("Group").select_option(label="news")
    assert "printed" not in errors.inner_text().lower()
    start_printing(page)
    assert "System: poor. Group: news." in errors.inner_text()
    assert "the first 25 of 200. Not printed: the other 175." in errors.inner_text()
    assert page.locator("select:visible, input:visible, .more:visible").count() == 0


# Columns of a fixed height break as pages do, and a script can see which column holds what.
PARTED_HEADINGS = """height => {
    const main = document.querySelector("main");
    main.style.cssText = `width: 700px; height: ${height}px; columns: 700px; column-fill: auto`;
    const sheet = (element) => Math.floor(element.getClientRects()[0].left / 700);
    const contents = (heading) => [...heading.parentElement.querySelectorAll("tbody tr, .chart, .pairs li")];
    const headed = (heading) => contents(heading).find((each) => each.checkVisibility());
    const headings = [...document.querySelectorAll("h2, [open] > summary")];
    return headings.filter((heading) => sheet(heading) !== sheet(headed(heading))).map((heading) => heading.innerText);
}"""


def test_no_printed_heading_is_parted_from_what_it_heads_wherever_the_pages_break(show, usual):
    panel(page := show(usual, width=700), "Errors").get_by_label("System").select_option(label="poor")
    page.get_by_label("Search").first.fill("Claim 3")
    panel(page, "Where two systems differ").get_by_label("Right").select_option(label="the first alone")
    start_printing(page)
    assert [heading for height in range(800, 1100, 20) for heading in page.evaluate(PARTED_HEADINGS, height)] == []


def test_a_table_too_wide_for_paper_is_printed_in_parts_that_each_have_the_names(show):
    for number in range(24):
        imported(f"system-{number}", rows(28, group=lambda n: f"topic {n // 4}"), range(number))
    groups = panel(page := show(rteframe.leaderboard(), width=700), "By group")
    on_screen = list(zip(*cells(groups), strict=True))
    start_printing(page)
    parts = [list(zip(*cells(table), strict=True)) for table in groups.locator("table:visible").all()]
    assert len(parts) > 1
    assert {part[0] for part in parts} == {on_screen[0]}
    assert [column for part in parts for column in part[1:]] == on_screen[1:]
    assert overflowing(page, "th, td") == []
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert groups.locator("table").count() == 1


def test_the_keyboard_reaches_everything(show, usual):
    page = show(usual)

    def tab_to(text):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("(document.activeElement.name || document.activeElement.innerText).trim()") == text:
                return
        pytest.fail(f"Tab never reaches {text}")

    tab_to("system")
    page.keyboard.press("Space")
    assert column(page, "system")[1:3] == ["best", "poor"]
    tab_to("Errors")
    page.keyboard.press("Enter")
    tab_to("search")
    page.keyboard.type("ferry")
    tab_to("Show all 6,428 characters")
    page.keyboard.press("Enter")
    assert LONG in page.locator("main").inner_text()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 375)])
def test_axe_finds_nothing(show, usual, scheme, width):
    from axe_playwright_python.sync_playwright import Axe

    open_everything(page := show(usual, width, scheme))
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_each_text_has_its_own_direction_and_stays_text(show, usual):
    page = show(usual)
    errors, direction = panel(page, "Errors"), "e => getComputedStyle(e).direction"
    assert errors.locator("dd", has_text=ARABIC).evaluate(direction) == "rtl"
    assert errors.locator("dd", has_text="Claim 1.").evaluate(direction) == "ltr"
    shown = HOSTILE.replace("\x1b\x7f", r"\x1b\x7f")
    assert shown in errors.locator("dd").all_text_contents()
    assert shown.strip() in [name.strip() for name in page.locator(".standings th").all_text_contents()]
    curves = panel(page, "Precision and recall")
    assert curves.locator(".chart .series").count() == 4
    curves.get_by_label(CHINESE).uncheck()
    assert curves.locator(".chart .series").count() == 3
    assert page.locator("img").count() == 0


def test_the_confusion_matrix_and_errors_have_three_classes(show):
    classes = ["entailment", "neutral", "contradiction"]
    test = [row | {"label": classes[n % 3]} for n, row in enumerate(rows(9))]
    said = [{"id": row["id"], "predicted": row["label"].replace("neutral", "contradiction")} for row in test]
    rteframe.import_run(said, "r", Data(test=test, classes=3))
    page = show(rteframe.leaderboard())
    assert [row[1:] for row in cells(panel(page, "Confusion"))[1:]] == [["3", "0", "0"], *[["0", "0", "3"]] * 2]
    (errors := panel(page, "Errors")).get_by_label("Kind").select_option(value="class")
    assert ids(errors) == ["p1", "p4", "p7"]
    assert errors.locator("li").first.locator(".tag").all_inner_texts() == ["gold: neutral", "said contradiction"]


@pytest.mark.parametrize("room", [10_000, 300])
def test_with_three_classes_two_systems_also_differ_where_both_are_wrong(show, monkeypatch, room):
    monkeypatch.setattr(sections, "MOST_CHARACTERS", room)
    classes = {"e": "entailment", "n": "neutral", "c": "contradiction"}
    test = [row | {"label": "neutral"} for row in rows(9)]
    for name, answers in {"a": "eecnnnnen", "b": "ceeeccnnn"}.items():
        said = [{"id": f"p{n}", "predicted": classes[answer]} for n, answer in enumerate(answers)]
        rteframe.import_run(said, name, Data(test=test, classes=3))
    found = panel(show(rteframe.leaderboard()), "Where two systems differ")
    both = "on 2 both are wrong, in different ways"
    assert status(found) == f"6 pairs: a alone is right on 3, and b alone is right on 1; {both}"
    assert found.locator(".partial").is_visible() == (room == 300)
    found.get_by_label("Right").select_option(label="neither")
    tags = ["gold: neutral", "a said entailment", "b said contradiction"]
    assert found.locator("li").first.locator(".tag").all_inner_texts() == tags


def test_a_suite_has_its_own_sentence_and_search_counts_dropped_pairs_as_errors(show):
    rteframe.run(System(name="words"), Data("demo"))
    run = rteframe.run(System(retriever="bm25:k=1", name="words"), Data("demo-search"))
    page = show(rteframe.leaderboard(by="data"))
    assert page.locator(".verdict").first.inner_text().startswith("words is the only system that has all 2 datasets")
    assert page.get_by_role("link").count() == 2
    wrong = sum(row["predicted"] != row["gold"] for row in run.predictions())
    errors = page.locator("section", has=page.locator("h2", has_text="demo-search")).locator("[data-view=errors]")
    errors.locator("summary").click()
    errors.locator("li").first.wait_for()
    assert status(errors) == f"{wrong} errors"


def test_an_error_shows_each_claim_with_its_verdict_and_evidence(show):
    text = ["The ferry leaves at noon. Dogs must be on a lead.", "Tickets cost 12 euros."]
    test = [{"text": text, "hypothesis": "Tickets cost 12 euros. Lunch is served on deck.", "label": True}]
    rteframe.run(System("text-length", "threshold:value=0", name="first"), Data(test=test))
    rteframe.run(System("claims", "threshold:value=0.9", name="checker"), Data("demo", test=test))
    (errors := panel(show(rteframe.leaderboard()), "Errors")).get_by_label("System").select_option(label="checker")
    assert errors.locator("dt .tag").all_inner_texts() == ["supported", "unverified"]
    assert errors.locator("blockquote").first.inner_text() == "Tickets cost 12 euros. (document 2)"


class Paid:
    """Word overlap at a price."""

    def score(self, pairs):
        rteframe.report_usage(input_tokens=len(pairs))
        return [len(set(text.raw.split()) & set(hypothesis.raw.split())) for text, hypothesis in pairs]

    def price(self, usage):
        return usage["input_tokens"] / 100


def test_accuracy_is_drawn_against_cost(show):
    rteframe.run(System("text-length", name="free"), Data("demo"))
    rteframe.run(System(Paid, name="paid"), Data("demo"))
    chart = panel(show(rteframe.leaderboard(against="cost")), "Accuracy against cost")
    free, paid = (chart.locator(".series", has_text=name).locator("circle").bounding_box() for name in ("free", "paid"))
    assert (free["x"] < paid["x"], free["y"] > paid["y"]) == (True, True)
    assert chart.locator("text").first.text_content() == "0"


def test_against_time_no_hollow_dot_lies_left_of_all_that_beat_it(show):
    runs = []
    for name, wrong, seconds in [("slow", 1, 20), ("quick", 4, 1), ("instant", 8, 0.01)]:
        result = result_of(run := imported(name, rows(40), range(wrong)))
        runs.append(rteframe.Run(evolve(result, record=evolve(result.record, seconds=seconds)), run._metrics))
    chart = panel(show(rteframe.leaderboard(runs, against="time")), "Accuracy against time")
    slow, quick, instant = (chart.locator(".series", has_text=run.name).locator("circle") for run in runs)
    assert [dot.get_attribute("class") for dot in (slow, quick, instant)] == ["", "", "hollow"]
    assert instant.bounding_box()["x"] == quick.bounding_box()["x"] < slow.bounding_box()["x"]
    assert "Times under 2 seconds count as equal and are drawn at 2" in chart.locator("figcaption").inner_text()


def test_a_public_page_has_figures_and_no_pairs(show):
    imported("r", rows(40), range(6))
    open_everything(page := show(rteframe.leaderboard(public=True)))
    assert page.locator("summary").all_inner_texts() == ["Confusion"]
    assert "figures only" in page.locator("header").inner_text()
    assert column(page, "acc.")[0] == "0.850"


def test_sentences_are_held_once_and_details_are_drawn_only_when_opened(show, usual):
    assert len(re.findall("Zanzibar", usual.read_text())) == 1
    assert show(usual).locator(".chart, .pairs li").count() == 0
