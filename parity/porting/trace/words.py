"""The words that label a number, in a form that two authors' spellings have in common."""

import re
from collections.abc import Iterable
from functools import lru_cache

from parity.values.labels import level_text, name_key, term_text

Words = frozenset[str]

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|[^\W\d_]+\d*|\d+(?:\.\d+)?")
LONGEST_LABEL = 4
_FILLERS = {"the", "of", "in", "is", "for", "to", "by", "and", "with", "at", "on", "value", "values", "test"}
_SAME = {
    "mean": "avg average means",
    "sd": "std stdev stddev standarddeviation",
    "se": "sem stderr stderror bse standarderror",
    "var": "variance",
    "n": "count counts size nobs number num freq rows nrow observations",
    "p": "pvalue pvalues pval pr",
    "df": "dof parameter degreesof freedom",
    "ci": "conf confidence interval confint conflow confhigh",
    "low": "lower lo lwr",
    "high": "upper hi upr",
    "min": "minimum",
    "max": "maximum",
    "sum": "total",
    "cor": "corr correlation",
    "r2": "rsquared rsq",
    "loglik": "llf loglikelihood",
    "estimate": "coef coefs coefficient coefficients params",
    "statistic": "stat",
    "adj": "adjusted",
    "na": "missing nas nans nulls",
}
_USUAL = {other: usual for usual, others in _SAME.items() for other in others.split()}


# What people call the parts of a model or a test, and a word that those parts' names have.
_TITLES = {
    "std.error": "se",
    "p.value": "p",
    "statistic": "statistic t z w f u h chi2 chisq tvalues",
    "estimate": "estimate b beta",
    "r.squared": "r2",
    "conf.": "ci low high",
    "df": "df",
    "AIC": "aic",
    "BIC": "bic",
    "logLik": "loglik",
}
_PART_OF = {title: part for part, titles in _TITLES.items() for title in titles.split()}
_OTHER_NAMES = {
    "sigma": ("residual standard error", "residual standard deviation", "rse"),
    "r.squared": ("multiple r squared",),
    "adj.r.squared": ("adjusted r squared",),
    "f.statistic": ("f",),
    "deviance": ("residual deviance",),
    "estimate": ("mean difference",),
    "obs": ("observed",),
    "exp": ("expected",),
}


def is_name_of(words: Words, part: str) -> bool:
    """The words say that it is this part of a model, and nothing else."""
    return any(words == meaning(name) for name in (part, *_OTHER_NAMES.get(part, ())))


@lru_cache(100_000)
def part_called(text: str) -> str:
    """The part of a model that a label names by its last word, as "Shapiro-Wilk W =" does; or ""."""
    words = [
        word for word in _WORD.findall(text.replace("²", "2")) if word.casefold() not in ("value", "values")
    ]
    last = next(
        (
            each
            for each in (meaning("".join(words[-2:])), meaning("".join(words[-1:])))
            if each <= _PART_OF.keys()
        ),
        (),
    )
    return _PART_OF[min(last)] if last else ""


# Untyped, the cache would take True for 1.
@lru_cache(100_000, typed=True)
def key_of(label: object) -> str:
    return name_key(str(label).removesuffix(" 00:00:00") if hasattr(label, "year") else level_text(label))


@lru_cache(100_000)
def keys_in(text: str) -> Words:
    """The key of every label that the text may hold, also one of several words."""
    found = {key_of(text.strip())}
    splits = text.replace(",", ", ").split(), text.split(), _WORD.findall(term_text(text))
    for words in {tuple(word.strip(",:;=") for word in split[:60]) for split in splits}:
        for length in range(1, LONGEST_LABEL + 1):
            found.update(key_of(" ".join(words[at : at + length])) for at in range(len(words) - length + 1))
    return frozenset(found - {""})


@lru_cache(100_000)
def meaning(text: str) -> Words:
    """What a label says, with each word in its usual form."""
    if key_of(text) in _USUAL:
        return frozenset([_USUAL[key_of(text)]])
    words = [word.casefold() for word in _WORD.findall(term_text(text))]
    found = []
    while words:
        taken = 2 if "".join(words[:2]) in _USUAL and len(words) > 1 else 1
        word, words = "".join(words[:taken]), words[taken:]
        found.append(_USUAL.get(word, word))
    return frozenset(found) - _FILLERS


def meanings(texts: Iterable[str]) -> Words:
    return frozenset().union(*map(meaning, texts))


def likeness(one: Words, other: Words) -> float:
    """The share of their words that two labels have in common."""
    return len(one & other) / len(one | other) if one and other else 0.0


def abbreviates(one: str, other: str) -> bool:
    """As ctrl does control."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    is_word = short.isalpha() and long.isalpha() and len(short) > 1
    return is_word and short[0] == long[0] and all(letter in letters for letter in short)
