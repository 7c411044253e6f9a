"""The words that carry a sentence's content, in the form in which they are matched."""

from functools import lru_cache

from rouge_score_rs.tokenizers import DefaultTokenizer

from .words import terms

_PORTER = DefaultTokenizer(use_stemmer=True)
_FUNCTION_WORDS = """
    a an the this that these those some any each every all both either no not such other another
    i me my we us our you your he him his she her it its they them their there here one ones
    what which who whom whose when where why how whether
    am is are was were be been being do does did done have has had having get gets got
    can could may might must shall should will would let cannot
    of in on at to for from by with about as into than out up down over off
    and or but if so then because while also too very just really quite only even now
    s t d m ll re ve don doesn didn isn aren wasn weren haven hasn couldn wouldn shouldn
    的 了 是 在 和 也 都 就 有 这 那 我 你 他 她 它 很 吗 什么"""
_SMALL_TALK = """
    ok okay yeah yes yep oh ah uh um er eh mm hmm huh well right alright sure like mean know think
    guess gonna wanna kinda thing things stuff something actually basically maybe hi hello thank
    thanks please sorry bye"""
_CONNECTING_WORDS = """
    after before until since during between among through against without within under above below
    again always never however though although yet meanwhile more most much many same own"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split() + _CONNECTING_WORDS.split())
FUNCTION_STEMS = frozenset(_PORTER.tokenize(_FUNCTION_WORDS) + _FUNCTION_WORDS.split())
SMALL_TALK_STEMS = frozenset(_PORTER.tokenize(_SMALL_TALK))


def stems(text: str) -> list[str]:
    """English words lose their endings. Others, and numbers such as 7.2, stay whole."""
    return [stem for term in terms(text.replace("\u2019", "'")) for stem in _stems_of(term)]


def content_stems(text: str) -> list[str]:
    return [stem for stem in stems(text) if stem not in FUNCTION_STEMS]


@lru_cache(maxsize=50_000)
def _stems_of(term: str) -> list[str]:
    return _PORTER.tokenize(term) if term.isascii() and not term[0].isdigit() else [term]
