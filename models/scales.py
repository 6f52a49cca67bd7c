"""What a file's numbers can be."""

from dataclasses import dataclass

from models.errors import InputError


@dataclass(frozen=True)
class Scale:
    label: str
    answer: str  # to the question what the numbers are
    meaning: str
    method: str  # completes “The values …” in a methods section
    logarithmic: bool = False


SCALES = {
    "log2": Scale(
        label="Already log2",
        answer="log2",
        meaning="One more means twice as much.",
        method="were taken as log2",
        logarithmic=True,
    ),
    "log10": Scale(
        label="log10",
        answer="log10",
        meaning="One more means ten times as much.",
        method="were converted from log10 to log2",
        logarithmic=True,
    ),
    "ln": Scale(
        label="Natural log",
        answer="Natural logs",
        meaning="One more means 2.7 times as much.",
        method="were converted from natural logarithms to log2",
        logarithmic=True,
    ),
    "take-log": Scale(
        label="Take log2",
        answer="Amounts",
        meaning="Such as FPKM or intensities. Twice the number is twice as much.",
        method="were transformed as {formula}",
    ),
    "ratios": Scale(
        label="Ratios",
        answer="Ratios",
        meaning="Amounts relative to a control, which is 1.",
        method="were taken as ratios, and transformed as log2(x)",
    ),
    "counts": Scale(
        label="RNA-seq counts",
        answer="Counts",
        meaning="Reads, whole or estimated. They are filtered, and normalised for depth.",
        method="were filtered {formula}, normalised by TMM (Robinson and Oshlack 2010) and turned into "
        "log2 counts per million",
    ),
    "ct": Scale(
        label="qPCR Ct or ΔCt",
        answer="qPCR Ct or ΔCt",
        meaning="Cycles: one more means half as much.",
        method="were taken as qPCR cycles, and their sign was turned to give log2 expression",
        logarithmic=True,
    ),
    "z-scores": Scale(
        label="Z-scores",
        answer="Centred values",
        meaning="Or z-scores. They are used as they are, without fold changes.",
        method="were taken as z-scores, which give no fold changes",
    ),
    "linear": Scale(
        label="Leave linear",
        answer="Proportions",
        meaning="Amounts or proportions, used as they are.",
        method="were left linear",
    ),
}


class ScaleUnknown(InputError):
    """The numbers fit several scales, which would give different results."""

    def __init__(self, doubt: str, scales: tuple[str, ...]) -> None:
        super().__init__(f"{doubt} Choose the scale in the Data workspace.")
        self.doubt = doubt
        self.scales = scales
