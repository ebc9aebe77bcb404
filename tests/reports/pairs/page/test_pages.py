"""What a reader sees and does on the pages of pairs, in Chromium."""

import json
from pathlib import Path

import pytest

import rteframe
from rteframe import Data, System
from rteframe._reports.pairs.page import packing
from tests.reports.made import imported, rows
from tests.reports.pairs.checker import CHECKER
from tests.support import write

HOSTILE = "</script><!--<script>window.hit=1</script><img src=x onerror='window.hit=1'> & \"\\ \x1b\u202e"
ARABIC = "وصلت السفينة إلى الميناء في الصباح."
CODE = "```\nif late:\n    run()\n```"
DOCUMENTS = ["Dogs ride free.", "Gulls wait. " * 300 + "🙂 The ferry leaves at noon. Walruses watch."]
ANSWER = f"Hello 🙂 there. It leaves at noon. Dogs ride first class.\n{CODE}"


def answer(number):
    """The answers of the model `old` are flagged. One in four of those is a false alarm."""
    is_old = number % 3 == 0
    return {
        "id": f"a{number}",
        "question": f"Question {number}?",
        "contexts": [f"Pier {number} is open."],
        "answer": f"Pier {number} is {'shut' if is_old else 'open'}.",
        "model": "old" if is_old else "new",
        "seconds": number + 0.5,
    }


def is_unsupported(answer_id):
    number = int(answer_id[1:])
    return number % 3 == 0 and number % 12 != 0


PLAIN = [answer(number) for number in range(120)]
ODD = [
    answer(1) | {"id": "ferry", "question": "When is the boat?", "contexts": DOCUMENTS, "answer": ANSWER},
    answer(2) | {"id": "arabic", "contexts": [ARABIC], "answer": ARABIC},
    answer(4) | {"id": f"={HOSTILE}", "question": HOSTILE, "contexts": [HOSTILE], "answer": HOSTILE, "model": HOSTILE},
    answer(5) | {"id": "greeting", "answer": "Hello there."},
    answer(7) | {"id": "broken", "answer": "Boom."},
]


def log_file(name, answers):
    return write(name, "".join(json.dumps(each) + "\n" for each in answers))


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    log = log_file(folder / "log.jsonl", PLAIN + ODD)
    rteframe.audit(log, CHECKER, workspace=rteframe.Workspace(store=folder / "store")).save(folder / "audit.html")
    return folder / "audit.html"


@pytest.fixture(autouse=True)
def no_labels_are_left(tab):
    yield
    tab.evaluate("localStorage.clear()")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def ids(page):
    return texts(page, ".rows b")


def count(page):
    return page.locator(".count").inner_text()


def chosen(page):
    return page.locator(".detail h2 bdi").inner_text()


