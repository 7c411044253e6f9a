"""Answers that say nothing, such as "N/A" and "No comment"."""

from .stems import FUNCTION_WORDS
from .words import terms

_LONGEST = 60  # In characters.
_EMPTY_WORDS = """
    n na nil null nan none nope nothing anything everything else comment comments remarks answer
    response opinion idea clue know think say add further particular specific applicable blank
    sure unsure dunno idk dont x xx xxx moment time fine good ok okay yes thanks thank
    无 没有 没 暂无 不 知道 清楚 意见 建议 还好 还行 好 挺 可以 谢谢
    nichts nein kein keine kommentar angabe rien non aucun ras nada ninguno sin comentarios"""
_EMPTY = FUNCTION_WORDS | frozenset(_EMPTY_WORDS.split())


def is_non_answer(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    words = terms(text.replace("\u2019", " ").replace("'", " "))
    return all(word in _EMPTY for word in words)
