"""What a file says of its numbers, in its name, its headings or its description."""

import re

NO_STATISTIC = r"(?! ?\(? ?(fc|fold|p|q|fdr|adj)\b| ?(fold|pval))"
WORDS = {
    "log2": rf"log ?\(?(base )?2(?!\d){NO_STATISTIC}|base 2\b|\b((gc|f)?rma|vst|rlog|voom|logcpm|npx)\b",
    "log10": rf"log ?\(?(base )?10(?!\d){NO_STATISTIC}|base 10\b",
    "ln": r"natural log|\b(?-i:ln)\b|\blog ?e\b|\blog1p\b",  # LN is a lymph node
    "z-scores": r"\bz ?(scor|transform|value)|zscore",
    "ct": r"\b(d|dd|delta|Δ+)?c[tq]\b|threshold cycle|cycle threshold",
    "qpcr": r"\b(q|qrt|rt|real time) ?q?pcr\b|taqman",
    "counts": r"counts?\b(?! per)|htseq",
    "per million": r"[fr]pkm|\b[tcr]pms?\b|per million",
    "intensities": r"intensit|lfq|ibaq|protein(?! ?coding)|proteom",
    "ratios": r"\bratios?\b|fold change|relative (expression|quant)|\brq\b",
}
# In GEO's records, “count” means any signal of one channel.
COUNTED_READS = re.compile(r"(read|raw|gene|tag) counts?|ncounter|nanostring", re.I)


def hints_in(*texts: str) -> tuple[str, ...]:
    text = re.sub(r"[\s_.-]+", " ", " ; ".join(texts)[:20_000])
    return tuple(hint for hint, words in WORDS.items() if re.search(words, text, re.I))


def hints_in_name(name: str) -> tuple[str, ...]:
    """A name with “ct” may mean a control, so it is only a reason to ask."""
    return tuple("qpcr" if hint == "ct" else hint for hint in hints_in(name))


def hints_in_record(definition: str, processing: str) -> tuple[str, ...]:
    """GEO's definition of a value is better than its account, which goes on to other analyses."""
    for text in (definition, processing):
        found = [hint for hint in hints_in(text) if hint != "counts" or COUNTED_READS.search(text)]
        if found:
            return tuple(found)
    return ()