def menu(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def find(page, words):
    page.get_by_label("Search").fill(words)
    page.keyboard.press("Enter")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as("labels.jsonl")
    return [json.loads(line) for line in Path("labels.jsonl").read_text().splitlines()]


def is_inside(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    return outer["y"] <= inner["y"] and inner["y"] + inner["height"] <= outer["y"] + outer["height"]


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_the_top_says_how_many_are_flagged_and_where(show, usual):
    page = show(usual)
    assert "flags 41 of 124 scored answers" in page.locator(".verdict").inner_text()
    assert "--output" not in page.locator(".verdict").inner_text()
    assert "holds the log's questions, answers, documents" in page.locator("header").inner_text()
    worst = page.locator(".where button").first
    assert worst.inner_text().split() == ["old", "100%", "40", "of", "40"]
    worst.click()
    assert (count(page), ids(page)[:2]) == ("40 of 125 answers", ["a0", "a3"])


def test_answers_are_searched_narrowed_and_sorted(show, usual):
    page = show(usual)
    assert (ids(page)[0], texts(page, ".said")[0]) == ("ferry", "1 of 2 failing: Dogs ride first class.")
    find(page, "PIER  11")
    assert ids(page)[:4] == ["a111", "a114", "a117", "a11"]
    menu(page, "Verdict").select_option("passed")
    menu(page, "Order").select_option("best")
    assert ids(page)[:2] == ["a119", "a118"]
    page.get_by_role("button", name="Reset").click()
    page.get_by_text("125 answers", exact=True).wait_for()

    find(page, "walruses")
    assert page.locator(".detail").inner_text() == "No answer matches."
    page.get_by_label("in documents too").check()
    assert ids(page) == ["ferry"]
    assert is_inside(page.locator(".documents mark", has_text="Walruses"), page.locator(".documents"))


def test_a_number_is_narrowed_by_its_range_and_shown_as_it_is(show, usual):
    page = show(usual)
    menu(page, "seconds").select_option(index=4)
    assert count(page) == "31 of 125 answers"
    assert "seconds 90.5" in page.locator(".top").inner_text().replace("\n", " ")


def test_a_claim_is_marked_in_its_place_and_its_evidence_in_its_document(show, usual):
    page = show(usual)
    assert texts(page, ".question .written") == ["When is the boat?"]
    assert texts(page, ".answer .supported") == ["It leaves at noon."]
    assert texts(page, ".answer .unverified[aria-pressed=true]") == ["Dogs ride first class."]
    assert texts(page, ".best") == ["Dogs ride free."]
    page.get_by_role("button", name="It leaves at noon.").click()
    assert "Checked as The ferry leaves at noon." in page.locator(".inspector").inner_text()
    assert texts(page, ".best") == ["🙂 The ferry leaves at noon."]
    assert is_inside(page.locator(".best"), page.locator(".documents"))
    assert texts(page, ".documents .written") == DOCUMENTS
    page.keyboard.press("n")
    assert texts(page, ".best") == ["Dogs ride free."]
    assert_accessible(page)


def test_skipped_parts_say_why_and_code_keeps_its_shape(show, usual):
    page = show(usual)
    assert texts(page, ".skipped") == ["Hello 🙂 there.skipped: greeting", f"{CODE}skipped: code"]
    assert page.locator(".answer code").inner_text() == CODE
    menu(page, "Verdict").select_option("no claim")
    assert (ids(page), page.locator(".inspector").inner_text()) == (["greeting"], "There is no claim to check.")
    menu(page, "Verdict").select_option("not scored")
    assert ids(page) == ["broken"]


def test_text_has_its_own_direction_and_stays_text_in_the_download_too(show, usual):
    page = show(usual)
    find(page, "arabic")
    directions = page.locator(".reading div.written").evaluate_all("all => all.map(e => getComputedStyle(e).direction)")
    assert directions == ["ltr", "rtl", "rtl"]
    find(page, "onerror")
    assert texts(page, ".reading div.written") == [HOSTILE.replace("\x1b\u202e", r"\x1b\u202e")] * 3
    assert page.locator("img").count() == 0
    page.keyboard.press("u")
    assert [row["id"] for row in downloaded(page)] == [f"={HOSTILE}"]


def test_labels_are_given_by_keyboard_undone_and_kept_over_a_reload(show, usual):
    page = show(usual)
    page.keyboard.type("usxs")
    page.keyboard.press("Backspace")
    assert chosen(page) == "a6"
    page.reload()
    assert texts(page, ".rows .label") == ["label: unsupported", "label: supported", "label: cannot tell"]
    menu(page, "Label").select_option("disagrees")
    assert ids(page) == ["a0"]
    labels = [(row["id"], row["label"]) for row in downloaded(page)]
    assert sorted(labels) == [("a0", "supported"), ("a3", None), ("ferry", "unsupported")]


def test_a_label_does_not_follow_its_id_to_another_answer(show):
    show(rteframe.predict(PLAIN[:2], CHECKER)).keyboard.type("uu")
    page = show(rteframe.predict([PLAIN[0] | {"answer": "Pier 0 is new."}, PLAIN[1]], CHECKER))
    assert [row["id"] for row in downloaded(page)] == ["a1"]


def test_a_file_keeps_the_label_of_an_answer_that_has_changed_but_the_page_does_not_show_it(show):
    page = show(rteframe.predict(PLAIN[:2], CHECKER))
    page.keyboard.type("us")
    before = downloaded(page)
    page.evaluate("localStorage.clear()")
    page = show(rteframe.audit([PLAIN[0] | {"answer": "Pier 0 is new."}, PLAIN[1]], CHECKER, labels="labels.jsonl"))
    assert texts(page, ".rows .label") == ["label: supported"]
    page.keyboard.press("s")
    assert [(row["id"], row["label"]) for row in downloaded(page) if row not in before] == [("a0", "supported")]
    assert len(downloaded(page)) == 3


def test_the_labelled_sample_goes_back_into_audit_for_a_corrected_rate(show):
    log = log_file("log.jsonl", PLAIN)
    page = show(rteframe.audit(log, CHECKER))
    # Labels given while browsing worst first are no sample.
    page.keyboard.type("ss")
    page.get_by_role("button", name="Label a random sample").click()
    assert page.locator(".detail :is(.tag, .supported, .unverified)").count() == 0
    assert_accessible(page)
    sample = [each for each in ids(page)[:24] if each not in ("a0", "a3")]
    page.keyboard.type("".join("u" if is_unsupported(each) else "s" for each in sample))
    offered = ids(page)[:24]
    flagged = [each for each in offered if int(each[1:]) % 3 == 0]
    assert len(flagged) == 12
    first_download = downloaded(page)

    audit = rteframe.audit(log, CHECKER, labels="labels.jsonl")
    rate = audit.to_json()["logs"][0]["unsupported_rate"]
    wrong = sum(each in sample and is_unsupported(each) for each in flagged)
    assert (rate["labels"], rate["value"]) == (24, pytest.approx(wrong / 12 / 3))

    # On another machine, the next page starts from the file.
    page.evaluate("localStorage.clear()")
    page = show(audit)
    assert "Corrected by 24 labels" in page.locator(".verdict").inner_text()
    page.get_by_role("button", name="Label a random sample").click()
    following = chosen(page)
    assert following == ids(page)[24]
    page.keyboard.press("x")
    assert [row["id"] for row in downloaded(page) if row not in first_download] == [following]
    assert len(Path("labels.jsonl").read_text().splitlines()) == len(first_download) + 1


def test_two_logs_share_a_page_and_the_label_of_an_answer_that_both_have(show):
    logs = [log_file("a.jsonl", PLAIN[:3]), log_file("b.jsonl", [PLAIN[0], PLAIN[1] | {"answer": "Pier 1 burnt."}])]
    page = show(rteframe.audit(logs[0], CHECKER, second=logs[1]))
    find(page, "a0")
    page.keyboard.press("u")
    assert texts(page, ".rows .tag") == [tag for log in "AB" for tag in (log, "flagged", "label: unsupported")]
    find(page, "a1")
    page.keyboard.type("us")
    assert sorted(row["label"] for row in downloaded(page)) == ["supported", "unsupported", "unsupported"]
    assert rteframe.audit(logs[0], CHECKER, second=logs[1], labels="labels.jsonl").to_json()["difference"]
    find(page, "")
    menu(page, "which log").select_option(label="B: b.jsonl")
    assert ids(page) == ["a1", "a0"]


def test_a_phone_in_the_dark_cuts_nothing_off(show, usual):
    page = show(usual, width=375, scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 29)"
    page.get_by_role("button", name="It leaves at noon.").click()
    assert texts(page, ".inspector blockquote:visible") == ["🙂 The ferry leaves at noon."]
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert_accessible(page)


def test_print_has_the_listed_answers_with_their_failing_claims(show, usual):
    page = show(usual, width=700, scheme="dark")
    menu(page, "Verdict").select_option("flagged")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 33, 41)"
    assert page.locator("article:visible").count() == 25
    assert (
        "41 of 125 answers, by Verdict: flagged (41). The first 25 are printed" in page.locator(".paper").inner_text()
    )
    assert page.locator(".failed blockquote:visible").first.inner_text() == "Dogs ride free."
    assert page.locator(":is(input, select):visible").count() == 0


@pytest.mark.parametrize(("limit", "value"), [("MOST_PAIRS", 30), ("MOST_CHARACTERS", 13_000)])
def test_past_its_limit_the_page_says_what_it_left_out(show, monkeypatch, limit, value):
    whole = show(rteframe.predict(PLAIN, CHECKER))
    whole.get_by_role("button", name="Label a random sample").click()
    whole_sample = ids(whole)
    monkeypatch.setattr(packing, limit, value)
    page = show(rteframe.predict(PLAIN, CHECKER))
    held = ids(page)
    assert 20 < len(held) <= 30
    assert f"leaves out {120 - len(held)} of 120 answers" in page.locator(".left-out").inner_text()
    assert "40 of 120 answers are flagged" in page.locator(".verdict").inner_text()
    assert held[:3] == ["a0", "a3", "a6"]
    page.get_by_role("button", name="Label a random sample").click()
    assert len(ids(page)) > 10
    assert ids(page) == whole_sample[: len(ids(page))]


def test_explain_shows_a_pair_in_the_same_way(show):
    run = rteframe.run(CHECKER, Data(test=[ODD[0] | {"label": False}, PLAIN[1] | {"label": True}]))
    page = show(rteframe.explain(run, "ferry"))
    assert "checker said no" in page.locator(".verdict").inner_text()
    page.get_by_role("button", name="It leaves at noon.").click()
    assert texts(page, ".best") == ["🙂 The ferry leaves at noon."]
    assert texts(page, ".skipped small") == ["skipped: greeting", "skipped: code"]
    assert_accessible(page)


def test_explain_marks_shared_words_where_there_are_no_claims(show):
    test = [{"id": "p", "text": "🙂 Cats sat.", "hypothesis": "A cat ran.", "label": False}]
    run = rteframe.run(System("subvcos", "threshold:value=0.9"), Data("demo", test=test))
    assert texts(show(rteframe.explain(run, "p")), ".reading .matched") == ["cat", "Cats"]


def test_a_stored_run_is_narrowed_by_its_stored_columns(show, cli):
    run = imported("r", rows(6, genre=lambda number: "law" if number < 2 else "news"), wrong=[1])
    cli("export", run.id, "--output", "run.html")
    page = show(Path("run.html").absolute())
    menu(page, "genre").select_option(label="law")
    assert ids(page) == ["p0", "p1"]
    menu(page, "Label").select_option("disagrees")
    assert ids(page) == ["p1"]


def test_a_search_lists_its_best_pairs_first_and_offers_no_sample(show):
    run = rteframe.run(System(retriever="bm25:k=2"), Data("demo-search"))
    scored = list(run.predictions(scored_only=True))
    page = show(run.predictions())
    assert count(page) == f"{len(scored)} pairs"
    confidences = {row["id"]: row["confidence"] for row in scored}
    assert confidences[chosen(page)] == max(confidences.values())
    assert page.locator(".modes").count() == 0


@pytest.mark.parametrize(
    ("wrong", "start", "differing"),
    [
        ([0], "B beats A, with accuracy 0.975 for B and 0.700 for A. B fixes 11 pairs and breaks 0.", 11),
        (range(30), "A beats B", 18),
        (range(1, 14), "B and A cannot be told apart", 3),
        (range(12), "B and A cannot be told apart", 0),
    ],
)
def test_compare_says_whether_b_beats_a(show, wrong, start, differing):
    page = show(rteframe.compare(imported("one", rows(40), range(12)), imported("other", rows(40), wrong)))
    assert page.locator(".verdict").inner_text().startswith(start)
    assert len(ids(page)) == differing


def test_compare_shows_the_claims_of_a_run_whose_file_had_another_order(show):
    test = [row | {"label": number == 1} for number, row in enumerate(PLAIN[:3])]
    first = rteframe.run(System("text-length", "threshold:value=0", name="always"), Data(test=test))
    second = rteframe.run(CHECKER, Data(test=test[::-1]))
    page = show(rteframe.compare(first, second))
    assert (ids(page), texts(page, ".detail h2 .tag")) == (["a0"], ["fixed by B"])
    assert texts(page, ".answer .unverified") == ["Pier 0 is shut."]
    assert texts(page, ".best") == ["Pier 0 is open."]
    assert_accessible(page)


def test_documents_are_numbered_from_one_as_answers_cite_them(show, usual):
    assert texts(show(usual), ".detail .documents h3") == ["Document 1", "Document 2"]
