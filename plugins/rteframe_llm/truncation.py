"""Noticing that a server has read only a part of a prompt, as Ollama does without saying so.

Such a server cuts every long prompt to one length, and reports that as the prompt's tokens. So a count that looks cut
is checked by sending a longer prompt: a count that stays the same was cut.
"""

from collections.abc import Callable

from rteframe_llm.replies import NoVerdictError, Reply

# No server has a smaller context. A lower count that never changes is made up.
_SMALLEST_CONTEXT = 256
# A context is usually a multiple of this. Ollama cuts to within a few tokens of all of it, or of half.
_CONTEXT_STEP = 512
_NEAR_A_STEP = {0, 1, 2, 3, 4, _CONTEXT_STEP - 1}
_MORE_WORDS = "\n\nGive your answer now."


def _looks_cut(prompt: str, tokens: float) -> bool:
    if not _SMALLEST_CONTEXT <= tokens < len(prompt.encode()):
        return False
    # Every word takes at least one token.
    return tokens < len(prompt.split()) or tokens % _CONTEXT_STEP in _NEAR_A_STEP


def require_whole_prompt(prompt: str, reply: Reply, ask: Callable[[str], Reply]) -> None:
    tokens = reply.usage.get("input_tokens", 0)
    if _looks_cut(prompt, tokens) and ask(prompt + _MORE_WORDS).usage.get("input_tokens") == tokens:
        raise NoVerdictError(
            f"the server cut the prompt to {tokens:,} tokens, so the model saw only a part of the text. "
            "Give the server a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH), or check claim by claim."
        )
