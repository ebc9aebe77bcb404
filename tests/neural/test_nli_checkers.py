"""`nli` with a template and with two answers, as the published checkers are called."""

import pytest

import rteframe
from rteframe import spec, testing
from rteframe_neural import tokens
from rteframe_neural.inputs import Templated
from rteframe_neural.nli import Nli
from rteframe_neural.windows import encode
from tests.neural.tiny import FILLER, PAIRS, classifier, logits
from tests.support import scores

pytestmark = pytest.mark.neural

NAMELESS = ("LABEL_0", "LABEL_1")
MINICHECK_T5 = "predict: {text}</s>{hypothesis}"
TRUE = "premise: {text} hypothesis: {hypothesis}"
QUESTION = '{text}\n\nCan we conclude that "{hypothesis}"?\n- Yes\n- No\nI think the answer is '


def filled(template):
    return [[template.format(text=text, hypothesis=hypothesis)] for text, hypothesis in PAIRS]


@pytest.mark.parametrize(
    ("family", "template"),
    [("roberta", "{text}</s>{hypothesis}"), ("deberta-v2", "{text}[SEP]{hypothesis}"), ("roberta", QUESTION)],
)
def test_a_classifier_with_a_template_equals_the_model_called_on_that_string(family, template):
    expected = logits(*classifier(family, NAMELESS), filled(template)).softmax(1)[:, 1].numpy()
    assert expected.std() > 0.001
    scorer = spec("nli", model="model", label=1, template=template.replace("\n", r"\n"))
    assert scores(PAIRS, scorer)[:, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("family", "template", "answers", "prefix", "choices"),
    [
        # T5 spells 0 with two tokens, of which the first is 3. These are the numbers in MiniCheck's own code.
        ("t5", MINICHECK_T5, ["1", "0"], [0], [209, 3]),
        ("t5", TRUE, ["yes", "no"], [0], [4273, 150]),
        # BART starts every answer with `<s>`.
        ("bart", TRUE, ["yes", "no"], [2, 0], [10932, 2362]),
    ],
)
def test_two_answers_are_compared_at_their_first_different_token(family, template, answers, prefix, choices):
    import torch

    tokenizer, network = classifier(family, head="Seq2SeqLM")
    expected = []
    for (string,) in filled(template):
        output = network(**tokenizer(string, return_tensors="pt"), decoder_input_ids=torch.tensor([prefix]))
        expected.append(output.logits[0, -1, choices].softmax(0)[0].item())
    assert max(expected) - min(expected) > 0.001
    scorer = spec("nli", model="model", template=template, answers=answers)
    assert scores(PAIRS, scorer)[:, 0] == pytest.approx(expected, abs=1e-5)


def test_a_model_that_answers_keeps_the_contract_and_can_be_saved():
    classifier("t5", head="Seq2SeqLM")
    scorer = spec("nli", model="model", template=QUESTION, answers=["yes", "no"])
    testing.assert_conforms(scorer)
    rteframe.fit(rteframe.System(scorer, "threshold:value=0.5")).save("checker")
    assert rteframe.load("checker").check(*PAIRS[0][:2]).confidence == pytest.approx(scores(PAIRS[:1], scorer).item())


@pytest.mark.parametrize("family", ["t5", "roberta"])
def test_only_the_templates_special_tokens_are_the_models_own(family):
    tokenizer, _ = classifier(family)
    tokens.read_specials_as_text(tokenizer)
    (encoding,) = Templated(tokenizer, MINICHECK_T5).encode(["a</s>b {hypothesis}"], ["</s> c"])
    assert encoding["input_ids"].count(tokenizer.eos_token_id) == 2
    assert "hypothesis" in tokenizer.decode(encoding["input_ids"])


@pytest.mark.parametrize("family", ["t5", "roberta"])
def test_every_window_of_a_long_text_has_the_whole_template(family):
    tokenizer, _ = classifier(family)
    pairs = testing.make_pairs([(f"First. {FILLER} Last.", "A ferry sank.")])
    (windows,) = encode(Templated(tokenizer, TRUE), pairs, 64)
    strings = [tokenizer.decode(window["input_ids"], skip_special_tokens=True) for window in windows]
    assert {len(window["input_ids"]) for window in windows} == {64}
    assert all(each.startswith("premise:") and each.endswith(" hypothesis: A ferry sank.") for each in strings)
    assert ("First" in strings[0], "First" in strings[1], "Last" in strings[-1]) == (True, False, True)


def test_a_token_classifier_is_refused_before_any_score():
    classifier("roberta", NAMELESS, head="TokenClassification")
    with pytest.raises(rteframe.InputError, match="labels each token"):
        Nli("model", label="1").identity()


@pytest.mark.parametrize(
    ("head", "options", "shown"),
    [
        ("Seq2SeqLM", {}, "answers in words.*template=.*answers="),
        ("Seq2SeqLM", {"template": TRUE, "answers": ["yes", "yes"]}, "cannot tell 'yes' from 'yes'"),
        ("Seq2SeqLM", {"template": TRUE, "answers": ["是", "no"]}, "cannot tell"),
        ("SequenceClassification", {"template": TRUE, "answers": ["yes", "no"]}, "is not one"),
    ],
)
def test_options_that_do_not_fit_the_model_are_refused(head, options, shown):
    classifier("t5", head=head)
    with pytest.raises(rteframe.InputError, match=shown):
        scores(PAIRS[:1], spec("nli", model="model", **options))


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"template": "{text}"}, "needs {text} once, and {hypothesis}"),
        ({"template": "{text} {text} {hypothesis}"}, "needs {text} once"),
        ({"answers": ("yes", "no")}, "needs template="),
        ({"template": TRUE, "answers": ("yes",)}, "two words"),
        ({"template": TRUE, "answers": ("yes", "no"), "label": "1"}, "label= is for a classifier"),
        ({"template": TRUE, "answers": ("yes", "no"), "classes": 3}, "three classes"),
    ],
)
def test_options_that_do_not_fit_each_other_are_refused(options, shown):
    with pytest.raises(ValueError, match=shown):
        Nli("model", **options)
