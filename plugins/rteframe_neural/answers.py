"""Reading a sequence-to-sequence model as a classifier, by the logits of the two answers that it may give."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from rteframe import InputError
from rteframe_neural.inputs import shared_start


@frozen
class Answers:
    # The decoder's input: its start token, and any tokens that both answers begin with.
    prefix: list[int]
    # Each answer's next token, which tells them apart. That of entailment is first.
    choices: list[int]

    def logits(self, network: Any, inputs: Any) -> Any:
        """A row for each input, with a column for each answer."""
        prefixes = inputs["input_ids"].new_tensor([self.prefix] * len(inputs["input_ids"]))
        return network(**inputs, decoder_input_ids=prefixes, use_cache=False).logits[:, -1, self.choices]


def find_answers(tokenizer: Any, network: Any, words: Sequence[str]) -> Answers:
    yes, no = (tokenizer(text_target=word)["input_ids"] for word in words)
    if yes == no or tokenizer.unk_token_id in yes + no:
        raise InputError(f"the model's tokenizer cannot tell {words[0]!r} from {words[1]!r}. Check answers=.")
    shared = shared_start(yes, no)
    return Answers([network.generation_config.decoder_start_token_id, *yes[:shared]], [yes[shared], no[shared]])
